// Package failure models what the kubelet and the Job and JobSet controllers do with a failed pod.
//
// It answers for one failure (Job.Match, Job.Ending, JobSet.Decide) and, exactly, for sets of them
// (Job.Reaching, Job.Shadow, Job.CanFailFor, JobSet.Shadow).
package failure

import (
	"fmt"

	"github.com/jobgate/jobgate/workload"
)

// Limits that keep the work linear in the size of a workload. The first two are the Job API's own.
const (
	MaxPodRules     = 20
	MaxRuleValues   = 255
	MaxJobSetRules  = 256
	MaxPatternBytes = 16 << 10
)

// Model covers one workload.
type Model struct {
	// Jobs has an entry for each template with replicas.
	Jobs []*Job
	// JobSet is nil for the other kinds.
	JobSet *JobSet
}

// New models an expanded workload. It fails only for one past the limits.
func New(w *workload.Workload) (*Model, error) {
	m := &Model{}
	for _, t := range w.Templates {
		if t.Job == nil {
			continue
		}
		if !withinLimits(t) {
			return nil, fmt.Errorf("%s has a list of more than %d rules or %d values", t.Path("spec"), MaxPodRules, MaxRuleValues)
		}
		m.Jobs = append(m.Jobs, newJob(t))
	}
	if w.Kind != workload.JobSet {
		return m, nil
	}
	var err error
	m.JobSet, err = newJobSet(w, m.Jobs)
	return m, err
}

func withinLimits(t *workload.Template) bool {
	within := true
	if policy := t.Job.Spec.PodFailurePolicy; policy != nil {
		within = len(policy.Rules) <= MaxPodRules
		for _, rule := range policy.Rules {
			within = within && len(rule.OnPodConditions) <= MaxRuleValues &&
				(rule.OnExitCodes == nil || len(rule.OnExitCodes.Values) <= MaxRuleValues)
		}
	}
	for c := range t.Containers() {
		within = within && len(c.RestartPolicyRules) <= MaxPodRules
	}
	return within
}
