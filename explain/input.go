package explain

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"reflect"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/workload"
)

// TrainJob is Kubeflow Trainer's kind, which is explained through its JobSet.
const TrainJob workload.Kind = "TrainJob"

// The API groups of the projects whose objects are read without their Go types.
const (
	TrainerGroup = "trainer.kubeflow.org"
	KueueGroup   = "kueue.x-k8s.io"
)

const (
	podKind   = "Pod"
	claimKind = string(workload.PersistentVolumeClaim)
)

// Input collects the objects of all files, since a Job and its pods may be in different ones.
// It keeps only the fields that an explanation reads.
type Input struct {
	objects []*object
	pods    []*pod
	events  map[reference][]*event
	claims  map[reference]*claim
	// queued holds Kueue's Workloads by the uid of their owner.
	queued map[types.UID]*queued
}

// NewInput returns an empty Input.
func NewInput() *Input {
	return &Input{events: map[reference][]*event{}, claims: map[reference]*claim{}, queued: map[types.UID]*queued{}}
}

// Source is an expanded workload, as it would run.
type Source struct {
	*workload.Workload
	// File is empty for an object that was read from a cluster.
	File string
	// Repaired and Denied hold the ids of the repairs that it has had, and of the checks that deny it.
	Repaired, Denied []string
}

// object is a Job, CronJob, JobSet or TrainJob.
type object struct {
	Source
	// model is nil for a TrainJob. It is of no use if modelErr is set, which only a stored JobSet's can be.
	model     *failure.Model
	modelErr  error
	suspended bool
	// manager is the controller that managedBy names, unless that is the usual one.
	manager string

	// hasStatus is false for an empty status, which generated manifests often have.
	hasStatus      bool
	jobStatus      batchv1.JobStatus
	cronJobStatus  batchv1.CronJobStatus
	jobSetStatus   jobset.JobSetStatus
	trainJobStatus trainJobStatus

	// children and pods are those in the input that it controls, by name. A JobSet has the pods of its Jobs that are not in the input.
	children []*object
	pods     []*pod
	parent   *object

	// refusals caches the checks' findings, which all Jobs of a JobSet ask for.
	refusals *[]Refusal
}

// stored reports whether the object is a cluster's. The result of a dry run has a uid, but no resourceVersion.
func (o *object) stored() bool {
	return o.hasStatus || o.Meta.UID != "" && o.Meta.ResourceVersion != ""
}

// unanswered returns the limit, if any, by which the model's answers so far may be wrong.
func (o *object) unanswered() error {
	if o.modelErr != nil {
		return o.modelErr
	}
	return o.model.Unanswered()
}

// AddWorkload fails for a status that cannot be read, or policies past the model's limits.
func (in *Input) AddWorkload(source Source) (err error) {
	o := &object{Source: source, suspended: source.Suspended()}
	switch o.Kind {
	case workload.Job:
		o.manager = o.Templates[0].ForeignManager()
		o.hasStatus, err = readStatus(o.Raw, &o.jobStatus)
	case workload.CronJob:
		o.hasStatus, err = readStatus(o.Raw, &o.cronJobStatus)
	case workload.JobSet:
		o.manager = foreign(o.JobSet.Spec.ManagedBy, jobset.JobSetControllerName)
		o.hasStatus, err = readStatus(o.Raw, &o.jobSetStatus)
	}
	if err != nil {
		return err
	}
	// Why a JobSet is stuck does not depend on its failure policy.
	if o.model, o.modelErr = failure.New(o.Workload); o.modelErr != nil && (o.Kind != workload.JobSet || !o.stored()) {
		return o.modelErr
	}
	o.shed()
	in.objects = append(in.objects, o)
	return nil
}

// shed frees the largest parts that nothing reads any more, since a dump may hold thousands of Jobs.
func (o *object) shed() {
	o.Raw = nil
	if o.Kind != workload.Job {
		return
	}
	for _, job := range []*batchv1.Job{o.Job, o.Templates[0].Job} {
		clear(job.Annotations)
		for _, containers := range [][]corev1.Container{job.Spec.Template.Spec.InitContainers, job.Spec.Template.Spec.Containers} {
			for i := range containers {
				containers[i].Command, containers[i].Args, containers[i].Env = nil, nil, nil
			}
		}
	}
}

// Add takes a TrainJob, pod, event, claim or Kueue Workload as JSON, and passes over any other kind.
func (in *Input) Add(file string, kind schema.GroupKind, raw []byte) error {
	switch kind {
	case schema.GroupKind{Kind: podKind}:
		return in.addPod(file, raw)
	case schema.GroupKind{Kind: "Event"}, schema.GroupKind{Group: eventsv1.GroupName, Kind: "Event"}:
		return in.addEvent(raw)
	case schema.GroupKind{Kind: claimKind}:
		return in.addClaim(raw)
	case schema.GroupKind{Group: KueueGroup, Kind: "Workload"}:
		return in.addQueued(raw)
	case schema.GroupKind{Group: TrainerGroup, Kind: string(TrainJob)}:
		return in.addTrainJob(file, raw)
	default:
		return nil
	}
}

func foreign(managedBy *string, usual string) string {
	if managedBy == nil || *managedBy == usual {
		return ""
	}
	return *managedBy
}

// decode names the field that holds a value of the wrong type.
func decode(raw []byte, into any) error {
	return workload.AsFieldError(reflect.TypeOf(into), raw, json.Unmarshal(raw, into, apijson.Options))
}

func readStatus[Status any](raw []byte, into *Status) (present bool, err error) {
	var document struct {
		Status Status `json:"status"`
	}
	err = decode(raw, &document)
	*into = document.Status
	return !reflect.ValueOf(*into).IsZero(), err
}

// metadata is the part of an object's metadata that tells which object it is.
type metadata struct {
	Name      string                  `json:"name"`
	Namespace string                  `json:"namespace"`
	UID       types.UID               `json:"uid"`
	Created   metav1.Time             `json:"creationTimestamp"`
	Owners    []metav1.OwnerReference `json:"ownerReferences"`
}

func (m *metadata) namespace() string {
	return cmp.Or(m.Namespace, corev1.NamespaceDefault)
}

func (o *object) metadata() *metadata {
	return &metadata{o.Meta.Name, o.Meta.Namespace, o.Meta.UID, o.Meta.CreationTimestamp, o.Meta.OwnerReferences}
}

// controller returns the owner that controls the object, or the zero value.
func (m *metadata) controller() metav1.OwnerReference {
	if owner := metav1.GetControllerOfNoCopy(&metav1.ObjectMeta{OwnerReferences: m.Owners}); owner != nil {
		return *owner
	}
	return metav1.OwnerReference{}
}

// reference names an object.
type reference struct {
	kind, namespace, name string
}

// kubectl returns a command that reads the object.
func (r reference) kubectl(verb string) string {
	return fmt.Sprintf("kubectl %s -n %s %s", verb, r.namespace, typeAndName(r.kind, r.name))
}

func (o *object) reference() reference {
	return reference{string(o.Kind), o.Meta.Namespace, o.Meta.Name}
}
