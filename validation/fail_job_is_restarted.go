package validation

import (
	batchv1 "k8s.io/api/batch/v1"

	"github.com/jobgate/jobgate/failure"
)

var failJobIsRestarted = &Check{
	ID:      "fail-job-is-restarted",
	Level:   Warn,
	Summary: "An exit code that is meant to be fatal restarts the JobSet.",
	Doc: "`FailJob` ends only the Job. If no rule of the JobSet takes that failure, the default restarts everything " +
		"up to `maxRestarts` times. A JobSet rule that can take it, or that names `PodFailurePolicy`, makes this silent, so a restart that is " +
		"meant can be written down. `FailJob` on a pod condition is silent too.",
	Job: func(p *Pass, job *failure.Job) {
		set := p.Model.JobSet
		if set == nil || set.Policy == nil || set.Policy.MaxRestarts <= 0 || set.Names(job.Template, batchv1.JobReasonPodFailurePolicy) {
			return
		}
		for i, rule := range job.Rules {
			if rule.Action != batchv1.PodFailurePolicyActionFailJob {
				continue
			}
			if codes := set.FallingThrough(job, i, job.FailingCodes(i)); !codes.Empty() {
				p.Report(podRulePath(job, i), "on %s the Job fails, but the JobSet restarts it (maxRestarts is %d). Add a FailJobSet rule with %s.",
					codes, set.Policy.MaxRestarts, fatalMatcher(set))
			}
		}
	},
}

// fatalMatcher keeps a FailJob on disruption, which has the same reason, from becoming fatal too.
func fatalMatcher(set *failure.JobSet) string {
	if set.FailsOnConditions {
		return `onJobFailureMessagePatterns: ["failed with exit code"]`
	}
	return "onJobFailureReasons: [PodFailurePolicy]"
}
