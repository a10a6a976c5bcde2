package webhook

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

var reviewType = metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"}

// request is the part of an AdmissionRequest that jobgate reads.
type request struct {
	header
	UID         types.UID `json:"uid"`
	SubResource string    `json:"subResource"`
	Name        string    `json:"name"`
	Object      object    `json:"object"`
	OldObject   object    `json:"oldObject"`
}

// header is what says how to decode the objects. An API server writes it before them.
type header struct {
	Kind      metav1.GroupVersionKind `json:"kind"`
	Namespace string                  `json:"namespace"`
	Operation admissionv1.Operation   `json:"operation"`
}

func (h *header) kind() (workload.Kind, bool) {
	return workload.KindOf(schema.GroupVersionKind(h.Kind))
}

// reading is what an endpoint decodes an object into, in the same pass as the review around it.
type reading int

const (
	rawOnly reading = iota
	forRepair
	forValidation
)

// object is a JSON object inside the body. Decoding is most of a review's cost, so it is done on the way.
type object struct {
	// raw shares the body's memory, and is nil for anything but a JSON object.
	raw        []byte
	repairable *defaulting.Object
	workload   *workload.Workload

	body    []byte
	reading reading
	// current is the header as far as it has been read, and assumed what it said when the object came.
	current *header
	assumed header
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (o *object) UnmarshalJSONFrom(decoder *jsontext.Decoder) (err error) {
	isObject, start := decoder.PeekKind() == '{', decoder.InputOffset()
	o.raw, o.repairable, o.workload, o.assumed = nil, nil, nil, *o.current
	switch kind, judged := o.assumed.kind(); {
	case isObject && judged && o.reading == forRepair:
		o.repairable, err = defaulting.DecodeFrom(kind, decoder)
	// Most updates change nothing that is checked, and are never decoded.
	case isObject && judged && o.reading == forValidation && o.assumed.Operation == admissionv1.Create:
		o.workload, err = workload.DecodeFrom(kind, decoder, o.assumed.Namespace)
	default:
		_, err = decoder.ReadValue()
	}
	if isObject && err == nil {
		o.raw = bytes.TrimLeft(o.body[start:decoder.InputOffset()], ": \t\r\n")
	}
	return err
}

type review struct {
	metav1.TypeMeta
	Request request `json:"request"`
}

func decodeReview(body []byte, how reading) (*review, error) {
	r := &review{}
	for _, o := range []*object{&r.Request.Object, &r.Request.OldObject} {
		o.body, o.reading, o.current = body, how, &r.Request.header
	}
	if how == forValidation {
		r.Request.OldObject.reading = rawOnly
	}
	return r, json.Unmarshal(body, r, workload.JSONOptions)
}

func notAReview(format string, args ...any) *refusal {
	return &refusal{http.StatusBadRequest, "the body is not an AdmissionReview: " + fmt.Sprintf(format, args...)}
}

func parseRequest(body []byte, how reading) (*request, *refusal) {
	const hint = "; `jobgate review FILE` makes one from a manifest"
	r, err := decodeReview(body, how)
	misread := func(o *object) bool { return o.raw != nil && o.assumed != r.Request.header }
	if how != rawOnly && (err != nil || misread(&r.Request.Object) || misread(&r.Request.OldObject)) {
		// What is wrong or new inside an object is for the engine to say.
		return parseRequest(body, rawOnly)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return nil, notAReview("the value at %s has the wrong type", text.Quote(semantic.JSONPointer))
	}
	switch req := &r.Request; {
	case len(body) == 0:
		return nil, notAReview("it is empty" + hint)
	case err != nil:
		return nil, notAReview("it is not valid JSON (%s)"+hint, text.Clip(strings.TrimPrefix(err.Error(), "jsontext: "), maxCause))
	case r.TypeMeta != reviewType:
		return nil, notAReview("it has apiVersion %s and kind %s, not %s and %s"+hint,
			text.Quote(r.APIVersion), text.Quote(r.Kind), reviewType.APIVersion, reviewType.Kind)
	case req.header == header{} && req.UID == "":
		return nil, notAReview("it has no request")
	default:
		return req, req.check()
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
	case r.Object.raw == nil:
		return notAReview("request.object must be a JSON object")
	case r.Operation == admissionv1.Update && r.OldObject.raw == nil:
		return notAReview("request.oldObject must be a JSON object in an UPDATE")
	default:
		return nil
	}
}
