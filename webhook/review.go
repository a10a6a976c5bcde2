package webhook

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/text"
)

var reviewType = metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"}

// request is the part of an AdmissionRequest that jobgate reads. The engine decodes the objects.
type request struct {
	UID         types.UID               `json:"uid"`
	Kind        metav1.GroupVersionKind `json:"kind"`
	SubResource string                  `json:"subResource"`
	Name        string                  `json:"name"`
	Namespace   string                  `json:"namespace"`
	Operation   admissionv1.Operation   `json:"operation"`
	DryRun      bool                    `json:"dryRun"`
	UserInfo    struct {
		Username string `json:"username"`
	} `json:"userInfo"`
	Object    jsontext.Value `json:"object"`
	OldObject jsontext.Value `json:"oldObject"`

	// path is where the review was posted.
	path string
}

func notAReview(format string, args ...any) *refusal {
	return &refusal{http.StatusBadRequest, "the body is not an AdmissionReview: " + fmt.Sprintf(format, args...)}
}

func parseRequest(body []byte) (*request, *refusal) {
	const hint = "; `jobgate review FILE` makes one from a manifest"
	var review struct {
		metav1.TypeMeta
		Request *request `json:"request"`
	}
	err := json.Unmarshal(body, &review, apijson.Options)
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && semantic.JSONPointer == "" {
		return nil, notAReview("it is not a JSON object" + hint)
	} else if ok {
		return nil, notAReview("the value at %s has the wrong type", text.Quote(semantic.JSONPointer))
	}
	switch {
	case len(body) == 0:
		return nil, notAReview("it is empty" + hint)
	case err != nil:
		return nil, notAReview("it is not valid JSON (%s)"+hint, text.Clip(strings.TrimPrefix(err.Error(), "jsontext: "), maxCause))
	case review.TypeMeta != reviewType:
		return nil, notAReview("it has apiVersion %s and kind %s, not %s and %s"+hint,
			text.Quote(review.APIVersion), text.Quote(review.Kind), reviewType.APIVersion, reviewType.Kind)
	case review.Request == nil:
		return nil, notAReview("it has no request")
	default:
		return review.Request, review.Request.check()
	}
}

const (
	maxCause = 300
	// maxName is the longest name that an object can have.
	maxName = 253
)

func (r *request) check() *refusal {
	switch {
	case len(r.UID) > maxName || len(r.Namespace) > maxName:
		return notAReview("request.uid and request.namespace may have at most %d bytes", maxName)
	case r.Operation == admissionv1.Delete || r.Operation == admissionv1.Connect:
		return nil
	case r.Operation != admissionv1.Create && r.Operation != admissionv1.Update:
		return notAReview("request.operation must be CREATE or UPDATE, not %s", text.Quote(r.Operation))
	case r.Kind.Kind == "":
		return notAReview("request.kind is missing")
	case r.Object.Kind() != '{':
		return notAReview("request.object must be a JSON object")
	case r.Operation == admissionv1.Update && r.OldObject.Kind() != '{':
		return notAReview("request.oldObject must be a JSON object in an UPDATE")
	default:
		return nil
	}
}
