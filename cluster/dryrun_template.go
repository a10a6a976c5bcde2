package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/known"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// trial is the dry runs of one template.
type trial struct {
	*workload.Workload
	job *batchv1.Job
	// stored is true if the workload is in the cluster, and makesPods if its Job creates pods there.
	stored, makesPods bool
	// ranges are the LimitRanges, if some of them are only among the files.
	ranges []*corev1.LimitRange
}

// trialResult is the last answer of a trial.
type trialResult struct {
	answer
	step  validation.Step
	doubt string
	// missing are the objects that the pod names, and was sent without.
	missing []workload.Target
	// unmutated is true if the pod was made from a Job that no mutating webhook has seen.
	unmutated bool
}

// run shares a result among equal templates. A refusal is not shared, since it may be about a name.
func (d *DryRunner) run(ctx context.Context, t trial) trialResult {
	own := false
	result, _ := d.results.get(t.fingerprint(), func() (trialResult, error) {
		own = true
		return d.tryJob(ctx, t), nil
	})
	if result.refused() && !own {
		return d.tryJob(ctx, t)
	}
	return result
}

// fingerprint leaves out all that follows from the workload's name.
func (t trial) fingerprint() [sha256.Size]byte {
	job := t.newJob()
	job.Name, job.GenerateName = "", ""
	if pod := &job.Spec.Template.Spec; pod.Subdomain == t.Meta.Name {
		pod.Subdomain = ""
	}
	for _, keys := range []map[string]string{job.Labels, job.Annotations, job.Spec.Template.Labels, job.Spec.Template.Annotations} {
		maps.DeleteFunc(keys, func(key, _ string) bool {
			return strings.HasPrefix(key, "jobset.sigs.k8s.io/") ||
				slices.Contains(fault.JobLabels, key) || key == corev1.LastAppliedConfigAnnotation
		})
	}
	encoded, err := json.Marshal([]any{t.Kind, t.Meta.OwnerReferences != nil, t.stored, t.makesPods, t.ranges, job})
	utilruntime.Must(err)
	return sha256.Sum256(encoded)
}

func (d *DryRunner) tryJob(ctx context.Context, t trial) trialResult {
	if t.stored && t.Kind == workload.Job {
		return d.tryPod(ctx, t, t.job)
	}
	job := t.newJob()
	request := attempt{jobType.Resource, job, metav1.GetControllerOf(t.Meta)}
	if t.Kind != workload.Job {
		request.owner = ownerOf(t.Kind, t.Meta)
	}
	a, asOwned := d.send(ctx, request)
	// Only the answer for a free name has the Job as the mutating webhooks leave it.
	if a.cause == nameTaken {
		job.Name = otherName(job.Name)
		a.object = d.sendPastJobgate(ctx, request).object
	}

	if a.refused() {
		result := trialResult{answer: a, step: validation.JobCreation}
		if request.owner != nil {
			result.doubt = d.doubtAboutSender(ctx, a, asOwned)
		}
		switch {
		case t.Kind == workload.CronJob || t.Kind == workload.JobSet && !t.stored || !d.exists(ctx, t.job):
			return result
		case !t.stored:
			result.doubt = "a Job of this name exists, and the rule applies only if it is created again"
			return result
		}
	}
	mutated := &batchv1.Job{}
	if a.object == nil || json.Unmarshal(a.object, mutated) != nil {
		result := d.tryPod(ctx, t, t.job)
		result.unmutated = true
		return result
	}
	mutated.Name = t.job.Name
	return d.tryPod(ctx, t, mutated)
}

// newJob returns the Job without what a cluster has added to one that was exported.
func (t trial) newJob() *batchv1.Job {
	job := t.job.DeepCopy()
	job.TypeMeta = metav1.TypeMeta{APIVersion: batchv1.SchemeGroupVersion.String(), Kind: string(workload.Job)}
	job.ObjectMeta = metav1.ObjectMeta{
		Namespace: job.Namespace, Name: job.Name, GenerateName: job.GenerateName, Labels: job.Labels, Annotations: job.Annotations, Finalizers: job.Finalizers,
	}
	if t.Kind == workload.Job && !ptr.Deref(job.Spec.ManualSelector, false) && job.Spec.Selector != nil {
		job.Spec.Selector = nil
		for _, key := range fault.JobLabels {
			delete(job.Spec.Template.Labels, key)
		}
	}
	return job
}

func ownerOf(kind workload.Kind, meta *metav1.ObjectMeta) *metav1.OwnerReference {
	apiVersion, _ := kind.GroupVersionKind().ToAPIVersionAndKind()
	return &metav1.OwnerReference{APIVersion: apiVersion, Kind: string(kind), Name: meta.Name, UID: cmp.Or(meta.UID, fault.StandInUID)}
}

// otherName keeps the length, which may be at its limit.
func otherName(name string) string {
	if strings.HasSuffix(name, "z") {
		return name[:len(name)-1] + "q"
	}
	return name[:len(name)-1] + "z"
}

func (d *DryRunner) exists(ctx context.Context, job *batchv1.Job) bool {
	_, err := d.snapshot.live.Client.Get(ctx, jobType.Resource, job.Namespace, job.Name)
	return err == nil
}

// tryPod leaves out an account or a class that does not exist, whose refusal would hide that of a policy.
func (d *DryRunner) tryPod(ctx context.Context, t trial, job *batchv1.Job) (result trialResult) {
	if !t.makesPods {
		return result
	}
	pod := d.api.WithLimitDefaults(d.api.FirstPod(job), t.ranges)
	pod.TypeMeta, result.step = metav1.TypeMeta{APIVersion: corev1.SchemeGroupVersion.String(), Kind: "Pod"}, validation.PodCreation
	for {
		a, asOwned := d.send(ctx, attempt{podType.Resource, pod, ownerOf(workload.Job, &job.ObjectMeta)})
		if a.cause == missingTarget {
			if name := leaveOut(&pod.Spec, a.missing); name != "" {
				result.missing = append(result.missing, workload.Target{Kind: a.missing, Name: name})
				continue
			}
			d.noteUntried(podType.Resource, pod.Namespace, "a dry run needs the default ServiceAccount to exist")
			return result
		}
		if a.refused() {
			doubt, caused := d.doubtAboutStandIns(ctx, a, result.missing)
			if caused {
				d.noteUntried(podType.Resource, pod.Namespace, "a dry run needs the pod's "+string(result.missing[0].Kind)+" to exist")
				return result
			}
			if doubt == "" && cmp.Or(t.Meta.Labels[known.KueueQueueName], job.Labels[known.KueueQueueName]) != "" {
				doubt = d.doubtAboutQueue(ctx, a)
			}
			result.doubt = cmp.Or(doubt, d.doubtAboutSender(ctx, a, asOwned))
		}
		result.answer, result.object = a, nil
		return result
	}
}

// leaveOut returns the name that the pod had for an object of the kind, or "" if it named none.
func leaveOut(pod *corev1.PodSpec, kind workload.Kind) (name string) {
	switch {
	case kind == workload.PriorityClass:
		name, pod.PriorityClassName, pod.Priority, pod.PreemptionPolicy = pod.PriorityClassName, "", nil, nil
	case kind == workload.RuntimeClass:
		name, pod.RuntimeClassName, pod.Overhead = ptr.Deref(pod.RuntimeClassName, ""), nil, nil
	case pod.ServiceAccountName != "default":
		name, pod.ServiceAccountName, pod.DeprecatedServiceAccount = pod.ServiceAccountName, "", ""
	}
	return name
}
