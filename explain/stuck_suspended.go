package explain

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/internal/known"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

const resume = "Set spec.suspend to false to resume it."

// queued is the part of a Kueue Workload that is read. It is the same in v1beta1 and v1beta2.
type queued struct {
	Metadata metadata `json:"metadata"`
	Spec     struct {
		QueueName string `json:"queueName"`
		Active    *bool  `json:"active"`
	} `json:"spec"`
	Status struct {
		Conditions      []condition `json:"conditions"`
		AdmissionChecks []struct {
			Name    string `json:"name"`
			State   string `json:"state"`
			Message string `json:"message"`
		} `json:"admissionChecks"`
		RequeueState struct {
			RequeueAt metav1.Time `json:"requeueAt"`
		} `json:"requeueState"`
	} `json:"status"`
}

func (q *queued) condition(conditionType string) condition {
	return conditionOf(q.Status.Conditions, conditionType)
}

// addQueued keeps an owner's newest Workload. Kueue finishes one that no longer matches its owner, and makes another.
func (in *Input) addQueued(raw []byte) error {
	q := &queued{}
	if err := decode(raw, q); err != nil || q.condition("Finished").isTrue() {
		return err
	}
	for _, owner := range q.Metadata.Owners {
		other := in.queued[owner.UID]
		if owner.UID != "" && (other == nil || cmp.Or(q.Metadata.Created.Compare(other.Metadata.Created.Time), cmp.Compare(q.Metadata.Name, other.Metadata.Name)) > 0) {
			in.queued[owner.UID] = q
		}
	}
	return nil
}

// suspension says who keeps a Job, JobSet or TrainJob suspended.
func (x examiner) suspension(o *object) Diagnosis {
	owner := o.metadata().controller()
	if q := cmp.Or(x.queued[o.Meta.UID], x.queued[owner.UID]); q != nil {
		d := x.inKueue(q)
		d.Command = cmp.Or(d.Command, reference{"workloads." + KueueGroup, q.Metadata.namespace(), q.Metadata.Name}.kubectl("describe"))
		return d
	}
	d := Diagnosis{Problem: SuspendedByUser, Summary: "Its spec.suspend is true", Advice: resume, Since: o.suspendedAt(), state: Suspended}
	switch queue := o.Meta.Labels[known.KueueQueueName]; {
	case owner.Kind == string(workload.JobSet) || owner.Kind == string(TrainJob):
		d.Summary, d.Advice = fmt.Sprintf("%s %s keeps it suspended", owner.Kind, owner.Name), "Explain that instead."
		d.Command = fmt.Sprintf("jobgate explain -n %s %s", o.Meta.Namespace, typeAndName(owner.Kind, owner.Name))
	case queue != "":
		d.Problem, d.Summary = KueueWaiting, fmt.Sprintf("It waits for Kueue in queue %s, but no Workload of it was seen", text.Quote(queue))
		d.Advice = "Check that Kueue is running, and manages this kind and this namespace. If the objects came from files, add Kueue's Workloads."
		d.Command = fmt.Sprintf("kubectl get -n %s workloads.%s", o.Meta.Namespace, KueueGroup)
	}
	return d
}

func (o *object) suspendedAt() time.Time {
	at := o.Meta.CreationTimestamp.Time
	for _, c := range o.jobStatus.Conditions {
		if c.Type == batchv1.JobSuspended && c.Status == corev1.ConditionTrue {
			at = latest(at, c.LastTransitionTime.Time)
		}
	}
	if c := meta.FindStatusCondition(o.jobSetStatus.Conditions, string(jobset.JobSetSuspended)); c != nil && c.Status == metav1.ConditionTrue {
		at = latest(at, c.LastTransitionTime.Time)
	}
	return latest(at, conditionOf(o.trainJobStatus.Conditions, "Suspended").Since.Time)
}

