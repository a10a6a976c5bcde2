package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
)

// jobStates is in the order in which the conditions appear.
var jobStates = []struct {
	condition batchv1.JobConditionType
	state     State
}{
	{batchv1.JobSuccessCriteriaMet, Succeeding}, {batchv1.JobFailureTarget, Failing}, {batchv1.JobComplete, Succeeded}, {batchv1.JobFailed, Failed},
}

// jobEnd returns the last of the conditions that end a Job. The state is empty if it has none.
func (o *object) jobEnd() (state State, last batchv1.JobCondition) {
	for _, known := range jobStates {
		for _, c := range o.jobStatus.Conditions {
			if c.Type == known.condition && c.Status == corev1.ConditionTrue {
				state, last = known.state, c
			}
		}
	}
	return state, last
}

func (x examiner) examineJob(o *object, m *PostMortem) {
	job, status := o.model.Jobs[0], &o.jobStatus
	state, end := o.jobEnd()
	m.State, m.Reason, m.Message = cmp.Or(state, Running), end.Reason, end.Message
	if state == Succeeded || state == Failed {
		m.finish(end.LastTransitionTime, o.Job.Spec.TTLSecondsAfterFinished)
	}
	m.decidedAt = end.LastTransitionTime.Time
	for _, c := range status.Conditions {
		if c.Status == corev1.ConditionTrue && (c.Type == batchv1.JobFailureTarget || c.Type == batchv1.JobSuccessCriteriaMet) {
			m.decidedAt = c.LastTransitionTime.Time
		}
	}
	restarts := map[string]int64{}
	for _, p := range o.pods {
		report := p.report(job, m.decidedAt, m.Message)
		if job.CountsRestarts() && (report.Stopped || p.Status.Phase == corev1.PodRunning || p.Status.Phase == corev1.PodPending) {
			for _, c := range report.Containers {
				restarts[c.Name] += int64(c.Restarts)
			}
		}
		if report.Summary != "" {
			m.Pods = append(m.Pods, report)
		}
	}
	m.Restarts = mostFirst(restarts)

	switch {
	case m.failed():
		m.sayLimit(job, status)
	case status.Failed > 0:
		m.say("Pods: %d active, %d succeeded, %d counted as failed.", status.Active, status.Succeeded, status.Failed)
	default:
		m.say("Pods: %d active, %d succeeded.", status.Active, status.Succeeded)
	}
	m.sayRestarts(job)
	m.sayGone(o)

	switch state {
	case "":
		m.conclude(x.unfinished(o, func() []Diagnosis { return x.diagnoseJob(o, m.Pods) }))
	case Succeeding:
		m.conclude(slices.DeleteFunc(x.terminating(o), func(d Diagnosis) bool { return d.state != Stuck }))
	case Failing:
		m.concludeFailure(nil, x.terminating(o)...)
	case Failed:
		m.concludeFailure(nil)
	}
}

func (m *PostMortem) sayLimit(job *failure.Job, status *batchv1.JobStatus) {
	spec, indexes := &job.Template.Job.Spec, ptr.Deref(status.FailedIndexes, "")
	switch m.Reason {
	case batchv1.JobReasonPodFailurePolicy:
		if m.PodRule = podRule(job, job.RuleOf(m.ending())); m.PodRule != nil {
			m.say("podFailurePolicy %s failed the Job.", m.PodRule)
		}
	case batchv1.JobReasonBackoffLimitExceeded:
		if !job.CountsRestarts() {
			m.say("It counts %s, and backoffLimit allows %d.", text.Count(status.Failed, "failed pod"), *spec.BackoffLimit)
		} else if _, reached := job.Ending(failure.Tally{Restarts: m.totalRestarts()}); !reached {
			// status.failed cannot tell the two apart: it includes the pods that the controller then stopped.
			m.say("Under OnFailure, either failed pods or container restarts reach backoffLimit (%d). The controller then deletes the running pods, and their restart counts go with them.", *spec.BackoffLimit)
		}
	case batchv1.JobReasonDeadlineExceeded:
		if spec.ActiveDeadlineSeconds != nil && status.StartTime != nil {
			m.say("It started at %s, and activeDeadlineSeconds is %d.", timestamp(status.StartTime.Time), *spec.ActiveDeadlineSeconds)
		}
	case batchv1.JobReasonMaxFailedIndexesExceeded:
		m.say("More indexes failed than maxFailedIndexes (%d) allows.", ptr.Deref(spec.MaxFailedIndexes, 0))
	}
	if indexes != "" {
		m.say("Failed indexes: %s. backoffLimitPerIndex is %d.", strings.ReplaceAll(indexes, ",", ", "), ptr.Deref(spec.BackoffLimitPerIndex, 0))
	}
}

func mostFirst(byContainer map[string]int64) (restarts []Restarts) {
	for container, sum := range byContainer {
		if sum > 0 {
			restarts = append(restarts, Restarts{container, sum})
		}
	}
	slices.SortFunc(restarts, func(a, b Restarts) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Container, b.Container))
	})
	return restarts
}

func (m *PostMortem) totalRestarts() (total int64) {
	for _, r := range m.Restarts {
		total += r.Count
	}
	return total
}

func (m *PostMortem) sayRestarts(job *failure.Job) {
	if len(m.Restarts) == 0 {
		return
	}
	terms := lists.Map(m.Restarts, func(r Restarts) string { return fmt.Sprint(r.Container, " ", r.Count) })
	sum := strings.Join(terms, " + ")
	if len(terms) > 1 {
		sum += fmt.Sprint(" = ", m.totalRestarts())
	}
	m.say("Under OnFailure, restarts add up over all pods and containers: %s, against a backoffLimit of %d.", sum, *job.Template.Job.Spec.BackoffLimit)
}

// goneFailures counts the failed pods that the status has, and the input lacks.
func (o *object) goneFailures() int {
	missing := int(o.jobStatus.Failed)
	for _, p := range o.pods {
		if p.Status.Phase == corev1.PodFailed || p.Metadata.DeletionTimestamp != nil {
			missing--
		}
	}
	return missing
}

func (m *PostMortem) sayGone(o *object) {
	missing := o.goneFailures()
	switch m.PodsGone = missing > 0 || m.failed() && len(o.pods) == 0; {
	case !m.PodsGone:
	case len(o.pods) == 0:
		m.say("Its pods are gone, or were left out of the input, so there is no more to tell of its containers.")
	default:
		m.say("Gone, or left out of the input: %s.", text.Count(missing, "failed pod"))
	}
}
