package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
)

// Question is one failure to trace.
type Question struct {
	// ExitCode may be 0 in a disruption, which stands for the code that follows SIGTERM.
	ExitCode int32
	// Container, if empty, is the pod's first, or in a disruption all that are running.
	Container string
	Disrupted bool
}

// Trace is one failure, step by step.
type Trace struct {
	Steps []Step `json:"steps"`
	Verdict
}

// Actor is who takes a step.
type Actor string

// The actors.
const (
	ByPod     Actor = "Pod"
	ByKubelet Actor = "kubelet"
	ByJob     Actor = "Job"
	ByJobSet  Actor = "JobSet"
)

// Step is one thing that happens.
type Step struct {
	Actor Actor  `json:"actor"`
	Text  string `json:"text"`
}

func step(actor Actor, format string, args ...any) Step {
	return Step{actor, fmt.Sprintf(format, args...)}
}

func (q Question) container(job *failure.Job) (failure.Container, bool) {
	i := slices.IndexFunc(job.Containers, func(c failure.Container) bool { return q.Container == "" || c.Name == q.Container })
	if i < 0 || job.Template.Pods() <= 0 {
		return failure.Container{}, false
	}
	return job.Containers[i], true
}

type tracer struct {
	*object
	job *failure.Job
}

func (t tracer) trace(q Question, c failure.Container) Template {
	template := t.template(t.job)
	begin := t.exit
	if q.Disrupted {
		begin = t.eviction
	}
	fate, steps, notes := begin(q, c)
	if q.ExitCode != 0 && !t.job.FailureCodes().Has(q.ExitCode) {
		notes = append(notes, fmt.Sprintf("A Linux process cannot exit with %d: its codes run from 0 to %d.", q.ExitCode, failure.MaxLinuxCode))
	}
	verdict := t.verdict(t.job, fate)
	if !fate.InPlace {
		steps = append(steps, t.podRuleSteps(fate.Match)...)
	}
	steps = append(steps, step(ByJob, "%s", t.counting(fate)))
	if verdict.Job != "" {
		steps = append(steps, step(ByJob, "While the same happens each time, it %s.", verdict.Job))
	}
	for i, outcome := range fate.Outcomes {
		fails := "It fails"
		if i > 0 {
			fails = "If more indexes fail in this way, it fails instead"
		}
		steps = append(steps, step(ByJob, "%s with %s: %q.", fails, outcome.Reason, outcome.Message))
		if decision := verdict.Outcomes[i].JobSet; decision != nil {
			steps = append(steps, t.jobSetSteps(decision)...)
		}
	}
	if verdict.SharedLimit {
		notes = append(notes, sharedNote(t.job))
	}
	template.Trace, template.Notes = &Trace{steps, verdict}, append(notes, template.Notes...)
	return template
}

func (t tracer) exit(q Question, c failure.Container) (fate failure.Fate, steps []Step, notes []string) {
	fate = t.model.ExitFate(t.job, c, q.ExitCode)
	kubelet := "It does not restart the container, so the pod fails once its containers have ended."
	if fate.InPlace {
		kubelet = "It restarts the container in place. The pod does not fail, so no podFailurePolicy rule sees this."
	}
	if q.Container == "" && len(t.job.Containers) > 1 {
		notes = []string{c.Name + " is the pod's first container; --container picks another."}
	}
	return fate, []Step{step(ByPod, "Container %s exits with code %d.", c.Name, q.ExitCode), step(ByKubelet, "%s", kubelet)}, notes
}

func (t tracer) eviction(q Question, c failure.Container) (fate failure.Fate, steps []Step, notes []string) {
	code := cmp.Or(q.ExitCode, failure.Terminated)
	pod, stopped := t.job.Stopped(code, failure.Disrupted), "the running containers, which exit"
	if q.Container != "" {
		pod.Exits, stopped = []failure.Exit{{Container: c.Name, Code: code}}, "container "+c.Name+", which exits"
	}
	if q.ExitCode == 0 && len(t.stopRows(t.job, Eviction, "", evictionCodes, failure.Disrupted)) > 1 {
		notes = []string{"The outcome of an eviction depends on the exit code: see the table, or add --exit-code."}
	}
	return t.model.PodFate(t.job, pod), []Step{
		step(ByPod, "It is evicted or preempted, and gets the condition %s.", conditionWords(failure.Disrupted)),
		step(ByKubelet, "It stops %s with code %d. The pod fails.", stopped, code),
	}, notes
}

func (t tracer) podRuleSteps(match failure.Match) []Step {
	if len(t.job.Rules) == 0 {
		return []Step{step(ByJob, "It has no podFailurePolicy rules.")}
	}
	var steps []Step
	for i, rule := range t.job.Rules {
		takes := cmp.Or(strings.Join(lists.Map(rule.Conditions, conditionWords), " or "), cmp.Or(rule.Container, "any container")+" exiting "+exitCodes(rule.Codes).String())
		if i == match.Rule {
			return append(steps, step(ByJob, "podFailurePolicy %s, on %s, takes the pod.", podRule(t.job, i), takes))
		}
		steps = append(steps, step(ByJob, "podFailurePolicy %s, on %s, does not match.", podRule(t.job, i), takes))
	}
	return steps
}

// counting says which limit the failure is held against.
func (t tracer) counting(fate failure.Fate) string {
	switch action := fate.Match.Action; {
	case fate.InPlace && t.job.CountsRestarts():
		return "It adds up the restarts of all containers in its running pods, against backoffLimit."
	case fate.InPlace:
		return "It does not count restarts, since the pod's restartPolicy is not OnFailure."
	case action == batchv1.PodFailurePolicyActionIgnore:
		return "It does not count the failure."
	case action == batchv1.PodFailurePolicyActionFailJob:
		return "It stops its other pods, and retries nothing."
	case action == batchv1.PodFailurePolicyActionFailIndex:
		return "It does not retry the pod's index."
	case t.job.Template.Job.Spec.BackoffLimitPerIndex != nil:
		return "It counts the failure against backoffLimitPerIndex and backoffLimit."
	default:
		return "It counts the failure against backoffLimit."
	}
}

func (t tracer) jobSetSteps(d *Decision) []Step {
	var steps []Step
	if policy := t.model.JobSet.Policy; policy != nil {
		passed := policy.Rules
		if d.Rule != nil {
			passed = passed[:d.Rule.Index]
		}
		for i, rule := range passed {
			var needs []string
			need := func(what, format string, values []string) {
				if len(values) > 0 {
					needs = append(needs, what+text.Plural(len(values), " ", "s ")+text.List(format, values))
				}
			}
			need("target", "%s", rule.TargetReplicatedJobs)
			need("reason", "%s", rule.OnJobFailureReasons)
			need("pattern", "`%s`", rule.OnJobFailureMessagePatterns)
			steps = append(steps, step(ByJobSet, "failurePolicy rule %s (%s), on %s, does not match.", &JobSetRule{i, rule.Name}, rule.Action, strings.Join(needs, ", ")))
		}
	}
	return append(steps, step(ByJobSet, "%s, so the JobSet %s.", t.cause(d), d.Summary))
}
