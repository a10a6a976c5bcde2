package workload

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	kjson "sigs.k8s.io/json"
)

// JSONOptions makes a decoder as lenient as the API server's.
var JSONOptions = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

var strictOptions = json.JoinOptions(JSONOptions, json.RejectUnknownMembers(true))

// MaxObjects bounds memory: three bytes of JSON can stand for a container, which takes kilobytes to validate.
const MaxObjects = 50_000

// document is an object with any spec. No check reads a status.
type document[Spec any] struct {
	metav1.TypeMeta
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     Spec              `json:"spec"`
	Status   skipped           `json:"status"`
}

// skipped is a JSON value that is passed over.
type skipped struct{}

// UnmarshalJSON implements json.Unmarshaler.
func (*skipped) UnmarshalJSON([]byte) error { return nil }

// jobSetSpec tells absent numbers from zeros, which JobSet's own types cannot.
type jobSetSpec struct {
	jobset.JobSetSpec
	ReplicatedJobs []struct {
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
	if bytes.Count(raw, []byte("{")) > MaxObjects {
		return nil, fmt.Errorf("it has more than %d JSON objects", MaxObjects)
	}
	w := &Workload{Kind: kind, Raw: raw}
	switch kind {
	case Job:
		doc, err := decode[batchv1.JobSpec](w)
		if err != nil {
			return nil, err
		}
		w.Job = &batchv1.Job{ObjectMeta: doc.Metadata, Spec: doc.Spec}
		w.Meta = &w.Job.ObjectMeta
	case CronJob:
		doc, err := decode[batchv1.CronJobSpec](w)
		if err != nil {
			return nil, err
		}
		w.CronJob = &batchv1.CronJob{ObjectMeta: doc.Metadata, Spec: doc.Spec}
		w.Meta = &w.CronJob.ObjectMeta
	case JobSet:
		doc, err := decode[jobSetSpec](w)
		if err != nil {
			return nil, err
		}
		w.JobSet = &jobset.JobSet{ObjectMeta: doc.Metadata, Spec: doc.Spec.withDefaults()}
		w.Meta = &w.JobSet.ObjectMeta
		w.MaxRestartsSet = doc.Spec.FailurePolicy != nil && doc.Spec.FailurePolicy.MaxRestarts != nil
	}
	completeMeta(w.Meta, namespace)
	return w, nil
}

func decode[Spec any](w *Workload) (*document[Spec], error) {
	doc := new(document[Spec])
	err := json.Unmarshal(w.Raw, doc, strictOptions)
	if errors.Is(err, json.ErrUnknownName) {
		doc = new(document[Spec])
		if err = json.Unmarshal(w.Raw, doc, JSONOptions); err == nil {
			w.UnknownFields, err = unknownFields[Spec](w.Raw)
		}
	}
	if err != nil {
		return nil, asFieldError(w.Raw, err)
	}
	return doc, nil
}

// MaxUnknownFields is where the list of unknown fields ends.
const MaxUnknownFields = 100

// unknownFields uses the API server's decoder, which is slower but goes on past the first one.
func unknownFields[Spec any](raw []byte) ([]string, error) {
	strictErrs, err := kjson.UnmarshalStrict(raw, new(document[Spec]), kjson.DisallowUnknownFields)
	var paths []string
	for _, strictErr := range strictErrs {
		if unknown, ok := errors.AsType[kjson.FieldError](strictErr); ok {
			paths = append(paths, unknown.FieldPath())
		}
	}
	return paths, err
}

func (s *jobSetSpec) withDefaults() jobset.JobSetSpec {
	spec := s.JobSetSpec
	spec.ReplicatedJobs = make([]jobset.ReplicatedJob, len(s.ReplicatedJobs))
	for i := range s.ReplicatedJobs {
		spec.ReplicatedJobs[i] = s.ReplicatedJobs[i].ReplicatedJob
		spec.ReplicatedJobs[i].Replicas = ptr.Deref(s.ReplicatedJobs[i].Replicas, 1)
	}
	if s.FailurePolicy != nil {
		spec.FailurePolicy = &s.FailurePolicy.FailurePolicy
		spec.FailurePolicy.MaxRestarts = ptr.Deref(s.FailurePolicy.MaxRestarts, 0)
	}
	if spec.SuccessPolicy == nil {
		spec.SuccessPolicy = &jobset.SuccessPolicy{Operator: jobset.OperatorAll}
	}
	if spec.Network == nil {
		spec.Network = &jobset.Network{}
	}
	if spec.Network.EnableDNSHostnames == nil {
		spec.Network.EnableDNSHostnames = new(true)
	}
	return spec
}
