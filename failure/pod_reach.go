package failure

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/internal/lists"
)

// AnyOther names a container that no rule names, such as one that a webhook injects.
const AnyOther = ""

// Reaching returns the codes for which the rule takes a pod in which only this container failed.
// More failed containers, or conditions, can only send a pod to an earlier rule, so a rule that no
// such pod reaches is reached by none.
func (j *Job) Reaching(rule int, container string) Codes {
	container = j.scope(container)
	if _, known := j.reaching[container]; !known {
		reaching, left := make([]Codes, len(j.Rules)), nonZero
		for i := range j.Rules {
			reaching[i] = j.Rules[i].codesOf(container).And(left)
			left = left.Minus(reaching[i])
		}
		j.reaching[container] = reaching
	}
	return j.reaching[container][rule]
}

// scope returns the container's name if a rule names it. The rules treat all others alike.
func (j *Job) scope(container string) string {
	if slices.ContainsFunc(j.Rules, func(r PodRule) bool { return r.Container == container }) {
		return container
	}
	return AnyOther
}

// ReachingCodes returns the codes with which any container, injected ones too, reaches the rule.
func (j *Job) ReachingCodes(rule int) Codes {
	// An earlier rule that names a container takes codes from that container alone, so the most reach this rule from the one that it names, or from any other.
	return j.Reaching(rule, j.Rules[rule].Container)
}

// FailingCodes returns the codes with which one of the pod's own containers fails it and reaches the rule.
func (j *Job) FailingCodes(rule int) Codes {
	var codes Codes
	plain := map[string]bool{}
	for _, c := range j.Containers {
		// Containers that never restart differ only by their scope.
		if scope := j.scope(c.Name); !c.Restarts.Empty() || !plain[scope] {
			plain[scope] = plain[scope] || c.Restarts.Empty()
			codes = codes.Or(j.Reaching(rule, scope).Minus(c.Restarts))
		}
	}
	return codes
}

// ReachingConditions returns the conditions with which a pod reaches the rule.
func (j *Job) ReachingConditions(rule int) []Condition {
	return slices.DeleteFunc(slices.Clone(j.Rules[rule].Conditions), func(c Condition) bool { return j.taker(c) != rule })
}

func (j *Job) taker(condition Condition) int {
	return slices.IndexFunc(j.Rules, func(r PodRule) bool { return slices.Contains(r.Conditions, condition) })
}

// Reachable reports whether any failed pod reaches the rule.
func (j *Job) Reachable(rule int) bool {
	return !j.ReachingCodes(rule).Empty() || len(j.ReachingConditions(rule)) > 0
}

// Shadow describes a rule from which earlier rules take everything.
type Shadow struct {
	// By lists those rules.
	By []int
	// Differing is the first of them that acts differently, or NoRule.
	Differing int
	// Unless names the one way in which the rule could still act, if there is one.
	Unless string
}

func newShadow(by []int, differs func(earlier int) bool) Shadow {
	slices.Sort(by)
	shadow := Shadow{By: slices.Compact(by), Differing: NoRule}
	if i := slices.IndexFunc(shadow.By, differs); i >= 0 {
		shadow.Differing = shadow.By[i]
	}
	return shadow
}

// Shadow reports whether earlier rules take every failure of the pod's own containers that the rule matches.
func (j *Job) Shadow(rule int) (Shadow, bool) {
	r := &j.Rules[rule]
	by := lists.Map(r.Conditions, j.taker)
	for _, container := range j.distinctContainers() {
		for i := range j.Rules[:rule+1] {
			if !j.Reaching(i, container).And(r.codesOf(container)).Empty() {
				by = append(by, i)
			}
		}
	}
	if len(by) == 0 || slices.Contains(by, rule) {
		return Shadow{}, false
	}
	shadow := newShadow(by, func(earlier int) bool { return j.effect(earlier) != j.effect(rule) })
	if j.Reachable(rule) {
		shadow.Unless = "a webhook injects another container"
	}
	return shadow, true
}

// distinctContainers returns the containers that a rule names, and AnyOther if there are more.
func (j *Job) distinctContainers() []string {
	var names []string
	for _, c := range j.Containers {
		if name := j.scope(c.Name); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// effect is the rule's action, but for a Count that has no retry to give.
func (j *Job) effect(rule int) batchv1.PodFailurePolicyAction {
	action := j.Rules[rule].Action
	if action == batchv1.PodFailurePolicyActionCount && ptr.Equal(j.Template.Job.Spec.BackoffLimitPerIndex, new(int32(0))) {
		return batchv1.PodFailurePolicyActionFailIndex
	}
	return action
}

// reachableWith returns the reachable rules that have the action.
func (j *Job) reachableWith(action batchv1.PodFailurePolicyAction) []int {
	var rules []int
	for i := range j.Rules {
		if j.Rules[i].Action == action && j.Reachable(i) {
			rules = append(rules, i)
		}
	}
	return rules
}
