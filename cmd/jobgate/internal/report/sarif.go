package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/validation"
)

type object = map[string]any

// inputRule covers the rows that have no id. Code scanning needs one for each result.
const inputRule = "input"

var sarifLevels = map[Level]string{Deny: "error", Repair: "error", Unreadable: "error", Warn: "warning"}

// In a message, braces mark a placeholder and [text](target) is a link.
var (
	braceEscapes = strings.NewReplacer("{", "{{", "}", "}}")
	linkEscapes  = strings.NewReplacer("](", `\](`)
)

func sarifMessage(text string) object {
	return object{"text": linkEscapes.Replace(braceEscapes.Replace(text))}
}

type sarifWriter struct {
	list
	// seen counts the results with each fingerprint.
	seen map[fingerprint]int
}

// fingerprint leaves out the line and the wording, so that an alert stays the same one when those change.
type fingerprint [16]byte

func fingerprintOf(r *Row) fingerprint {
	parts := []string{filepath.ToSlash(filepath.Clean(r.File)), r.FullName, r.ID, cmp.Or(r.Path, r.Message)}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fingerprint(sum[:])
}

func newSARIF(out io.Writer, options Options) Writer {
	rule := func(id, summary, doc string) object {
		summary, doc = braceEscapes.Replace(summary), braceEscapes.Replace(doc)
		return object{"id": id, "shortDescription": object{"text": summary}, "help": object{"text": doc, "markdown": doc}}
	}
	rules := []object{rule(inputRule, "A file is not read as its author may expect.", "A syntax error, a repeated key, or a limit.")}
	for _, check := range validation.Catalogue {
		rules = append(rules, rule(check.ID, check.Summary, check.Doc))
	}
	for _, repair := range defaulting.Repairs {
		rules = append(rules, rule(repair.ID, repair.When+".", repair.Does+"."))
	}
	tool := object{"driver": object{"name": "jobgate", "version": options.Version, "rules": rules}}
	fmt.Fprintf(out, `{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{"tool": %s,`+"\n"+
		`"columnKind": "unicodeCodePoints", "results": [`, encode(tool))
	return &sarifWriter{list{out: out}, map[fingerprint]int{}}
}

func locations(r *Row) []object {
	if r.File == "" {
		return []object{{"logicalLocations": []object{{"fullyQualifiedName": cmp.Or(r.FullName, "cluster"), "kind": "resource"}}}}
	}
	uri := url.URL{Path: filepath.ToSlash(r.File)}
	if filepath.IsAbs(r.File) {
		uri.Scheme = "file"
	}
	place := object{"artifactLocation": object{"uri": uri.String()}}
	if r.Line > 0 {
		place["region"] = object{"startLine": r.Line, "startColumn": max(r.Column, 1)}
	}
	return []object{{"physicalLocation": place}}
}

func (w *sarifWriter) Row(r *Row) {
	id := fingerprintOf(r)
	w.seen[id]++
	w.add(object{
		"ruleId": cmp.Or(r.ID, inputRule), "level": sarifLevels[r.Level],
		"message": sarifMessage(r.sentence()), "locations": locations(r),
		"partialFingerprints": object{"jobgate/v1": fmt.Sprintf("%x:%d", id, w.seen[id])},
	})
}

func (w *sarifWriter) End(s Summary) {
	invocation := object{"executionSuccessful": s.Errors == 0, "properties": s}
	if len(s.Notes) > 0 {
		invocation["toolExecutionNotifications"] = lists.Map(s.Notes, func(note string) object { return object{"level": "note", "message": sarifMessage(note)} })
	}
	fmt.Fprintf(w.out, "\n], \"invocations\": [%s]}]}\n", encode(invocation))
}
