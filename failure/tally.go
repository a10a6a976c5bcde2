package failure

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Ending is the reason and message of a Job's Failed condition.
type Ending struct {
	Reason, Message string
}

// The endings whose message is fixed.
var (
	backoffLimitExceeded = Ending{batchv1.JobReasonBackoffLimitExceeded, "Job has reached the specified backoff limit"}
	deadlineExceeded     = Ending{batchv1.JobReasonDeadlineExceeded, "Job was active longer than specified deadline"}
	tooManyFailedIndexes = Ending{batchv1.JobReasonMaxFailedIndexesExceeded, "Job has exceeded the specified maximal number of failed indexes"}
	failedIndexes        = Ending{batchv1.JobReasonFailedIndexes, "Job has failed indexes"}
)

// Tally is what the Job controller holds against a Job's limits.
type Tally struct {
	// Failed counts the failed pods that were not ignored.
	Failed int64
	// Restarts sums restartCount over the containers and init containers of running and pending pods.
	Restarts                 int64
	FailedIndexes, Succeeded int64
	Active                   time.Duration
}

// Ending reports whether the tally fails the Job. The order of the cases is the controller's.
func (j *Job) Ending(tally Tally) (Ending, bool) {
	spec := &j.Template.Job.Spec
	limit := int64(*spec.BackoffLimit)
	switch {
	case tally.Failed > limit:
		return backoffLimitExceeded, true
	// Restarts fail the Job on reaching the limit, failed pods only on passing it.
	case j.CountsRestarts() && tally.Restarts >= max(limit, 1):
		return backoffLimitExceeded, true
	case spec.ActiveDeadlineSeconds != nil && int64(tally.Active/time.Second) >= *spec.ActiveDeadlineSeconds:
		return deadlineExceeded, true
	case tally.FailedIndexes == 0:
		return Ending{}, false
	case spec.MaxFailedIndexes != nil && tally.FailedIndexes > int64(*spec.MaxFailedIndexes):
		return tooManyFailedIndexes, true
	case tally.FailedIndexes+tally.Succeeded >= j.completions():
		return failedIndexes, true
	default:
		return Ending{}, false
	}
}

// CountsRestarts reports whether restarts in place count against backoffLimit.
func (j *Job) CountsRestarts() bool {
	return j.Template.Pod().RestartPolicy == corev1.RestartPolicyOnFailure
}

func (j *Job) countsPerIndex() bool {
	return j.Template.Job.Spec.BackoffLimitPerIndex != nil && j.Template.Indexed()
}

// failuresPerIndex returns how many pods that meet this action it takes to fail an index.
func (j *Job) failuresPerIndex(action batchv1.PodFailurePolicyAction) int64 {
	if action == batchv1.PodFailurePolicyActionFailIndex {
		return 1
	}
	return int64(*j.Template.Job.Spec.BackoffLimitPerIndex) + 1
}

func (j *Job) completions() int64 {
	return int64(ptr.Deref(j.Template.Job.Spec.Completions, 0))
}
