// Package webhook serves the engine over HTTPS: an AdmissionReview in, a patch or a verdict out.
package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/jobgate/jobgate/internal/engine"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// Judge is the engine, as the webhook uses it.
type Judge interface {
	Repair(engine.Request) engine.Repairs
	Validate(engine.Request) engine.Verdict
}

// Handlers returns the admission endpoints by path. Modes are paths because a webhook's URL may have no query.
func Handlers(judge Judge, log *slog.Logger) map[string]http.Handler {
	handlers := map[string]http.Handler{}
	add := func(path string, answer func(engine.Request, *request) *admissionv1.AdmissionResponse) {
		handlers[path] = &handler{path: path, answer: answer, log: log}
	}
	add("/mutate", func(r engine.Request, _ *request) *admissionv1.AdmissionResponse {
		return patchResponse(judge.Repair(r))
	})
	for path, mode := range map[string]engine.Mode{"/validate": engine.Enforce, "/validate/warn": engine.Warn, "/validate/strict": engine.Strict} {
		add(path, func(r engine.Request, req *request) *admissionv1.AdmissionResponse {
			r.Mode = mode
			return verdictResponse(judge.Validate(r), req)
		})
	}
	return handlers
}

type handler struct {
	path   string
	answer func(engine.Request, *request) *admissionv1.AdmissionResponse
	log    *slog.Logger
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	req, bad := readRequest(w, r)
	if bad != nil {
		http.Error(w, text.Printable(bad.cause), bad.status)
		return
	}
	response := h.admit(req)
	response.UID = req.UID
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(admissionv1.AdmissionReview{TypeMeta: reviewType, Response: response}); err != nil {
		h.log.Warn("the response was not delivered", "path", h.path, "error", err)
	}
}

func (h *handler) admit(req *request) (response *admissionv1.AdmissionResponse) {
	kind, judged := workload.KindOf(schema.GroupVersionKind(req.Kind))
	switch {
	case req.SubResource != "" || req.Operation != admissionv1.Create && req.Operation != admissionv1.Update:
		return &admissionv1.AdmissionResponse{Allowed: true}
	case !judged:
		return admitWith("jobgate checks only Job and CronJob in batch/v1 and JobSet in jobset.x-k8s.io/v1alpha2, not " +
			text.Quote(req.Kind.Kind) + " in " + text.Quote(schema.GroupVersionKind(req.Kind).GroupVersion().String()))
	}

	// failurePolicy: Ignore covers a webhook that is down, not one that answers with an error.
	defer func() {
		if cause := recover(); cause != nil {
			h.logAbout(req, slog.LevelError, "admitted unchecked after a panic", "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
			admissions.WithLabelValues(h.path, string(kind), "panicked").Inc()
			response = admitWith("jobgate failed on this object and admitted it unchecked. Its log has the details, under request " + text.Quote(req.UID))
		}
	}()
	object := engine.Request{Kind: kind, Namespace: req.Namespace, Object: req.Object}
	if req.Operation == admissionv1.Update {
		object.Stored = req.OldObject
	}
	response = h.answer(object, req)
	admissions.WithLabelValues(h.path, string(kind), outcome(response)).Inc()
	if !response.Allowed {
		h.logAbout(req, slog.LevelInfo, "denied", "findings", response.AuditAnnotations[auditDenied])
	}
	return response
}

func (h *handler) logAbout(req *request, level slog.Level, message string, args ...any) {
	const maxName = 253
	h.log.With("path", h.path, "request", text.Clip(string(req.UID), maxName), "kind", req.Kind.Kind,
		"namespace", text.Clip(req.Namespace, maxName), "name", text.Clip(req.Name, maxName)).Log(context.Background(), level, message, args...)
}

func admitWith(warning string) *admissionv1.AdmissionResponse {
	return &admissionv1.AdmissionResponse{Allowed: true, Warnings: []string{warning}}
}
