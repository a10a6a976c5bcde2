// Package webhook serves the engine over HTTPS: an AdmissionReview in, a patch or a verdict out.
package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// Judge is the engine, as the webhook uses it.
type Judge interface {
	Repair(engine.Request) engine.Repairs
	Validate(context.Context, engine.Request) engine.Verdict
	Check(context.Context, engine.Request) (engine.Repairs, engine.Verdict)
}

const mutatePath, auditPath = "/mutate", "/audit"

// modes are paths, because a webhook's URL may have no query.
var modes = map[string]engine.Mode{auditPath: engine.Audit, "/validate": engine.Enforce, "/validate/warn": engine.Warn, "/validate/strict": engine.Strict}

// Handler serves the admission paths.
func Handler(judge Judge, log *slog.Logger) http.Handler {
	return &handler{judge: judge, capacity: newCapacity(), namespaces: &namespaceLabels{seen: map[string]bool{}}, log: log}
}

type handler struct {
	judge      Judge
	capacity   *capacity
	namespaces *namespaceLabels
	log        *slog.Logger
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	// Before a review has been read there is no uid to admit it under.
	defer func() {
		if cause := recover(); cause != nil {
			h.log.Error("a review could not be answered", append([]any{"path", r.URL.Path}, notePanic(cause)...)...)
			failed.send(w)
		}
	}()
	// The server's own deadline counts from the first byte of the headers. It stands if this one cannot be set.
	_ = http.NewResponseController(w).SetReadDeadline(start.Add(readTimeout))
	response, refused := h.review(r)
	if refused != nil {
		refused.send(w)
		return
	}
	w.Header().Set("Content-Type", asJSON)
	// This fails only if the client is gone.
	_ = json.NewEncoder(w).Encode(&admissionv1.AdmissionReview{TypeMeta: reviewType, Response: response})
	durations.WithLabelValues(r.URL.Path).Observe(time.Since(start).Seconds())
}

func (h *handler) review(r *http.Request) (*admissionv1.AdmissionResponse, *refusal) {
	if _, known := modes[r.URL.Path]; !known && r.URL.Path != mutatePath {
		return nil, unknownPath
	}
	if refused := checkHeaders(r); refused != nil {
		return nil, refused
	}
	body := buffers.Get().(*bytes.Buffer)
	defer recycle(body)
	freeBody, refused := readBody(r, h.capacity, body)
	if refused != nil {
		return nil, refused
	}
	defer freeBody()

	ctx, cancel := context.WithTimeout(r.Context(), maxWork)
	defer cancel()
	freeWork, entered := h.capacity.forWork(ctx, workload.Values(body.Bytes()))
	if !entered {
		return nil, tooBusy
	}
	defer freeWork()
	req, refused := parseRequest(body.Bytes())
	if refused != nil {
		return nil, refused
	}
	req.path = r.URL.Path
	a, judged := h.admit(ctx, req)
	// The checks have then stopped early, and a client that still reads must not take that for a pass.
	if r.Context().Err() != nil {
		return nil, abandoned
	}
	if judged {
		h.record(req, a)
	}
	a.UID = req.UID
	return a.AdmissionResponse, nil
}

// admit judges a create or an update of a workload, and admits anything else.
func (h *handler) admit(ctx context.Context, req *request) (a answer, judged bool) {
	kind, known := workload.KindOf(schema.GroupVersionKind(req.Kind))
	switch {
	case req.SubResource != "" || req.Operation != admissionv1.Create && req.Operation != admissionv1.Update:
		return admitted(), false
	case !known:
		return admitted("jobgate checks only Job and CronJob in batch/v1 and JobSet in jobset.x-k8s.io/v1alpha2, not " +
			text.Quote(req.Kind.Kind) + " in " + text.Quote(schema.GroupVersionKind(req.Kind).GroupVersion().String())), false
	}

	// failurePolicy: Ignore covers a webhook that is down, not one that answers with an error.
	defer func() {
		if cause := recover(); cause != nil {
			h.logAbout(req, slog.LevelError, "admitted unchecked after a panic", notePanic(cause)...)
			a, judged = admitted(), true
			if a.panicked = true; req.path != auditPath {
				a.Warnings = []string{"jobgate failed on this object and admitted it unchecked. Its log has the details, under request " + text.Quote(req.UID)}
			}
		}
	}()
	object := engine.Request{Kind: kind, Namespace: req.Namespace, Object: req.Object, Mode: modes[req.path], Source: validation.FromClient}
	// An API server always names the user, and jobgate review does not.
	if req.UserInfo.Username != "" {
		object.Source = validation.FromAPIServer
	}
	if req.Operation == admissionv1.Update {
		object.Stored = req.OldObject
	}
	switch req.path {
	case mutatePath:
		return patchAnswer(h.judge.Repair(object)), true
	case auditPath:
		return auditAnswer(h.judge.Check(ctx, object)), true
	default:
		return verdictAnswer(h.judge.Validate(ctx, object), req), true
	}
}

// notePanic counts a recovered panic, and returns what to log of it.
func notePanic(cause any) []any {
	panics.Inc()
	return []any{"panic", text.Clip(fmt.Sprint(cause), maxCause), "stack", string(debug.Stack())}
}
