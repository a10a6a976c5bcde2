package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/internal/engine"
	"github.com/jobgate/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
)

const (
	levelDeny   = string(validation.Deny)
	levelWarn   = string(validation.Warn)
	levelRepair = "repair"
)

// report is the result of `jobgate check`.
type report struct {
	Workloads int   `json:"workloads"`
	Findings  []row `json:"findings"`
}

type row struct {
	File   string `json:"file"`
	Object string `json:"object"`
	Level  string `json:"level"`
	// ID and Path are empty for a note about jobgate's own reading of the object.
	ID      string `json:"id,omitempty"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
}

var reportFormats = map[string]func(io.Writer, *report) error{"text": writeText, "json": writeJSON}

func (r *report) add(file string, object manifest.Object, repairs engine.Repairs, verdict engine.Verdict) {
	r.Workloads++
	add := func(level string, findings []*validation.Finding) {
		for _, f := range findings {
			r.Findings = append(r.Findings, row{file, object.String(), level, f.Check, f.Path, f.Message})
		}
	}
	add(levelDeny, verdict.Denied)
	add(levelRepair, repairs.Findings(func(repair *defaulting.Repair) bool { return repair.Notice != "" }))
	add(levelWarn, slices.Concat(verdict.Spared, verdict.Warned))
	for _, note := range verdict.Notes {
		r.Findings = append(r.Findings, row{File: file, Object: object.String(), Level: levelWarn, Message: note})
	}
}

func (r *report) count(level string) (n int) {
	for _, row := range r.Findings {
		if row.Level == level {
			n++
		}
	}
	return n
}

func writeText(w io.Writer, r *report) error {
	var out strings.Builder
	for _, row := range r.Findings {
		message := row.Message
		if row.ID != "" {
			message = (&validation.Finding{Check: row.ID, Path: row.Path, Message: row.Message}).String()
		}
		fmt.Fprintf(&out, "%s: %s: %s: %s\n", text.Printable(row.File), row.Object, row.Level, message)
	}
	fmt.Fprintf(&out, "%d %s: %d to deny, %d to repair, %d to warn of\n",
		r.Workloads, text.Plural(r.Workloads, "workload", "workloads"), r.count(levelDeny), r.count(levelRepair), r.count(levelWarn))
	_, err := io.WriteString(w, out.String())
	return err
}

func writeJSON(w io.Writer, r *report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}
