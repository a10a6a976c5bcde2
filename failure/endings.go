package failure

import (
	"math"
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/jobgate/jobgate/internal/jobsetapi"
)

// Reasons are all that the Job controller gives for a failed Job.
var Reasons = jobsetapi.FailureReasons

// CanFailFor reports whether some series of failures ends the Job for this reason.
func (j *Job) CanFailFor(reason string) bool {
	switch {
	case j.Template.ForeignManager() != "":
		return true
	case reason == batchv1.JobReasonPodFailurePolicy:
		return len(j.reachableWith(batchv1.PodFailurePolicyActionFailJob)) > 0
	default:
		return slices.ContainsFunc(j.limitEndings(), func(e Ending) bool { return e.Reason == reason })
	}
}

// limitEndings returns the endings that the Job's limits can give. A pod can always fail with no
// exit code and no condition, so no policy keeps failures from being counted.
func (j *Job) limitEndings() []Ending {
	endings := slices.Concat(j.outOfRetries(), j.outOfTime())
	if j.countsPerIndex() {
		cheapest := batchv1.PodFailurePolicyActionCount
		if len(j.reachableWith(batchv1.PodFailurePolicyActionFailIndex)) > 0 {
			cheapest = batchv1.PodFailurePolicyActionFailIndex
		}
		endings = append(endings, j.indexEndings(cheapest)...)
	}
	return endings
}

// outOfRetries treats MaxInt32, the default beside per-index limits, as no limit.
func (j *Job) outOfRetries() []Ending {
	if *j.Template.Job.Spec.BackoffLimit == math.MaxInt32 {
		return nil
	}
	return []Ending{backoffLimitExceeded}
}

func (j *Job) outOfTime() []Ending {
	if j.Template.Job.Spec.ActiveDeadlineSeconds == nil {
		return nil
	}
	return []Ending{deadlineExceeded}
}

// indexEndings returns how the Job ends if one index keeps meeting the action, and if all do.
func (j *Job) indexEndings(action batchv1.PodFailurePolicyAction) []Ending {
	most := j.completions()
	if limit := j.Template.Job.Spec.MaxFailedIndexes; limit != nil {
		most = min(most, int64(*limit)+1)
	}
	var endings []Ending
	for _, indexes := range []int64{min(1, most), most} {
		tally := Tally{Failed: indexes * j.failuresPerIndex(action), FailedIndexes: indexes, Succeeded: j.completions() - indexes}
		if ending, failed := j.Ending(tally); failed && !slices.Contains(endings, ending) {
			endings = append(endings, ending)
		}
	}
	return endings
}

// CrashLoop is what follows when a container exits with the same code every time.
type CrashLoop struct {
	// InPlace is true if the kubelet restarts the container, so that Match does not apply.
	InPlace bool
	Match   Match
	// Endings are the ways in which the Job can then fail. With none, it retries for ever.
	Endings []Ending
}

// CrashLoop plays one exit code of one container until the Job ends.
func (j *Job) CrashLoop(c Container, code int32) CrashLoop {
	loop := CrashLoop{InPlace: c.Restarts.Has(code), Match: Match{Rule: NoRule}}
	if !loop.InPlace {
		loop.Match = j.Match(j.PodWith([]Exit{{c.Name, code}}))
	}
	if loop.Endings = j.countedEndings(loop); len(loop.Endings) == 0 {
		loop.Endings = j.outOfTime()
	}
	return loop
}

// countedEndings returns how the loop's own failures end the Job, leaving its deadline aside.
func (j *Job) countedEndings(loop CrashLoop) []Ending {
	switch action := loop.Match.Action; {
	case loop.InPlace && !j.CountsRestarts(), action == batchv1.PodFailurePolicyActionIgnore:
		return nil
	case action == batchv1.PodFailurePolicyActionFailJob:
		return []Ending{{batchv1.JobReasonPodFailurePolicy, loop.Match.Message}}
	case !loop.InPlace && j.countsPerIndex():
		return j.indexEndings(action)
	default:
		return j.outOfRetries()
	}
}
