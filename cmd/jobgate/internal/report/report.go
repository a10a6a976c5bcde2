// Package report writes the results of `jobgate check`, each as it comes, so that memory does not grow with them.
package report

import (
	"io"
	"slices"
	"strings"

	"github.com/jobgate/jobgate/internal/text"
)

// Level is what a row means for the run.
type Level string

// The levels. Unreadable is for a file, or a part of one, that could not be checked.
const (
	Deny       Level = "deny"
	Repair     Level = "repair"
	Warn       Level = "warn"
	Unreadable Level = "error"
)

// Row is one finding.
type Row struct {
	// File is empty for what is stored in a cluster.
	File string `json:"file,omitzero"`
	// Line and Column are 0 if there is no place to point at.
	Line   int `json:"line,omitzero"`
	Column int `json:"column,omitzero"`
	// Object is KIND/NAME, and FullName has the Namespace between them.
	Object    string `json:"object,omitzero"`
	Namespace string `json:"namespace,omitzero"`
	FullName  string `json:"-"`
	Level     Level  `json:"level"`
	// ID and Path are empty for what is not a check's finding or a repair.
	ID      string `json:"id,omitzero"`
	Path    string `json:"path,omitzero"`
	Message string `json:"message"`
	// Before and After are the text of the line on each side of the column.
	Before, After string `json:"-"`
}

// sentence is the row without its file, for formats that have one text for it.
func (r *Row) sentence() string {
	return strings.Join(slices.DeleteFunc([]string{r.FullName, r.Path, r.Message}, func(part string) bool { return part == "" }), ": ")
}

// Summary counts a run.
type Summary struct {
	Workloads int `json:"workloads"`
	// Skipped counts the objects of other kinds.
	Skipped  int `json:"skipped"`
	Denials  int `json:"denials"`
	Repairs  int `json:"repairs"`
	Warnings int `json:"warnings"`
	Errors   int `json:"errors"`
	Exempted int `json:"exempted"`
	Fixed    int `json:"fixed"`
	// SkippedFiles counts the files that are no manifests, and Excluded the files and folders that are excluded or hidden.
	SkippedFiles int `json:"skippedFiles"`
	Excluded     int `json:"excluded"`
	// Notes say what was skipped, and how to check it or why it could not be.
	Notes []string `json:"notes,omitempty"`
}

// Count adds a row.
func (s *Summary) Count(level Level) {
	*map[Level]*int{Deny: &s.Denials, Repair: &s.Repairs, Warn: &s.Warnings, Unreadable: &s.Errors}[level]++
}

// counted words a number that is not 0, as in "2 denials".
func counted(n int, noun, after string) []string {
	if n == 0 {
		return nil
	}
	return []string{text.Count(n, noun) + after}
}

func (s Summary) String() string {
	line := "Checked " + text.Count(s.Workloads, "workload")
	if s.Workloads == 0 {
		line = "Found no Job, CronJob or JobSet"
	}
	if skipped := slices.Concat(counted(s.Skipped, "other object", ""), counted(s.SkippedFiles, "other file", ""), counted(s.Excluded, "hidden or excluded path", "")); len(skipped) > 0 {
		line += ", and skipped " + text.List("%s", skipped)
	}
	results := slices.Concat(
		counted(s.Errors, "read error", ""), counted(s.Denials, "denial", ""), counted(s.Repairs, "pending repair", ""),
		counted(s.Warnings, "warning", ""), counted(s.Exempted, "exempted finding", ""), counted(s.Fixed, "repair", " written"),
	)
	if len(results) == 0 && s.Workloads > 0 {
		results = []string{"no findings"}
	}
	return strings.TrimSuffix(line+": "+strings.Join(results, ", "), ": ") + "."
}

// Writer is an output format. Errors in writing are the stream's to keep, as a bufio.Writer does.
type Writer interface {
	Row(*Row)
	End(Summary)
}

// Options is what the formats need to know of the run.
type Options struct {
	// Width is the terminal's, or 0 for lines of any length.
	Width  int
	Colour bool
	Fixing bool
	// Stored is true if the workloads are in a cluster, and not in files.
	Stored  bool
	Version string
}

// Formats are the values of --output.
var Formats = map[string]func(io.Writer, Options) Writer{"text": newText, "json": newJSON, "sarif": newSARIF, "github": newGitHub}
