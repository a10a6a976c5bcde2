package failure_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/workload"
)

// The control plane's tests hold Match, Run and Decide to the real controllers. These hold the
// answers over sets to those three.

func eachModel(t *testing.T, cases int, test func(number int, model *failure.Model)) {
	for number := range testkit.Cases(cases) {
		manifest := testkit.JSON(t, testkit.RandomPolicies(testkit.Rand(number), "train"))
		if test(number, testkit.Model(t, workload.JobSet, manifest)); t.Failed() {
			t.Fatalf("in case %d: %s", number, manifest)
		}
	}
}

// singleFailures returns a pod for each class of exit code of each container, and for each condition.
func singleFailures(job *failure.Job, extraContainers ...string) (pods []failure.Pod) {
	for _, c := range job.Containers {
		extraContainers = append(extraContainers, c.Name)
	}
	for _, container := range extraContainers {
		for _, code := range append([]int32{0, 7, 100}, testkit.Codes...) {
			pods = append(pods, job.PodWith([]failure.Exit{{Container: container, Code: code}}))
		}
	}
	for _, condition := range testkit.Conditions {
		pods = append(pods, job.PodWith(nil, condition))
	}
	return pods
}

func TestReachIsExact(t *testing.T) {
	shadows := 0
	eachModel(t, 2000, func(number int, model *failure.Model) {
		job, r := model.Jobs[0], testkit.Rand(number)
		pods := singleFailures(job)
		for range 50 {
			pods = append(pods, testkit.RandomFailure(r, job))
		}
		for rule := range job.Rules {
			takes := func(pod failure.Pod) bool { return job.Match(pod).Rule == rule }
			for _, pod := range singleFailures(job, "injected") {
				if len(pod.Exits) > 0 && job.Reaching(rule, pod.Exits[0].Container).Has(pod.Exits[0].Code) != takes(pod) {
					t.Errorf("rule %d: Reaching and Match disagree on %+v", rule, pod)
				}
			}
			shadow, shadowed := job.Shadow(rule)
			if shadowed == slices.ContainsFunc(pods, takes) {
				t.Errorf("rule %d: shadowed is %v", rule, shadowed)
			}
			if injected := slices.ContainsFunc(singleFailures(job, "injected"), takes); job.Reachable(rule) != injected || shadowed && injected != (shadow.Unless != "") {
				t.Errorf("rule %d: an injected container reaches it: %v; the model has %+v", rule, injected, shadow)
			}
			if shadowed {
				shadows++
			}
		}
	})
	if shadows == 0 {
		t.Error("no rule was shadowed")
	}
}

// endings fails each number of indexes in each single way, and lets the rest succeed.
func endings(job *failure.Job) (all []failure.Ending) {
	pods := job.Template.Pods()
	for _, pod := range singleFailures(job, "injected") {
		for failing := int32(1); failing <= pods; failing++ {
			run := testkit.Start(job)
			run.Succeeded = int64(pods - failing)
			for range 10 {
				pod.Index = int32(run.FailedIndexes)
				run.Fail(pod)
				if ending, failed := run.Ending(); failed {
					all = append(all, ending)
					break
				}
			}
		}
	}
	return all
}

func TestAnswersCoverEveryEnding(t *testing.T) {
	eachModel(t, 500, func(_ int, model *failure.Model) {
		set, taken := model.JobSet, map[int]bool{}
		for _, job := range model.Jobs {
			reached := map[string]bool{}
			for _, ending := range endings(job) {
				reached[ending.Reason] = true
				rule := set.Decide(job.Template, ending, 0).Rule
				if taken[rule] = true; rule == failure.NoRule {
					continue
				}
				canMatch := func(p *failure.Pattern) bool { return set.CanMatch(p) }
				if patterns := set.Rules[rule].Patterns; !set.CanFail(rule) || len(patterns) > 0 && !slices.ContainsFunc(patterns, canMatch) {
					t.Errorf("rule %d takes %+v, which the model rules out", rule, ending)
				}
			}
			for _, reason := range failure.Reasons {
				// A limit above what all indexes together can use up still counts as one.
				if can := job.CanFailFor(reason); can != reached[reason] && (!can || reason != "BackoffLimitExceeded") {
					t.Errorf("%s: CanFailFor(%s) is %v", job.Template.Name, reason, can)
				}
			}
		}
		for rule := range set.Rules {
			if _, shadowed := set.Shadow(rule); shadowed && taken[rule] {
				t.Errorf("rule %d is shadowed, and yet takes a Job", rule)
			}
		}
	})
}

