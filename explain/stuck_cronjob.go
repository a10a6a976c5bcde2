package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
)

// examineCronJob reports on the Jobs that are active, or else on the last one. Earlier runs are no cause.
func (x examiner) examineCronJob(o *object, m *PostMortem) {
	spec, status := &o.CronJob.Spec, &o.cronJobStatus
	var active []*PostMortem
	var last *PostMortem
	seen := map[string]bool{}
	for _, job := range o.children {
		report := x.examine(job)
		m.Jobs, seen[report.Name] = append(m.Jobs, report), true
		if report.State != Failed && report.State != Succeeded {
			active = append(active, report)
		}
		if last == nil || !job.Meta.CreationTimestamp.Before(&last.object.Meta.CreationTimestamp) {
			last = report
		}
	}

	from := o.Meta.CreationTimestamp.Time
	if status.LastScheduleTime != nil {
		from = status.LastScheduleTime.Time
		m.say("Its last run was due at %s.", timestamp(from))
	}
	if o.suspended {
		m.conclude([]Diagnosis{{Problem: SuspendedByUser, Summary: "It is suspended, and starts no Jobs", Advice: resume, state: Suspended}})
		return
	}
	schedule, slack := parseSchedule(o)
	forbid := spec.ConcurrencyPolicy == batchv1.ForbidConcurrent
	if forbid && len(active) == 0 && last != nil {
		// The runs that were due while the last Job ran were skipped by design.
		from = latest(from, last.FinishedAt)
	}
	var due time.Time
	if schedule != nil && !from.IsZero() {
		due = schedule.Next(from.UTC())
	}
	overdue := x.after(reactionTime+slack, due) == Stuck

	found := activeRuns(active)
	if slices.ContainsFunc(status.Active, func(job corev1.ObjectReference) bool { return !seen[job.Name] }) {
		found = append(found, unseen("A run of it is active, and may be stuck", "Jobs"))
	}
	running := len(active) > 0 || len(found) > 0
	switch {
	case schedule != nil && schedule.Next(x.Now.UTC()).IsZero():
		found = append(found, Diagnosis{
			Problem: ScheduleMissed, Summary: fmt.Sprintf("Its schedule %s names a date that never comes", text.Quote(spec.Schedule)),
			Advice: "Correct spec.schedule.", Since: o.Meta.CreationTimestamp.Time, state: Stuck,
		})
	case overdue && forbid && len(status.Active) > 0:
		found = withEffect(found, fmt.Sprintf("The CronJob has skipped its runs since %s, as its concurrencyPolicy is Forbid.", timestamp(due)))
		found = append(found, stillActive(status, due))
	case overdue:
		found = append(found, x.missedRun(o, due)...)
	case schedule != nil && slack == 0:
		m.say("The next run is due at %s.", timestamp(schedule.Next(x.Now.UTC())))
	}
	if !running {
		m.State = Scheduled
		if len(found) == 0 {
			found = lastRun(status, last)
		}
	}
	m.conclude(found)
}

// activeRuns returns what holds up a CronJob's Jobs.
func activeRuns(active []*PostMortem) (found []Diagnosis) {
	for _, job := range active {
		for _, d := range job.diagnoses {
			// A suspended Job does not make its CronJob suspended.
			if d.Jobs = []string{job.Name}; d.state == Suspended {
				d.state = Stuck
			}
			found = append(found, d)
		}
	}
	return found
}

func stillActive(status *batchv1.CronJobStatus, due time.Time) Diagnosis {
	return Diagnosis{
		Problem: RunStillActive, Summary: "It skips its runs, since an earlier Job has not ended and its concurrencyPolicy is Forbid", Since: due, state: Running,
		Advice: "If the Job should have ended by now, delete it, and give the jobTemplate an activeDeadlineSeconds.",
		Jobs:   lists.Map(status.Active, func(job corev1.ObjectReference) string { return job.Name }),
	}
}

// lastRun returns the failure of the run that ended last, if it failed.
func lastRun(status *batchv1.CronJobStatus, last *PostMortem) []Diagnosis {
	scheduled := status.LastScheduleTime
	switch {
	// History limits may keep an old failed Job, and delete the later ones that succeeded.
	case last != nil && (scheduled == nil || !last.object.Meta.CreationTimestamp.Before(scheduled)):
		if last.State != Failed || status.LastSuccessfulTime != nil && status.LastSuccessfulTime.After(last.FinishedAt) {
			return nil
		}
		d := *last.Cause
		d.Jobs, d.Effects = []string{last.Name}, []string{"The CronJob's last run has failed. It runs again on its schedule."}
		return []Diagnosis{d}
	case scheduled != nil && (status.LastSuccessfulTime == nil || status.LastSuccessfulTime.Before(scheduled)):
		return []Diagnosis{{
			Problem: UnknownProblem, Summary: "No success of its last run is recorded, and that run's Job is gone or was not seen", Since: scheduled.Time, state: Unknown,
			Advice: "To keep a failed Job for a look, set failedJobsHistoryLimit above 0, and a long ttlSecondsAfterFinished or none.",
		}}
	default:
		return nil
	}
}

// missedRun says why no Job was created for a run that was due.
func (x examiner) missedRun(o *object, due time.Time) []Diagnosis {
	history := x.eventsOf(string(o.Kind), o.metadata()).from(due)
	if refusals := history.with("FailedCreate"); len(refusals) > 0 {
		return []Diagnosis{refused(JobRefused, refusals.newest().message, 1, due)}
	}
	if found := x.foretoldRefusals(o, due); len(found) > 0 {
		return found
	}
	d := x.unexplained(o, "No Job has been created for a run that was due", due)
	d.Message = history.with("MissSchedule", "UnknownTimeZone", "UnparseableSchedule", "InvalidSchedule").newest().message
	if deadline := o.CronJob.Spec.StartingDeadlineSeconds; deadline != nil && x.Now.Sub(due).Seconds() > float64(*deadline) {
		d.Problem, d.Summary = ScheduleMissed, fmt.Sprintf("It has missed a run, which did not start within its startingDeadlineSeconds (%d)", *deadline)
		d.Advice = "Raise startingDeadlineSeconds, or remove it. A run is also missed if the CronJob is suspended, or its controller is down, at that time."
	}
	return []Diagnosis{d}
}

// parseSchedule returns nil for a schedule or a time zone that cannot be read here. Without a
// timeZone the controller uses its own, which is taken to be UTC unless the last run contradicts
// that. slack then covers any other zone.
func parseSchedule(o *object) (schedule cron.Schedule, slack time.Duration) {
	spec := o.CronJob.Spec.Schedule
	if zone := ptr.Deref(o.CronJob.Spec.TimeZone, ""); zone != "" && !strings.Contains(spec, "TZ") {
		spec = "TZ=" + zone + " " + spec
	}
	// The parser panics on a zone with nothing after it.
	if strings.Contains(spec, "TZ") && !strings.Contains(spec, " ") {
		return nil, 0
	}
	schedule, err := cron.ParseStandard(spec)
	if err != nil {
		return nil, 0
	}
	_, byClock := schedule.(*cron.SpecSchedule)
	if last := o.cronJobStatus.LastScheduleTime; byClock && last != nil && !strings.Contains(spec, "TZ") && !schedule.Next(last.UTC().Add(-time.Second)).Equal(last.Time) {
		return schedule, 24 * time.Hour
	}
	return schedule, 0
}
