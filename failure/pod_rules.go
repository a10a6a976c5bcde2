package failure

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/workload"
)

// NoRule is the rule index of an outcome that no rule decided.
const NoRule = -1

// Job is what becomes of the failures of one template's pods.
type Job struct {
	Template   *workload.Template
	Containers []Container
	// Rules are the podFailurePolicy's, in order.
	Rules []PodRule

	// reaching caches Reaching by container. Containers that no rule names share AnyOther's entry.
	reaching map[string][]Codes
}

// PodRule is a podFailurePolicy rule. One that the controller would skip matches nothing.
type PodRule struct {
	Action batchv1.PodFailurePolicyAction
	// Codes and Container, which is empty for all, are set for a rule on exit codes.
	Codes     Codes
	Container string
	// Conditions is set for a rule on pod conditions.
	Conditions []Condition
}

// Condition is a pod condition, or a pattern for one.
type Condition = batchv1.PodFailurePolicyOnPodConditionsPattern

// Disrupted marks a pod that was evicted, preempted or lost with its node.
var Disrupted = Condition{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}

// Pod is a failed pod.
type Pod struct {
	Namespace, Name string
	// Index is the completion index, in an Indexed Job.
	Index int32
	// Exits lists the terminated containers as the pod's status does, regular ones before init containers.
	Exits      []Exit
	Conditions []Condition
}

// Exit is how a container terminated.
type Exit struct {
	Container string
	Code      int32
}

// Match is the podFailurePolicy's verdict on a pod.
type Match struct {
	// Rule is the index of the rule that took the pod, or NoRule, which counts the failure.
	Rule   int
	Action batchv1.PodFailurePolicyAction
	// Message is the Job's failure message, for FailJob.
	Message string
}

func newJob(t *workload.Template) *Job {
	j := &Job{Template: t, reaching: map[string][]Codes{}}
	for c := range t.Containers() {
		j.Containers = append(j.Containers, newContainer(c, t.Pod().RestartPolicy))
	}
	if policy := t.Job.Spec.PodFailurePolicy; policy != nil {
		j.Rules = lists.Map(policy.Rules, newPodRule)
	}
	return j
}

func newPodRule(written batchv1.PodFailurePolicyRule) PodRule {
	rule := PodRule{Action: written.Action}
	switch written.Action {
	case batchv1.PodFailurePolicyActionFailJob, batchv1.PodFailurePolicyActionFailIndex,
		batchv1.PodFailurePolicyActionIgnore, batchv1.PodFailurePolicyActionCount:
	default:
		return rule
	}
	switch exits := written.OnExitCodes; {
	case exits == nil:
		rule.Conditions = written.OnPodConditions
	case exits.ContainerName == nil:
		rule.Codes = selected(exits.Operator, exits.Values).And(nonZero)
	case *exits.ContainerName != "":
		rule.Codes, rule.Container = selected(exits.Operator, exits.Values).And(nonZero), *exits.ContainerName
	}
	return rule
}

// codesOf returns the codes of one container that the rule matches.
func (r *PodRule) codesOf(container string) Codes {
	if r.Container != "" && r.Container != container {
		return Codes{}
	}
	return r.Codes
}

// Match finds the first rule that takes the pod.
func (j *Job) Match(pod Pod) Match {
	for i := range j.Rules {
		rule := &j.Rules[i]
		exit := slices.IndexFunc(pod.Exits, func(e Exit) bool { return rule.codesOf(e.Container).Has(e.Code) })
		condition := slices.IndexFunc(pod.Conditions, func(c Condition) bool { return slices.Contains(rule.Conditions, c) })
		if exit < 0 && condition < 0 {
			continue
		}
		match := Match{Rule: i, Action: rule.Action}
		name := literal(pod.Namespace + "/" + pod.Name)
		switch {
		case rule.Action != batchv1.PodFailurePolicyActionFailJob:
		case exit >= 0:
			match.Message = exitMessage(literal(pod.Exits[exit].Container), name, literal(fmt.Sprint(pod.Exits[exit].Code)), i).String()
		default:
			match.Message = conditionMessage(name, literal(string(pod.Conditions[condition].Type)), i).String()
		}
		return match
	}
	return Match{Rule: NoRule, Action: batchv1.PodFailurePolicyActionCount}
}

// PodWith returns a pod of the Job that failed in the given way.
func (j *Job) PodWith(exits []Exit, conditions ...Condition) Pod {
	name := j.Template.Job.Name + "-"
	if j.Template.Indexed() {
		name += "0-"
	}
	return Pod{Namespace: j.Template.Job.Namespace, Name: name + workload.RandomSuffix, Exits: exits, Conditions: conditions}
}

// Server returns a regular container that runs again after exit code 0, so that no pod ever succeeds.
func (j *Job) Server() (Container, bool) {
	for _, c := range j.Containers {
		if !c.Init && c.Restarts.Has(0) {
			return c, true
		}
	}
	return Container{}, false
}
