package test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	"sigs.k8s.io/jobset/pkg/constants"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/workload"
)

const (
	maxRounds, maxSteps = 3, 8
	// A case with a deadline does nothing but wait for it, so that no event can race it.
	deadlineSeconds = 2
)

// Generated policies meet generated failures, on the model and on the real controllers. After each
// event the counts must be the same, and at the end the Job's reason and message and the JobSet's answer.
func TestModelAgreesWithTheControllers(t *testing.T) {
	jobs := watchJobs(t)
	var outcomes tally
	inParallel(t, testkit.Cases(150), 50, func(number int) error {
		r := testkit.Rand(number)
		js := testkit.RandomPolicies(r, "case"+strconv.Itoa(number))
		backdate(js.Spec.FailurePolicy)
		if r.IntN(15) == 0 {
			js.Spec.ReplicatedJobs[0].Template.Spec.ActiveDeadlineSeconds = new(int64(deadlineSeconds))
		}
		p := &play{namespace: newNamespace(t, off), rand: r, jobs: jobs, outcomes: &outcomes, js: js}
		manifest := testkit.JSON(t, js)
		if err := p.run(manifest); err != nil {
			return fmt.Errorf("%w\n%s", err, manifest)
		}
		return nil
	})
	outcomes.require(t, slices.DeleteFunc(slices.Concat(failure.Reasons, []string{
		"Count", "Ignore", "FailJob", "FailIndex", "restarts in place", "out of restarts",
		"FailJobSet", "RestartJobSet", "RestartJobSetAndIgnoreMaxRestarts", "RestartJob", "RestartJobAndIgnoreMaxRestarts",
	}), jobSetLacks)...)
}

// watchJobs keeps the last state of each Job by uid, since a restart deletes a failed Job at once.
func watchJobs(t *testing.T) *sync.Map {
	var jobs sync.Map
	store := func(object any) {
		if job, isJob := object.(*batchv1.Job); isJob {
			jobs.Store(job.UID, job)
		}
	}
	factory := informers.NewSharedInformerFactory(kubernetes.NewForConfigOrDie(cluster.config), 0)
	_, err := factory.Batch().V1().Jobs().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: store, DeleteFunc: store, UpdateFunc: func(_, object any) { store(object) },
	})
	testkit.Must(t, err)
	factory.Start(t.Context().Done())
	factory.WaitForCacheSync(t.Context().Done())
	return &jobs
}

// play is one case.
type play struct {
	namespace
	rand     *rand.Rand
	jobs     *sync.Map
	outcomes *tally
	js       *jobset.JobSet

	model   *failure.Model
	history watch.Interface
	// want is the JobSet's state by the model; ended holds the Jobs that a restart has done away with.
	want  jobSetState
	ended []types.UID
}

// jobSetState is what shows of the JobSet controller's decisions.
type jobSetState struct {
	restarts, jobRestarts, counted int32
	failedFor                      string
}

func (p *play) run(manifest []byte) (err error) {
	a := p.create(manifest)
	if a.err != nil {
		return a.err
	}
	defer func() { err = errors.Join(err, cluster.client.Delete(context.Background(), a.object)) }()
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	since := &client.ListOptions{Namespace: p.name, Raw: &metav1.ListOptions{ResourceVersion: a.object.GetResourceVersion()}}
	if p.history, err = cluster.client.Watch(ctx, &jobset.JobSetList{}, since); err != nil {
		return err
	}
	defer p.history.Stop()
	p.model = testkit.Model(p, workload.JobSet, testkit.JSON(p, a.object))

	for range maxRounds {
		job := testkit.Pick(p.rand, p.model.Jobs...)
		if first := p.model.Jobs[0]; first.Template.Job.Spec.ActiveDeadlineSeconds != nil {
			return p.awaitDeadline(first)
		}
		ending, failed, err := p.failJob(job)
		if err != nil || !failed {
			return err
		}
		if err := p.compareDecision(job, ending); err != nil || p.want.failedFor != "" {
			return err
		}
	}
	return nil
}

