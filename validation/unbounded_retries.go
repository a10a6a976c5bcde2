package validation

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/failure"
)

var unboundedRetries = &Check{
	ID:      "unbounded-retries",
	Level:   Warn,
	Summary: "An ordinary crash is retried for ever.",
	Doc: "Exit code 1 reaches an `Ignore` rule, or fails the Job in a way that reaches a restart that ignores " +
		"`maxRestarts`. A bug in the program then holds its nodes until somebody notices.\n\n" +
		"Rules that take only disruptions are silent, and so is a loop that a deadline ends. Restarting a " +
		"JobSet resets its own deadline.",
	Job: func(p *Pass, job *failure.Job) {
		set := p.Model.JobSet
		setDeadline := set != nil && p.JobSet.Spec.ActiveDeadlineSeconds != nil
		for _, c := range job.Containers {
			if c.Sidecar() {
				continue
			}
			loop := job.CrashLoop(c, failure.Crash)
			if loop.Match.Action == batchv1.PodFailurePolicyActionIgnore && len(loop.Endings) == 0 && !setDeadline {
				p.Report(podRulePath(job, loop.Match.Rule), "a crash with exit code 1 is ignored, so it is retried for ever. Ignore only codes that mean a passing fault, or set the Job's own activeDeadlineSeconds.")
			}
			for _, ending := range loop.Endings {
				if set == nil {
					break
				}
				d := set.Decide(job.Template, ending, 0)
				if failure.Uncounted(d.Action) && (!setDeadline || d.Action == jobset.RestartJobSetAndIgnoreMaxRestarts) {
					p.Report(jobSetRulePath(d.Rule), "a crash with exit code 1 fails a Job with %s and %s, for ever. Use %s, or narrow the rule to disruptions.",
						ending.Reason, effectOf(d.Action), strings.TrimSuffix(string(d.Action), "AndIgnoreMaxRestarts"))
				}
			}
		}
	},
}
