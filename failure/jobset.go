package failure

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/workload"
)

// JobSet is what becomes of a JobSet's failed Jobs.
type JobSet struct {
	// Policy is nil if the first failed Job fails the JobSet.
	Policy *jobset.FailurePolicy
	Rules  []JobSetRule
	// FailsOnConditions is true if any template has a FailJob rule on a pod condition.
	FailsOnConditions bool

	templates  []*workload.Template
	jobs       []*Job
	sureTakers map[failedJob]int
	budget     *budget
	// fittingFound is true once findFitting has run.
	fittingFound bool
}

type failedJob struct {
	template *workload.Template
	reason   string
}

// JobSetRule is a failurePolicy rule. An empty list of reasons, patterns or targets matches all.
type JobSetRule struct {
	Action   jobset.FailurePolicyAction
	Reasons  []string
	Patterns []*Pattern

	targets sets.Set[string]
}

// Decision is the JobSet controller's answer to a failed Job.
type Decision struct {
	// Rule is the index of the rule that took the Job, or NoRule.
	Rule   int
	Action jobset.FailurePolicyAction
	// Fails is true if the JobSet fails: by the action, or because a counted restart finds none left.
	Fails bool
}

// Counted reports whether the action is a restart that maxRestarts counts.
func Counted(action jobset.FailurePolicyAction) bool {
	return action == jobset.RestartJobSet || action == jobset.RestartJob
}

// Uncounted reports whether the action is a restart that ignores maxRestarts.
func Uncounted(action jobset.FailurePolicyAction) bool {
	return action == jobset.RestartJobSetAndIgnoreMaxRestarts || action == jobset.RestartJobAndIgnoreMaxRestarts
}

func newJobSet(w *workload.Workload, jobs []*Job) (*JobSet, error) {
	s := &JobSet{Policy: w.JobSet.Spec.FailurePolicy, templates: w.Templates, jobs: jobs, budget: newBudget(len(jobs)), sureTakers: map[failedJob]int{}}
	if s.Policy == nil {
		return s, nil
	}
	if len(s.Policy.Rules) > MaxJobSetRules {
		return nil, fmt.Errorf("spec.failurePolicy has more than %d rules", MaxJobSetRules)
	}
	s.FailsOnConditions = slices.ContainsFunc(jobs, func(j *Job) bool {
		return slices.ContainsFunc(j.Rules, func(r PodRule) bool {
			return r.Action == batchv1.PodFailurePolicyActionFailJob && len(r.Conditions) > 0
		})
	})
	compiler := patternCompiler{budget: s.budget}
	for _, written := range s.Policy.Rules {
		reasons := slices.Compact(slices.Sorted(slices.Values(written.OnJobFailureReasons)))
		rule := JobSetRule{Action: written.Action, Reasons: reasons, targets: sets.New(written.TargetReplicatedJobs...)}
		for _, text := range written.OnJobFailureMessagePatterns {
			pattern, err := compiler.compile(text)
			if err != nil {
				return nil, err
			}
			rule.Patterns = append(rule.Patterns, pattern)
		}
		s.Rules = append(s.Rules, rule)
	}
	return s, nil
}

func (r *JobSetRule) covers(t *workload.Template) bool {
	return len(r.targets) == 0 || r.targets.Has(t.Name)
}

func (r *JobSetRule) accepts(reason string) bool {
	_, listed := slices.BinarySearch(r.Reasons, reason)
	return listed || len(r.Reasons) == 0
}

// fits reports whether the pattern matches some message of the form. Once the budget is spent, every pattern does.
func (s *JobSet) fits(p *Pattern, f form) bool {
	return !s.budget.read(lookupCost) || p.Err == nil && p.automaton.fits(f)
}

// firstRule returns the first rule that can take a Job of the template that fails with one of the
// messages. Given none, it passes over the rules that have patterns.
func (s *JobSet) firstRule(t *workload.Template, reason string, messages form) int {
	fits := func(p *Pattern) bool { return s.fits(p, messages) }
	for i := range s.Rules {
		rule := &s.Rules[i]
		if rule.covers(t) && rule.accepts(reason) && (len(rule.Patterns) == 0 || messages != nil && slices.ContainsFunc(rule.Patterns, fits)) {
			return i
		}
	}
	return NoRule
}

// Decide answers for a failed Job of the template, after the given number of counted restarts.
func (s *JobSet) Decide(t *workload.Template, ending Ending, restarts int32) Decision {
	if s.Policy == nil {
		return Decision{Rule: NoRule, Action: jobset.FailJobSet, Fails: true}
	}
	d := Decision{Rule: s.firstRule(t, ending.Reason, form{literal(ending.Message)}), Action: jobset.RestartJobSet}
	if d.Rule != NoRule && len(s.Rules[d.Rule].Patterns) > 0 && s.budget.spent {
		// The rule may not match, so nothing may be held against it. Model.Unanswered reports this.
		d.Rule = NoRule
	}
	if d.Rule != NoRule {
		d.Action = s.Rules[d.Rule].Action
	}
	d.Fails = s.fails(d.Action, restarts)
	return d
}

func (s *JobSet) fails(action jobset.FailurePolicyAction, restarts int32) bool {
	return action == jobset.FailJobSet || Counted(action) && restarts >= s.Policy.MaxRestarts
}
