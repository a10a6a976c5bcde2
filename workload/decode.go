package workload

import (
	"encoding/json/v2"
	"errors"
	"reflect"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/internal/apijson"
)

var strictOptions = json.JoinOptions(apijson.Options, json.RejectUnknownMembers(true))

// document is an object with any spec. No check reads a status or managedFields.
type document[Spec any] struct {
	metav1.TypeMeta
	Metadata apijson.Metadata `json:"metadata"`
	Spec     Spec             `json:"spec"`
	Status   apijson.Skipped  `json:"status"`
}

var documentTypes = map[Kind]reflect.Type{
	Job: reflect.TypeFor[document[batchv1.JobSpec]](), CronJob: reflect.TypeFor[document[batchv1.CronJobSpec]](), JobSet: reflect.TypeFor[document[jobset.JobSetSpec]](),
}

// jobSetSpec tells absent numbers from zeros, which JobSet's own types cannot.
type jobSetSpec struct {
	jobset.JobSetSpec
	// These are pointers since a growing list of such large structs is mostly waste.
	ReplicatedJobs []*struct {
		jobset.ReplicatedJob
		Replicas *int32 `json:"replicas"`
	} `json:"replicatedJobs"`
	FailurePolicy *struct {
		jobset.FailurePolicy
		MaxRestarts *int32 `json:"maxRestarts"`
	} `json:"failurePolicy"`
}

// Decode reads an object of the given kind. namespace applies if the object names none. A value
// that does not fit its field gives a *FieldError.
func Decode(kind Kind, raw []byte, namespace string) (*Workload, error) {
	if err := CheckSize(raw); err != nil {
		return nil, err
	}
	w, err := decode(kind, raw, strictOptions)
	if errors.Is(err, json.ErrUnknownName) {
		if w, err = decode(kind, raw, apijson.Options); err == nil {
			w.UnknownFields = unknownFields(kind, raw)
		}
	}
	if err != nil {
		return nil, AsFieldError(documentTypes[kind], raw, err)
	}
	completeMeta(w.Meta, namespace)
	return w, nil
}

func decode(kind Kind, raw []byte, options json.Options) (*Workload, error) {
	w := &Workload{Kind: kind, Raw: raw}
	var err error
	switch kind {
	case Job:
		var doc document[batchv1.JobSpec]
		err = json.Unmarshal(raw, &doc, options)
		w.Job = &batchv1.Job{ObjectMeta: doc.Metadata.ObjectMeta, Spec: doc.Spec}
		w.Meta = &w.Job.ObjectMeta
	case CronJob:
		var doc document[batchv1.CronJobSpec]
		err = json.Unmarshal(raw, &doc, options)
		w.CronJob = &batchv1.CronJob{ObjectMeta: doc.Metadata.ObjectMeta, Spec: doc.Spec}
		w.Meta = &w.CronJob.ObjectMeta
	case JobSet:
		var doc document[jobSetSpec]
		err = json.Unmarshal(raw, &doc, options)
		w.JobSet = &jobset.JobSet{ObjectMeta: doc.Metadata.ObjectMeta, Spec: doc.Spec.withSchemaDefaults()}
		w.Defaulted = DefaultJobSet(&w.JobSet.Spec)
		w.Meta = &w.JobSet.ObjectMeta
		w.MaxRestartsSet = doc.Spec.FailurePolicy != nil && doc.Spec.FailurePolicy.MaxRestarts != nil
	}
	return w, err
}

// withSchemaDefaults applies the defaults of the CRD.
func (s *jobSetSpec) withSchemaDefaults() jobset.JobSetSpec {
	spec := s.JobSetSpec
	spec.ReplicatedJobs = make([]jobset.ReplicatedJob, len(s.ReplicatedJobs))
	for i, entry := range s.ReplicatedJobs {
		spec.ReplicatedJobs[i].Replicas = 1
		if entry != nil {
			spec.ReplicatedJobs[i] = entry.ReplicatedJob
			spec.ReplicatedJobs[i].Replicas = ptr.Deref(entry.Replicas, 1)
		}
	}
	if s.FailurePolicy != nil {
		spec.FailurePolicy = &s.FailurePolicy.FailurePolicy
		spec.FailurePolicy.MaxRestarts = ptr.Deref(s.FailurePolicy.MaxRestarts, 0)
	}
	return spec
}
