package failure_test

import (
	"math"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/workload"
)

// forEver is more attempts, or runs, than any generated limit allows.
const forEver = 20

// replay repeats one failure on the first few indexes, one after the other, while the rest succeed.
type replay struct {
	model   *failure.Model
	job     *failure.Job
	pod     failure.Pod
	inPlace bool
}

// once plays one Job, and counts the attempts of its first index.
func (p replay) once(failing int32) (attempts failure.Attempts, ending failure.Ending, failed bool) {
	run := testkit.Start(p.job)
	run.Succeeded = int64(p.job.Template.Pods() - failing)
	if p.inPlace {
		// A restart is counted once the next attempt has begun.
		attempts++
	}
	for range forEver {
		if p.pod.Index = int32(run.FailedIndexes); p.pod.Index == 0 {
			attempts++
		}
		if p.inPlace {
			run.Restarts++
		} else {
			run.Fail(p.pod)
		}
		if ending, failed = run.Ending(); failed {
			return attempts, ending, true
		}
	}
	run.Active = time.Hour
	ending, failed = run.Ending()
	return failure.Unbounded, ending, failed
}

// together fails every index once in each round.
func (p replay) together() (ending failure.Ending, failed bool) {
	run := testkit.Start(p.job)
	for i := int32(0); i < forEver && !failed && !p.inPlace; i++ {
		p.pod.Index = i % p.job.Template.Pods()
		run.Fail(p.pod)
		ending, failed = run.Ending()
	}
	return ending, failed
}

// outcome fails Job after Job with the ending, until the JobSet fails.
func (p replay) outcome(attempts failure.Attempts, ending failure.Ending) failure.Outcome {
	outcome := failure.Outcome{Ending: ending, Decision: p.model.JobSet.Decide(p.job.Template, ending, 0), Attempts: failure.Unbounded}
	var counted int32
	for runs := failure.Attempts(1); runs < forEver && attempts != failure.Unbounded; runs++ {
		decision := p.model.JobSet.Decide(p.job.Template, ending, counted)
		if decision.Fails {
			outcome.Attempts = runs * attempts
			break
		}
		if failure.Counted(decision.Action) {
			counted++
		}
	}
	return outcome
}

func (p replay) compare(t *testing.T, fate failure.Fate) {
	var want []failure.Outcome
	add := func(attempts failure.Attempts, ending failure.Ending, failed bool) {
		if outcome := p.outcome(attempts, ending); failed && !slices.Contains(want, outcome) {
			want = append(want, outcome)
		}
	}
	attempts, ending, failed := p.once(1)
	add(attempts, ending, failed)
	add(p.once(p.job.Template.Pods()))
	ending, failed = p.together()
	add(attempts, ending, failed)
	same := func(a, b failure.Outcome) bool { a.Message = b.Message; return a == b }
	if fate.InPlace != p.inPlace || !p.inPlace && fate.Match.Rule != p.job.Match(p.pod).Rule ||
		fate.JobAttempts != attempts || !slices.EqualFunc(fate.Outcomes, want, same) {
		t.Errorf("%s, %+v: the fate is %+v; playing it gives %d attempts and %+v", p.job.Template.Name, p.pod, fate, attempts, want)
	}
}

func variedModel(t *testing.T, number int) *failure.Model {
	r := testkit.Rand(number)
	js := testkit.RandomPolicies(r, "train")
	spec := &js.Spec.ReplicatedJobs[0].Template.Spec
	spec.ActiveDeadlineSeconds = testkit.Pick(r, nil, nil, new(int64(60)))
	spec.BackoffLimit = testkit.Pick(r, spec.BackoffLimit, spec.BackoffLimit, spec.BackoffLimit, new(int32(math.MaxInt32)))
	spec.Template.Spec.OS = testkit.Pick(r, nil, nil, &corev1.PodOS{Name: corev1.Windows})
	if main := &spec.Template.Spec.Containers[0]; r.IntN(4) == 0 {
		main.RestartPolicy = new(corev1.ContainerRestartPolicyNever)
		main.RestartPolicyRules = []corev1.ContainerRestartRule{{
			Action:    corev1.ContainerRestartRuleActionRestart,
			ExitCodes: &corev1.ContainerRestartRuleOnExitCodes{Operator: corev1.ContainerRestartRuleOnExitCodesOpIn, Values: testkit.Some(r, testkit.Codes...)},
		}}
	}
	return testkit.Model(t, workload.JobSet, testkit.JSON(t, js))
}

// compareClasses reports whether a message pattern split the codes of one rule.
func compareClasses(t *testing.T, model *failure.Model, job *failure.Job, c failure.Container) (split bool) {
	classes := model.Classes(job, c)
	var seen failure.Codes
	for i, class := range classes {
		if class.Codes.Empty() || !class.Codes.And(seen).Empty() {
			t.Errorf("%s: the class of %s is empty or overlaps another", c.Name, class.Codes)
		}
		seen = seen.Or(class.Codes)
		for _, earlier := range classes[:i] {
			if earlier.Fate.Like(class.Fate) {
				t.Errorf("%s: %s and %s share a fate", c.Name, earlier.Codes, class.Codes)
			}
			split = split || class.Fate.Match.Rule != failure.NoRule && earlier.Fate.Match.Rule == class.Fate.Match.Rule
		}
		for code := range int32(failure.MaxLinuxCode + 1) {
			if class.Codes.Has(code) {
				replay{model, job, job.PodWith([]failure.Exit{{Container: c.Name, Code: code}}), c.Restarts.Has(code)}.compare(t, class.Fate)
			}
		}
	}
	if missing := job.FailureCodes().Minus(seen); !missing.Empty() {
		t.Errorf("%s: no class has %s", c.Name, missing)
	}
	return split
}

func TestFatesAgreeWithPlayingThem(t *testing.T) {
	split := false
	for number := range testkit.Cases(400) {
		model, r := variedModel(t, number), testkit.Rand(number)
		for _, job := range model.Jobs {
			for _, c := range job.Containers {
				split = compareClasses(t, model, job, c) || split
			}
			for _, pod := range []failure.Pod{job.Stopped(0, failure.Disrupted), job.Stopped(failure.Killed), testkit.RandomFailure(r, job)} {
				fate := model.PodFate(job, pod)
				replay{model, job, pod, false}.compare(t, fate)
				if fate.Match.Message != "" && job.RuleOf(fate.Outcomes[0].Ending) != fate.Match.Rule {
					t.Errorf("RuleOf misreads %q", fate.Match.Message)
				}
			}
		}
		if t.Failed() {
			t.Fatalf("in case %d", number)
		}
	}
	if !split {
		t.Error("no pattern split a rule's codes")
	}
}