func (x examiner) inKueue(q *queued) Diagnosis {
	reserved, evicted, admitted := q.condition("QuotaReserved"), q.condition("Evicted"), q.condition("Admitted")
	queue := text.Quote(q.Spec.QueueName)
	d := Diagnosis{Message: reserved.Message, Since: latest(q.Metadata.Created.Time, reserved.Since.Time), state: Suspended}
	deactivated := q.Spec.Active != nil && !*q.Spec.Active
	// Evicted stays true after the Workload is back in its queue, where something else may hold it.
	requeued := reserved.isFalse() && reserved.Message != evicted.Message && !q.condition("Requeued").isFalse()
	switch {
	case deactivated || evicted.isTrue() && !requeued:
		return q.eviction(deactivated)
	case admitted.isTrue():
		d.Problem, d.Summary, d.Message = KueueWaiting, "Kueue has admitted it, and has not yet resumed it", ""
		d.Advice = "If this lasts, read Kueue's log."
	case reserved.isTrue():
		d.Problem, d.Summary, d.Message = KueueCheck, "Kueue has reserved its quota, and waits for an admission check", q.openChecks()
		d.Advice = "The check's own controller must pass it. Look at that controller, and at what it waits for."
	case strings.HasPrefix(reserved.Message, "LocalQueue") && (strings.HasSuffix(reserved.Message, "doesn't exist") || strings.HasSuffix(reserved.Message, "missing")):
		d.Problem, d.Summary = KueueNoQueue, "It waits in Kueue for a queue that does not exist"
		d.Advice = fmt.Sprintf("Set the label %s to a LocalQueue of this namespace, or create this one.", known.KueueQueueName)
		d.Command = fmt.Sprintf("kubectl get -n %s localqueues", q.Metadata.namespace())
	case strings.HasPrefix(reserved.Message, "LocalQueue") || strings.HasPrefix(reserved.Message, "ClusterQueue"):
		d.Problem, d.Summary = KueueNoQueue, fmt.Sprintf("It waits in Kueue, whose queue %s admits nothing", queue)
		d.Advice = "Ask the queue's administrators, or choose another queue."
	case strings.Contains(reserved.Message, "insufficient unused quota"):
		d.Problem, d.Summary = KueueNoQuota, fmt.Sprintf("It waits in Kueue's queue %s for quota that is in use", queue)
		d.Advice = "It starts when other workloads end. To start sooner, ask for less or use a higher priority."
	case strings.Contains(reserved.Message, "insufficient quota") || strings.Contains(reserved.Message, "unavailable in ClusterQueue"):
		d.Problem, d.Summary = KueueNoQuota, fmt.Sprintf("It needs more quota than Kueue's queue %s can ever give", queue)
		d.Advice = "Waiting does not help. Ask for less, choose another queue, or have the quota raised."
	default:
		d.Problem, d.Summary = KueueWaiting, "It waits in Kueue's queue "+queue
		d.Advice = "Correct what Kueue's message names, or ask the queue's administrators."
		if d.Message == "" {
			d.Advice = "Kueue gives no reason. It may not have come to it, as behind another workload in a StrictFIFO queue."
		}
	}
	if evicted.isTrue() {
		d.Message = fmt.Sprintf("%s. Kueue evicted it at %s%s", strings.TrimSuffix(d.Message, "."), timestamp(evicted.Since.Time), detail(evicted.Reason, evicted.Message))
	}
	return d
}

func (q *queued) eviction(deactivated bool) Diagnosis {
	evicted := q.condition("Evicted")
	d := Diagnosis{
		Problem: KueueEvicted, Summary: "Kueue has evicted it", Message: joinReason(evicted.Reason, evicted.Message),
		Since: latest(q.Metadata.Created.Time, evicted.Since.Time), Advice: "It goes back into its queue, and starts again when Kueue admits it.", state: Suspended,
	}
	switch {
	case evicted.Reason == "PodsReadyTimeout" || strings.Contains(evicted.Message, "re-queuing retries"):
		d.Problem, d.Summary = KueuePodsNotReady, "Kueue has evicted it, since its pods were not ready in time"
		d.Advice = "Explain it again while it is admitted, to see what holds its pods up."
	case strings.Contains(strings.ToLower(evicted.Message), "admission check"):
		d.Problem, d.Summary = KueueCheck, "Kueue has evicted it, since an admission check did not pass"
		// The message names a check that was rejected, but not one that asks for another try.
		if d.Message = evicted.Message; !deactivated {
			d.Message = joinReason(evicted.Message, q.openChecks())
		}
	case strings.HasSuffix(evicted.Reason, "QueueStopped"):
		d.Advice = "It starts again after the queue's administrators have lifted its stopPolicy."
	}
	if at := q.Status.RequeueState.RequeueAt; !at.IsZero() {
		d.Advice += fmt.Sprintf(" Kueue queues it again at %s.", timestamp(at.Time))
	}
	if deactivated {
		d.Summary = strings.Replace(d.Summary, "evicted", "deactivated", 1)
		d.Advice = fmt.Sprintf("Kueue does not try again until spec.active of Workload %s is set to true.", q.Metadata.Name)
	}
	return d
}

func (q *queued) openChecks() string {
	var open []string
	for _, check := range q.Status.AdmissionChecks {
		if check.State != "Ready" {
			open = append(open, fmt.Sprintf("%s is %s%s", check.Name, check.State, detail("", check.Message)))
		}
	}
	return strings.Join(open, "; ")
}
