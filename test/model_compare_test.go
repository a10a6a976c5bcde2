package test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	"sigs.k8s.io/jobset/pkg/constants"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/test/testkit"
)

// jobState is what shows of the Job controller's counting.
type jobState struct {
	failed, succeeded, failedIndexes int64
	ending                           failure.Ending
}

func stateOfJob(job *batchv1.Job) jobState {
	state := jobState{failed: int64(job.Status.Failed), succeeded: int64(job.Status.Succeeded)}
	for span := range strings.SplitSeq(ptr.Deref(job.Status.FailedIndexes, ""), ",") {
		var first, last int64
		if n, _ := fmt.Sscanf(span, "%d-%d", &first, &last); n > 0 {
			state.failedIndexes += max(last-first, 0) + 1
		}
	}
	for _, c := range job.Status.Conditions {
		if c.Type == batchv1.JobFailed && c.Status == corev1.ConditionTrue {
			state.ending = failure.Ending{Reason: c.Reason, Message: c.Message}
		}
	}
	return state
}

// compareJob waits until the controller has dealt with the pod, and the Job stands as the model says.
func (p *play) compareJob(uid types.UID, run *testkit.Run, pod *corev1.Pod) error {
	ending, failed := run.Ending()
	want := jobState{run.Failed, run.Succeeded, run.FailedIndexes, ending}
	return poll(func() error {
		stored, seen := p.jobs.Load(uid)
		if !seen {
			return errors.New("the Job was never seen")
		}
		job := stored.(*batchv1.Job)
		got := stateOfJob(job)
		// A failing Job deletes its other pods, and then counts them as failed too.
		if failed && got.failed >= want.failed && got.failedIndexes >= want.failedIndexes {
			got.failed, got.failedIndexes = want.failed, want.failedIndexes
		}
		if got != want {
			return fmt.Errorf("after %s became %s, the Job has %+v, and the model %+v", pod.Name, testkit.JSON(p, pod.Status), got, want)
		}
		if failed {
			return nil
		}
		return p.settled(job, pod)
	})
}

// settled tells "nothing changes" from "not yet".
func (p *play) settled(job *batchv1.Job, pod *corev1.Pod) error {
	var pods corev1.PodList
	if err := cluster.client.List(context.Background(), &pods, client.InNamespace(p.name), client.MatchingLabels{batchv1.ControllerUidLabel: string(job.UID)}); err != nil {
		return err
	}
	var ready int32
	for i := range pods.Items {
		other := &pods.Items[i]
		ended := other.Status.Phase == corev1.PodFailed || other.Status.Phase == corev1.PodSucceeded
		if ended && other.Name == pod.Name && len(other.Finalizers) > 0 {
			return fmt.Errorf("the controller has not counted %s", pod.Name)
		}
		if !ended && isReady(other) {
			ready++
		}
	}
	if uncounted := ptr.Deref(job.Status.UncountedTerminatedPods, batchv1.UncountedTerminatedPods{}); ptr.Deref(job.Status.Ready, 0) != ready || len(uncounted.Failed) > 0 {
		return fmt.Errorf("the controller has not seen %s change", pod.Name)
	}
	return nil
}

func stateOfJobSet(js *jobset.JobSet) jobSetState {
	state := jobSetState{restarts: js.Status.Restarts, counted: js.Status.RestartsCountTowardsMax}
	for _, status := range js.Status.ReplicatedJobsStatus {
		for _, n := range status.JobRestarts {
			state.jobRestarts += n
		}
		for _, n := range status.JobRestartsCountTowardsMax {
			state.counted += n
		}
	}
	if failed := meta.FindStatusCondition(js.Status.Conditions, string(jobset.JobSetFailed)); failed != nil {
		state.failedFor = failed.Reason
	}
	return state
}

// decide advances the model's JobSet, and returns the reason that a restart of the whole JobSet shows.
func (p *play) decide(job *failure.Job, ending failure.Ending) (restartReason string) {
	d := p.model.JobSet.Decide(job.Template, ending, p.want.counted)
	p.outcomes.add(ending.Reason)
	p.outcomes.add(string(d.Action))
	switch {
	case p.model.JobSet.Policy == nil:
		p.want.failedFor = constants.FailedJobsReason
	case d.Action == jobset.FailJobSet:
		p.want.failedFor = constants.FailJobSetActionReason
	case d.Fails:
		p.outcomes.add("out of restarts")
		p.want.failedFor = constants.ReachedMaxRestartsReason
	case d.Action == jobset.RestartJob || d.Action == jobset.RestartJobAndIgnoreMaxRestarts:
		p.want.jobRestarts++
	case d.Rule == failure.NoRule:
		p.want.restarts, restartReason = p.want.restarts+1, constants.RestartingJobSetReasonDefaultFailurePolicy
	default:
		p.want.restarts, restartReason = p.want.restarts+1, fmt.Sprintf(constants.RestartingJobSetReasonFailurePolicyFormat, p.js.Spec.FailurePolicy.Rules[d.Rule].Name)
	}
	if failure.Counted(d.Action) && !d.Fails {
		p.want.counted++
	}
	return restartReason
}

// compareDecision reads the JobSet's history up to its next change, which must be the model's.
func (p *play) compareDecision(job *failure.Job, ending failure.Ending) error {
	before := p.want
	restartReason := p.decide(job, ending)
	for event := range p.history.ResultChan() {
		js, isJobSet := event.Object.(*jobset.JobSet)
		if !isJobSet || stateOfJobSet(js) == before {
			continue
		}
		if got := stateOfJobSet(js); got != p.want {
			return fmt.Errorf("after %s failed with %+v, the JobSet has %+v, and the model %+v", job.Template.Name, ending, got, p.want)
		}
		// The condition keeps the reason of the restart that set it, until all Jobs are ready again. Older JobSets have none.
		restarting := meta.FindStatusCondition(js.Status.Conditions, string(jobset.JobSetRestarting))
		if !jobSetBefore("v0.11") && restartReason != "" && p.want.restarts == 1 && (restarting == nil || restarting.Reason != restartReason) {
			return fmt.Errorf("the JobSet restarted with %+v, and the model by %s", restarting, restartReason)
		}
		return nil
	}
	return fmt.Errorf("the JobSet did nothing after %s failed with %+v", job.Template.Name, ending)
}

// awaitDeadline compares the first Job only: each later one ends the same way.
func (p *play) awaitDeadline(job *failure.Job) error {
	run := testkit.Start(job)
	if _, failed := run.Ending(); failed {
		return errors.New("the model fails a Job that has just started")
	}
	run.Active = deadlineSeconds * time.Second
	ending, _ := run.Ending()
	var uid types.UID
	if err := poll(func() error {
		for _, stored := range p.jobs.Range {
			if j := stored.(*batchv1.Job); j.Namespace == p.name && j.Name == job.Template.Job.Name {
				uid = j.UID
				return nil
			}
		}
		return errors.New("the Job was never seen")
	}); err != nil {
		return err
	}
	if err := p.compareJob(uid, run, &corev1.Pod{}); err != nil {
		return err
	}
	return p.compareDecision(job, ending)
}
