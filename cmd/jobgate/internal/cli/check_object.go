package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/report"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
)

var ignoreAnnotation = fieldpath.New("metadata", "annotations").Key(validation.IgnoreAnnotation)

// outcome is what there is to say about one object.
type outcome struct {
	rows     []report.Row
	exempted int
}

// checkEntry runs on several cores at once.
func (c *checkRun) checkEntry(ctx context.Context, judge *engine.Engine, entry manifest.Entry) outcome {
	o := checkObject(ctx, judge, engine.Request{Namespace: c.namespace, Source: validation.FromFile, Spelling: entry.Spelling}, entry)
	for _, repeat := range entry.Repeats() {
		message := fmt.Sprintf("this key is also on line %d, and the last one wins. Remove one.", repeat.Earlier)
		o.add(entry.Object, report.Warn, repeat.Position, engine.Remark{Path: repeat.Path, Message: message})
	}
	for _, comment := range entry.IgnoreComments() {
		if fault := faultInIDs(comment.IDs); fault != "" {
			o.add(entry.Object, report.Warn, comment.Position, engine.Remark{Message: fault})
		}
	}
	return o
}

// checkObject fills the object into the request.
func checkObject(ctx context.Context, judge *engine.Engine, request engine.Request, entry manifest.Entry) (o outcome) {
	request.Kind, request.Object = entry.Workload, entry.JSON
	repairs, verdict := judge.Check(ctx, request)
	o.exempted = len(verdict.Exempted) + len(repairs.Exempted)
	// The engine is not told of comments: a cluster never sees them, so its webhook still makes the repair that one exempts.
	addRemarks := func(level report.Level, remarks []engine.Remark) {
		for _, remark := range remarks {
			if entry.Ignores(remark.Check, remark.Path) {
				o.exempted++
			} else {
				o.add(entry.Object, level, entry.Locate(remark.Path), remark)
			}
		}
	}
	addRemarks(report.Deny, verdict.Denied)
	addRemarks(report.Repair, repairs.Remarks(engine.Pending))
	addRemarks(report.Warn, slices.Concat(verdict.Spared, verdict.Warned))
	for _, gap := range verdict.Gaps {
		o.add(entry.Object, report.Unreadable, entry.Locate(fieldpath.New("kind")), engine.Remark{Message: gap})
	}
	for _, note := range verdict.Notes {
		o.add(entry.Object, report.Warn, entry.Locate(ignoreAnnotation), engine.Remark{Message: note})
	}
	return o
}

func (o *outcome) add(object manifest.Object, level report.Level, at manifest.Position, remark engine.Remark) {
	o.rows = append(o.rows, report.Row{
		File: object.File, Line: at.Line, Column: at.Column, Before: at.Before, After: at.After,
		Object: object.ShortName(), Namespace: object.Namespace, FullName: object.String(),
		Level: level, ID: remark.Check, Path: remark.Field(), Message: remark.Sentence(),
	})
}

// faultInIDs words the first thing that is wrong with a comment's ids.
func faultInIDs(ids []string) string {
	if len(ids) == 0 {
		return "this comment exempts nothing. Write the ids of checks or repairs after ignore."
	}
	for i, id := range ids {
		if _, near := text.Suggest(id, engine.IDs); i > 0 && !near {
			return "this comment has the word " + text.Quote(id) + ", which is no id. Put \" -- \" between the ids and a reason."
		} else if !slices.Contains(engine.IDs, id) {
			return "this comment has an " + text.Unknown("id", id, engine.IDs).Error()
		}
	}
	return ""
}
