package defaulting

import (
	"encoding/json/jsontext"
	"encoding/json/v2"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/workload"
)

// Object is the few fields of a raw object that repairs read. It is never written back, so what
// it leaves out cannot be lost.
type Object struct {
	Metadata struct {
		Annotations struct {
			// Ignore is the value of validation.IgnoreAnnotation.
			Ignore string `json:"jobgate.dev/ignore"`
		} `json:"annotations"`
		OwnerReferences []metav1.OwnerReference `json:"ownerReferences"`
		ManagedFields   apijson.Skipped         `json:"managedFields"`
	} `json:"metadata"`
	Spec *spec `json:"spec"`

	raw              []byte
	cachedAuthorship *authorship
}

// spec serves all three kinds, whose fields do not clash.
type spec struct {
	jobSpec
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished"`
	Suspend                 bool   `json:"suspend"`

	JobTemplate jobTemplate `json:"jobTemplate"`

	ReplicatedJobs []struct {
		Name     string      `json:"name"`
		Replicas *int32      `json:"replicas"`
		Template jobTemplate `json:"template"`
	} `json:"replicatedJobs"`
	SuccessPolicy       any `json:"successPolicy"`
	StartupPolicy       any `json:"startupPolicy"`
	FailurePolicy       any `json:"failurePolicy"`
	Network             any `json:"network"`
	Scheduling          any `json:"scheduling"`
	VolumeClaimPolicies any `json:"volumeClaimPolicies"`
}

type jobTemplate struct {
	Spec *jobSpec `json:"spec"`
}

type jobSpec struct {
	Parallelism          *int32                        `json:"parallelism"`
	Completions          *int32                        `json:"completions"`
	CompletionMode       *batchv1.CompletionMode       `json:"completionMode"`
	PodReplacementPolicy *batchv1.PodReplacementPolicy `json:"podReplacementPolicy"`
	PodFailurePolicy     nullable                      `json:"podFailurePolicy"`
	Template             struct {
		Metadata *podMetadata `json:"metadata"`
		Spec     *podSpec     `json:"spec"`
	} `json:"template"`
}

type podMetadata struct {
	Labels      jsontext.Value `json:"labels"`
	Annotations jsontext.Value `json:"annotations"`
}

type podSpec struct {
	RestartPolicy   corev1.RestartPolicy `json:"restartPolicy"`
	NodeSelector    jsontext.Value       `json:"nodeSelector"`
	Tolerations     jsontext.Value       `json:"tolerations"`
	SchedulingGates jsontext.Value       `json:"schedulingGates"`
	Volumes         []volume             `json:"volumes"`
	Containers      apijson.Skipped      `json:"containers"`
	InitContainers  apijson.Skipped      `json:"initContainers"`
}

type volume struct {
	Ephemeral any `json:"ephemeral"`
	Projected any `json:"projected"`
}

// nullable tells a null from an absent field.
type nullable struct {
	present bool
	value   any
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (n *nullable) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*n = nullable{present: true}
	return json.UnmarshalDecode(decoder, &n.value)
}

// Decode reads an object of any kind.
func Decode(raw []byte) (*Object, error) {
	if err := workload.CheckSize(raw); err != nil {
		return nil, err
	}
	object := &Object{raw: raw}
	return object, json.Unmarshal(raw, object, apijson.Options)
}

// pod and podMetadata are empty where the template has none.
func (s *jobSpec) pod() podSpec {
	return ptr.Deref(s.Template.Spec, podSpec{})
}

func (s *jobSpec) podMetadata() podMetadata {
	return ptr.Deref(s.Template.Metadata, podMetadata{})
}

func (s *jobSpec) indexed(kind workload.Kind) bool {
	mode := batchv1.NonIndexedCompletion
	if kind == workload.JobSet {
		mode = workload.JobSetCompletionMode
	}
	return ptr.Deref(s.CompletionMode, mode) == batchv1.IndexedCompletion
}

// member and element step into decoded JSON, and give nil where there is nothing.
func member(node any, key string) any {
	object, _ := node.(map[string]any)
	return object[key]
}

func element(node any, i int) any {
	if list := elements(node); i < len(list) {
		return list[i]
	}
	return nil
}

func elements(node any) []any {
	list, _ := node.([]any)
	return list
}
