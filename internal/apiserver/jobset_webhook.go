package apiserver

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"net/http"
	"strings"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	jobsetwebhooks "sigs.k8s.io/jobset/pkg/webhooks"
)

// jobSetHandlers collects JobSet's own admission handlers, in the role of a webhook server.
type jobSetHandlers struct {
	webhook.Server
	byPath map[string]http.Handler
}

func (h *jobSetHandlers) Register(path string, handler http.Handler) { h.byPath[path] = handler }
func (h *jobSetHandlers) WebhookMux() *http.ServeMux                 { return nil }

// offlineManager is as much of a manager as JobSet needs to hand over its handlers, which it does not export.
type offlineManager struct {
	manager.Manager
	scheme   *runtime.Scheme
	handlers *jobSetHandlers
}

func (m offlineManager) GetScheme() *runtime.Scheme       { return m.scheme }
func (m offlineManager) GetWebhookServer() webhook.Server { return m.handlers }
func (m offlineManager) GetClient() client.Client         { return emptyCluster{} }
func (m offlineManager) GetConfig() *rest.Config          { return &rest.Config{} }

// emptyCluster answers the webhook's one question: whether a claim exists already.
type emptyCluster struct{ client.Client }

func (emptyCluster) Get(_ context.Context, key client.ObjectKey, _ client.Object, _ ...client.GetOption) error {
	return apierrors.NewNotFound(corev1.Resource("persistentvolumeclaims"), key.Name)
}

var jobSetWebhook = sync.OnceValue(func() *jobSetHandlers {
	m := offlineManager{scheme: runtime.NewScheme(), handlers: &jobSetHandlers{byPath: map[string]http.Handler{}}}
	utilruntime.Must(jobset.AddToScheme(m.scheme))
	utilruntime.Must(corev1.AddToScheme(m.scheme))
	utilruntime.Must(jobsetwebhooks.Setup(m))
	return m.handlers
})

// mutate applies JobSet's defaults to object.
func (h *jobSetHandlers) mutate(object *unstructured.Unstructured) []Fault {
	raw, response := h.call("/mutate-jobset-x-k8s-io-v1alpha2-jobset", object)
	if len(response.Patches) > 0 {
		encoded, err := json.Marshal(response.Patches)
		utilruntime.Must(err)
		patch, err := jsonpatch.DecodePatch(encoded)
		utilruntime.Must(err)
		raw, err = patch.Apply(raw)
		utilruntime.Must(err)
		utilruntime.Must(object.UnmarshalJSON(raw))
	}
	return refusals(response)
}

func (h *jobSetHandlers) validate(object *unstructured.Unstructured) []Fault {
	_, response := h.call("/validate-jobset-x-k8s-io-v1alpha2-jobset", object)
	return refusals(response)
}

func (h *jobSetHandlers) call(path string, object *unstructured.Unstructured) ([]byte, admission.Response) {
	raw, err := object.MarshalJSON()
	utilruntime.Must(err)
	request := admissionv1.AdmissionRequest{Operation: admissionv1.Create, Object: runtime.RawExtension{Raw: raw}}
	return raw, h.byPath[path].(*admission.Webhook).Handle(context.Background(), admission.Request{AdmissionRequest: request})
}

func refusals(response admission.Response) []Fault {
	if response.Allowed {
		return nil
	}
	causes := []metav1.StatusCause{{Field: noField, Message: response.Result.Message}}
	if details := response.Result.Details; details != nil && len(details.Causes) > 0 {
		causes = details.Causes
	}
	faults := make([]Fault, len(causes))
	for i, cause := range causes {
		faults[i] = newFault(strings.Replace(cause.Field, noField, "spec", 1), parseCause(cause))
	}
	return faults
}

// parseCause takes apart `Invalid value: <JSON>: detail`, so that describe can word it like any other error.
func parseCause(cause metav1.StatusCause) *field.Error {
	rest, hasValue := strings.CutPrefix(cause.Message, field.ErrorTypeInvalid.String()+": ")
	err := &field.Error{Type: field.ErrorTypeInvalid, Detail: strings.TrimPrefix(rest, field.ErrorTypeInternal.String()+": ")}
	if decoder := jsontext.NewDecoder(strings.NewReader(rest)); hasValue && json.UnmarshalDecode(decoder, &err.BadValue) == nil {
		err.Detail = strings.TrimPrefix(rest[decoder.InputOffset():], ": ")
	}
	return err
}