func TestRestartsAreTheKubelets(t *testing.T) {
	for number := range testkit.Cases(500) {
		r := testkit.Rand(number)
		js := testkit.RandomPolicies(r, "train")
		pod := &js.Spec.ReplicatedJobs[0].Template.Spec.Template.Spec
		container := &pod.Containers[0]
		container.RestartPolicy = testkit.Pick(r, nil, new(corev1.ContainerRestartPolicyNever), new(corev1.ContainerRestartPolicyOnFailure), new(corev1.ContainerRestartPolicyAlways))
		for range r.IntN(3) {
			container.RestartPolicyRules = append(container.RestartPolicyRules, corev1.ContainerRestartRule{
				Action: testkit.Pick(r, corev1.ContainerRestartRuleActionRestart, corev1.ContainerRestartRuleActionRestartAllContainers),
				ExitCodes: &corev1.ContainerRestartRuleOnExitCodes{
					Operator: testkit.Pick(r, corev1.ContainerRestartRuleOnExitCodesOpIn, corev1.ContainerRestartRuleOnExitCodesOpNotIn, "Unknown"),
					Values:   testkit.Some[int32](r, 0, 1, 2),
				},
			})
		}
		restarts := testkit.Model(t, workload.JobSet, testkit.JSON(t, js)).Jobs[0].Containers[0].Restarts
		for code := range int32(4) {
			if want := podutil.ContainerShouldRestart(*container, *pod, code); restarts.Has(code) != want {
				t.Fatalf("case %d: the kubelet says %v for exit code %d of %s", number, want, code, testkit.JSON(t, pod))
			}
		}
	}
}

// The API server refuses these rules, so only a newer one could hand them to the controller.
func TestUnknownActionsAndOperatorsAreSkipped(t *testing.T) {
	job := testkit.Batch(t, "Job", "", testkit.Pod+`, podFailurePolicy: {rules: [
		{action: Explode, onExitCodes: {operator: In, values: [1]}},
		{action: Ignore, onExitCodes: {operator: Above, values: [0]}},
		{action: FailJob, onExitCodes: {operator: In, values: [1]}}]}`)
	model := testkit.Model(t, job.Kind, job.JSON).Jobs[0]
	if match := model.Match(model.PodWith([]failure.Exit{{Container: "main", Code: 1}})); match.Rule != 2 {
		t.Errorf("got %+v", match)
	}
}

func TestLimits(t *testing.T) {
	for want, policy := range map[string]string{
		"more than 256 rules":   "rules: [" + strings.Repeat("{action: FailJobSet},", failure.MaxJobSetRules+1) + "]",
		"more than 16384 bytes": "rules: [{action: FailJobSet, onJobFailureMessagePatterns: [" + strings.Repeat("a", failure.MaxPatternBytes) + "]}]",
	} {
		js := testkit.JobSet(t, "", testkit.Workers(testkit.Pod)+", failurePolicy: {"+policy+"}")
		if _, err := failure.New(testkit.Expand(t, js.Kind, js.JSON)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestJobSetShadowsAreExact(t *testing.T) {
	eachModel(t, 2000, func(_ int, model *failure.Model) {
		set := model.JobSet
		for rule := range set.Rules {
			// With no pattern matching but the rule's own, which takes any message.
			reached := false
			patterns := set.Rules[rule].Patterns
			set.Rules[rule].Patterns = nil
			for _, job := range model.Jobs {
				for _, reason := range failure.Reasons {
					reached = reached || set.Decide(job.Template, failure.Ending{Reason: reason}, 0).Rule == rule
				}
			}
			set.Rules[rule].Patterns = patterns
			if _, shadowed := set.Shadow(rule); shadowed == reached {
				t.Errorf("rule %d: shadowed is %v", rule, shadowed)
			}
		}
	})
}
