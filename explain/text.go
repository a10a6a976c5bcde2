package explain

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// Text returns the report for a terminal of 80 columns.
func (r Report) Text() string {
	var p page
	for _, e := range r.Workloads {
		p.gap()
		p.paragraph("", "%s %s/%s (%s)", e.Kind, e.Namespace, cmp.Or(e.Name, "(unnamed)"), e.File)
		p.notes(e.Notes)
		if e.PostMortem != nil {
			p.postMortem("  ", e.PostMortem)
		}
		for _, t := range e.Templates {
			p.template(e.Kind, t)
		}
	}
	if len(r.Notes) > 0 {
		p.gap()
		p.notes(r.Notes)
	}
	return p.String()
}

func (p *page) notes(notes []string) {
	for _, note := range notes {
		p.paragraph("Note: ", "%s", note)
	}
}

func (p *page) template(kind workload.Kind, t Template) {
	p.gap()
	p.paragraph("", "%s: %s", strings.TrimSpace("Template "+t.Name), t.Summary)
	switch {
	case t.Trace != nil:
		p.gap()
		for i, step := range t.Trace.Steps {
			p.paragraph(fmt.Sprintf("%3d. %-9s", i+1, step.Actor), "%s", step.Text)
		}
		p.gap()
		p.paragraph("", "Most attempts: %s", t.Trace.Attempts)
	case len(t.Rows) > 0:
		p.gap()
		p.rows(kind, t.Rows)
	}
	if len(t.Notes) > 0 {
		p.gap()
		p.notes(t.Notes)
	}
}

func (p *page) rows(kind workload.Kind, rows []Row) {
	lines := [][]string{{"FAILURE", "POD RULE", "THE JOB", "THE JOBSET", "ATTEMPTS"}}
	for _, row := range rows {
		lines = append(lines, row.cells()...)
	}
	// The Job's column fits the longest reason.
	widths := []int{15, 9, 24, 15, 9}
	if kind != workload.JobSet {
		widths = []int{22, 9, 33, 10}
		for i := range lines {
			lines[i] = slices.Delete(lines[i], 3, 4)
		}
	}
	p.table(widths, lines)
}

// cells returns a line of the table for each outcome that the JobSet treats differently.
func (r *Row) cells() (lines [][]string) {
	rule := "none"
	if r.PodRule != nil {
		rule = fmt.Sprintf("rules[%d] %s", r.PodRule.Index, r.PodRule.Action)
	} else if r.InPlace || r.Cause == JobDeadline {
		rule = "-"
	}
	if len(r.Outcomes) == 0 {
		return [][]string{{r.Failure, rule, r.Job, "-", r.Attempts.String()}}
	}
	for i, outcome := range r.Outcomes {
		if i > 0 && reflect.DeepEqual(outcome.JobSet, r.Outcomes[0].JobSet) {
			lines[0][2] += ", or " + outcome.Reason + " if more indexes fail"
			continue
		}
		line := []string{r.Failure, rule, "fails with " + outcome.Reason, "", outcome.Attempts.String()}
		if i > 0 {
			line[0], line[1] = "the same, in more indexes", ""
		} else if r.Job != "" {
			line[2] = r.Job + ", then " + line[2]
		}
		if d := outcome.JobSet; d != nil && d.Rule != nil {
			line[3] = fmt.Sprintf("%s: %s", d.Rule, d.Summary)
		} else if d != nil {
			line[3] = "no rule: " + d.Summary
		}
		lines = append(lines, line)
	}
	return lines
}

func (p *page) postMortem(indent string, m *PostMortem) {
	field := func(label, format string, args ...any) {
		p.paragraph(fmt.Sprintf("%s%-10s", indent, label), format, args...)
	}
	if m.Reason != "" {
		field("State", "%s with %s", m.State, m.Reason)
	} else {
		field("State", "%s", m.State)
	}
	if m.Message != "" {
		field("Message", "%s", m.Message)
	}
	label := "Why"
	if !m.failed() {
		label = "Progress"
	}
	for _, why := range m.Why {
		field(label, "%s", why)
		label = ""
	}
	for _, pods := range groupBy(m.Pods, func(r PodReport) (string, string) { return r.Summary, r.Name }) {
		field(text.Plural(len(pods.names), "Pod", "Pods"), "%s %s.", text.List("%s", pods.names), pods.key)
	}
	if !m.FinishedAt.IsZero() {
		field("Finished", "%s", timestamp(m.FinishedAt))
		field("Deletion", "%s", m.deletion())
	}

	eventful := func(job *PostMortem) bool { return job.failed() || job.PodsGone || len(job.Pods) > 0 }
	quiet := slices.DeleteFunc(slices.Clone(m.Jobs), eventful)
	for _, jobs := range groupBy(quiet, func(job *PostMortem) (string, string) { return string(job.State), job.Name }) {
		field(text.Plural(len(jobs.names), "Job", "Jobs"), "%s: %s", text.List("%s", jobs.names), jobs.key)
	}
	for _, job := range m.Jobs {
		if eventful(job) {
			p.gap()
			p.paragraph(indent, "Job %s", job.Name)
			p.postMortem(indent+"  ", job)
		}
	}
}

func (m *PostMortem) deletion() string {
	switch {
	case !m.DeletedAt.IsZero():
		return timestamp(m.DeletedAt) + ", by ttlSecondsAfterFinished"
	case m.owner != "":
		return "left to its " + m.owner
	default:
		return "never by itself: it has no ttlSecondsAfterFinished"
	}
}

// group is the names of the items of which the same can be said.
type group struct {
	key   string
	names []string
}

func groupBy[Item any](items []Item, describe func(Item) (key, name string)) (groups []*group) {
	byKey := map[string]*group{}
	for _, item := range items {
		key, name := describe(item)
		if byKey[key] == nil {
			byKey[key] = &group{key: key}
			groups = append(groups, byKey[key])
		}
		byKey[key].names = append(byKey[key].names, name)
	}
	return groups
}
