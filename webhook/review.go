package webhook

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

const (
	// MaxBodyBytes has room for an update's two objects of up to 3 MiB each.
	MaxBodyBytes = 8 << 20
	// bodyTimeout is the longest that an API server waits for a webhook.
	bodyTimeout = 30 * time.Second
	// maxPresized keeps a Content-Length alone from claiming memory.
	maxPresized = 256 << 10
)

var reviewType = metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"}

// request is the part of an AdmissionRequest that jobgate reads.
type request struct {
	UID         types.UID               `json:"uid"`
	Kind        metav1.GroupVersionKind `json:"kind"`
	SubResource string                  `json:"subResource"`
	Name        string                  `json:"name"`
	Namespace   string                  `json:"namespace"`
	Operation   admissionv1.Operation   `json:"operation"`
	Object      jsontext.Value          `json:"object"`
	OldObject   jsontext.Value          `json:"oldObject"`
}

// badRequest is a request that is not an AdmissionReview at all.
type badRequest struct {
	status int
	cause  string
}

func notAReview(format string, args ...any) *badRequest {
	return &badRequest{http.StatusBadRequest, "the body is not an AdmissionReview: " + fmt.Sprintf(format, args...)}
}

func readRequest(w http.ResponseWriter, r *http.Request) (*request, *badRequest) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return nil, &badRequest{http.StatusMethodNotAllowed, "the method must be POST, not " + text.Quote(r.Method)}
	}
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != "application/json" {
		return nil, &badRequest{http.StatusUnsupportedMediaType, "the Content-Type must be application/json, not " + text.Quote(r.Header.Get("Content-Type"))}
	}

	// Only a test's recorder has no deadlines.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout))
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), maxPresized)+bytes.MinRead))
	if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, MaxBodyBytes)); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return nil, &badRequest{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than the limit of %d MiB", MaxBodyBytes>>20)}
		}
		return nil, &badRequest{http.StatusBadRequest, "the body could not be read: " + err.Error()}
	}
	return parseRequest(body.Bytes())
}

func parseRequest(body []byte) (*request, *badRequest) {
	const hint = "; `jobgate review FILE` makes one from a manifest"
	var review struct {
		metav1.TypeMeta
		Request *request `json:"request"`
	}
	err := json.Unmarshal(body, &review, workload.JSONOptions)
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return nil, notAReview("the value at %s has the wrong type", text.Quote(semantic.JSONPointer))
	}
	switch req := review.Request; {
	case len(body) == 0:
		return nil, notAReview("it is empty" + hint)
	case err != nil:
		return nil, notAReview("it is not valid JSON (%s)"+hint, strings.TrimPrefix(err.Error(), "jsontext: "))
	case review.TypeMeta != reviewType:
		return nil, notAReview("it has apiVersion %s and kind %s, not %s and %s"+hint,
			text.Quote(review.APIVersion), text.Quote(review.Kind), reviewType.APIVersion, reviewType.Kind)
	case req == nil:
		return nil, notAReview("it has no request")
	default:
		return req, req.check()
	}
}

func (r *request) check() *badRequest {
	switch {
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
