package testkit

import (
	"cmp"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/jobgate/jobgate/failure"
)

// Run follows one Job through a series of events, as the Job controller counts them. Callers record
// successes, restarts and time in the Tally.
type Run struct {
	failure.Tally
	job           *failure.Job
	indexFailures map[int32]int32
	fatal         string
}

// Start begins a run with nothing counted.
func Start(job *failure.Job) *Run {
	return &Run{job: job, indexFailures: map[int32]int32{}}
}

// Fail records a failed pod.
func (r *Run) Fail(pod failure.Pod) failure.Match {
	match := r.job.Match(pod)
	if match.Action == batchv1.PodFailurePolicyActionIgnore {
		return match
	}
	r.Failed++
	r.fatal = cmp.Or(r.fatal, match.Message)
	if retries := r.job.Template.Job.Spec.BackoffLimitPerIndex; retries != nil && r.job.Template.Indexed() {
		if r.indexFailures[pod.Index]++; r.indexFailures[pod.Index] > *retries || match.Action == batchv1.PodFailurePolicyActionFailIndex {
			r.FailedIndexes++
		}
	}
	return match
}

// Ending reports whether the Job has failed.
func (r *Run) Ending() (failure.Ending, bool) {
	if r.fatal != "" {
		return failure.Ending{Reason: batchv1.JobReasonPodFailurePolicy, Message: r.fatal}, true
	}
	return r.job.Ending(r.Tally)
}
