package webhook

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"fmt"
	"log/slog"
	"strings"

	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/text"
)

// outcome is what became of a finding or a repair. It labels the metrics, and is the key of an audit
// annotation, which the API server prefixes with the webhook's name.
type outcome string

const (
	denied   outcome = "denied"
	spared   outcome = "spared"
	warned   outcome = "warned"
	exempted outcome = "exempted"
	repaired outcome = "repaired"
	// unrepaired is for a repair that audit mode did not make.
	unrepaired outcome = "unrepaired"
)

// notesAnnotation holds, in audit mode, the warnings that are no findings, such as what was not checked.
const notesAnnotation = "notes"

// record writes an answer to the audit annotations, the metrics and the log.
func (h *handler) record(req *request, a answer) {
	for outcome, remarks := range a.remarks {
		if len(remarks) > 0 {
			a.AuditAnnotations[string(outcome)] = listPaths(remarks)
		}
	}
	if len(a.remarks[denied]) > 0 {
		h.logAbout(req, slog.LevelInfo, "denied", "findings", a.AuditAnnotations[string(denied)])
	}
	if len(a.unenforced) > 0 {
		h.logAbout(req, slog.LevelInfo, "would be denied", "findings", listPaths(a.unenforced))
	}
	if a.incomplete {
		h.logAbout(req, slog.LevelWarn, "not checked in full")
	}

	// Flux and Argo CD send a dry run of each object every few minutes.
	if req.DryRun {
		return
	}
	admissions.WithLabelValues(req.path, req.Kind.Kind, string(req.Operation), a.result()).Inc()
	for outcome, remarks := range a.remarks {
		for _, remark := range remarks {
			findingCount.WithLabelValues(remark.Check, string(outcome), h.namespaces.label(req.Namespace)).Inc()
		}
	}
}

// maxListedPaths bounds an annotation and a log line. Past it, a finding is listed only if it is the first of its check.
const maxListedPaths = 20

// listPaths writes "id path, id path".
func listPaths(remarks []engine.Remark) string {
	var entries []string
	listed := map[string]bool{}
	for i, remark := range remarks {
		if i < maxListedPaths || !listed[remark.Check] {
			entries, listed[remark.Check] = append(entries, strings.TrimSpace(remark.Check+" "+remark.Field())), true
		}
	}
	if left := len(remarks) - len(entries); left > 0 {
		entries = append(entries, fmt.Sprintf("+%d", left))
	}
	return strings.Join(entries, ", ")
}

// logAbout names the object and its faulty fields, and never a value from it.
func (h *handler) logAbout(req *request, level slog.Level, message string, args ...any) {
	about := []any{
		"path", req.path, "request", text.Printable(string(req.UID)), "kind", req.Kind.Kind, "operation", string(req.Operation),
		"namespace", text.Printable(req.Namespace), "name", text.Printable(text.Clip(req.objectName(), maxName)), "dryRun", req.DryRun,
	}
	h.log.Log(context.Background(), level, message, append(about, args...)...)
}

// objectName falls back on the object's generateName. The API server picks the name only after the mutating webhooks.
func (r *request) objectName() string {
	var object struct {
		Metadata apijson.Metadata `json:"metadata"`
	}
	if r.Name == "" {
		// An object that cannot be read has no name to give.
		_ = json.Unmarshal(r.Object, &object, apijson.Options)
	}
	return cmp.Or(r.Name, object.Metadata.Name, object.Metadata.GenerateName)
}