// currentJob waits for the template's Job of this round.
func (p *play) currentJob(job *failure.Job) (current *batchv1.Job, err error) {
	current = &batchv1.Job{}
	return current, poll(func() error {
		if err := cluster.client.Get(context.Background(), client.ObjectKeyFromObject(job.Template.Job), current); err != nil {
			return err
		}
		if slices.Contains(p.ended, current.UID) || current.Labels[constants.RestartsKey] != fmt.Sprint(p.want.restarts) {
			return errors.New("the Job was not created again")
		}
		return nil
	})
}

// failJob plays events on one Job until it fails, succeeds or the steps run out.
func (p *play) failJob(job *failure.Job) (ending failure.Ending, failed bool, err error) {
	current, err := p.currentJob(job)
	if err != nil {
		return ending, false, err
	}
	run, restarts := testkit.Start(job), map[string]int64{}
	for range maxSteps {
		live := int(job.Template.Pods()) - int(run.Succeeded+run.FailedIndexes)
		if live == 0 {
			break
		}
		pods, err := p.livePods(client.MatchingLabels{batchv1.ControllerUidLabel: string(current.UID)}, live)
		if err != nil {
			return ending, false, err
		}
		// Names are random, so only an order by index makes a case repeat.
		slices.SortFunc(pods, func(a, b corev1.Pod) int { return cmp.Compare(completionIndex(&a), completionIndex(&b)) })
		pod := &pods[p.rand.IntN(len(pods))]
		status := p.nextEvent(job, run, pod, restarts, live)
		if err := p.report(pod, status); err != nil {
			return ending, false, err
		}
		if ending, failed = run.Ending(); failed {
			p.ended = append(p.ended, current.UID)
		}
		if err := p.compareJob(current.UID, run, pod); err != nil || failed {
			return ending, failed, err
		}
	}
	return ending, false, nil
}

func completionIndex(pod *corev1.Pod) int32 {
	index, _ := strconv.Atoi(pod.Annotations[batchv1.JobCompletionIndexAnnotation])
	return int32(index)
}

// nextEvent records one event in the model, and returns the pod status that tells the controller of it.
func (p *play) nextEvent(job *failure.Job, run *testkit.Run, pod *corev1.Pod, restarts map[string]int64, live int) corev1.PodStatus {
	run.Restarts -= restarts[pod.Name]
	// The last success would complete the Job, which is not what is under test.
	if p.rand.IntN(5) == 0 && (live > 1 || run.FailedIndexes > 0) {
		run.Succeeded++
		return corev1.PodStatus{Phase: corev1.PodSucceeded}
	}
	// Under Never only a sidecar restarts, and that is not counted.
	if job.CountsRestarts() && p.rand.IntN(4) > 0 || p.rand.IntN(10) == 0 {
		p.outcomes.add("restarts in place")
		// Readiness is flipped so that the Job's status shows when the controller has seen this.
		status := corev1.PodStatus{Phase: testkit.Pick(p.rand, corev1.PodRunning, cmp.Or(pod.Status.Phase, corev1.PodPending))}
		restarts[pod.Name] = 0
		eachContainer(pod, &status, func(s *corev1.ContainerStatus) {
			s.RestartCount = testkit.Pick[int32](p.rand, 0, 0, 1)
			restarts[pod.Name] += int64(s.RestartCount)
		})
		run.Restarts += restarts[pod.Name]
		ready := corev1.ConditionTrue
		if isReady(pod) {
			ready = corev1.ConditionFalse
		}
		status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}
		return status
	}
	how := testkit.RandomFailure(p.rand, job)
	how.Name, how.Index = pod.Name, completionIndex(pod)
	p.outcomes.add(string(run.Fail(how).Action))
	return failedStatus(pod, how)
}

func isReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
