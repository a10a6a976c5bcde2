// Package explain says why a stored workload is stuck or has failed, and what each failure would do
// to a manifest. It has no client and no clock. Its verdicts on failures come from package failure.
package explain

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// Report is the answer for all of the input.
type Report struct {
	Workloads []Explanation `json:"workloads"`
	Notes     []string      `json:"notes,omitempty"`
	// Omitted has an error for each workload that a limit kept out.
	Omitted []error `json:"-"`

	now time.Time
	// examined is the number of workloads from which Troubled chose.
	examined int
}

// Options says what to explain, and how.
type Options struct {
	// Now is when the objects were read from their cluster.
	Now time.Time
	// Kind and Name, where set, choose among the workloads. Otherwise each is explained with the one that controls it.
	Kind workload.Kind
	Name string
	// Tables gives stored workloads the tables that manifests get.
	Tables bool
	// Incomplete is true if the cluster withheld some of the objects that could tell a cause.
	Incomplete bool
	// Refusals runs the checks on a workload that lacks Jobs or pods. It may be nil.
	Refusals func(*workload.Workload) []Refusal
}

// Explanation has either Templates or a PostMortem.
type Explanation struct {
	File       string        `json:"file"`
	Kind       workload.Kind `json:"kind"`
	Namespace  string        `json:"namespace"`
	Name       string        `json:"name"`
	Notes      []string      `json:"notes,omitempty"`
	Templates  []Template    `json:"templates,omitempty"`
	PostMortem *PostMortem   `json:"postMortem,omitempty"`
}

// Template has either Rows or a Trace, unless it runs no pods.
type Template struct {
	// Name is empty outside a JobSet.
	Name    string   `json:"name,omitempty"`
	Summary string   `json:"summary"`
	Rows    []Row    `json:"rows,omitempty"`
	Trace   *Trace   `json:"trace,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Merge appends another report.
func (r *Report) Merge(other Report) {
	r.Workloads, r.Omitted, r.now = append(r.Workloads, other.Workloads...), append(r.Omitted, other.Omitted...), other.now
	r.Note(other.Notes...)
}

// Note adds the notes that the report does not have yet.
func (r *Report) Note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
}

// add has fill complete an object's table or trace. It leaves out one that a limit may have made wrong.
func (r *Report) add(o *object, fill func(*Explanation)) {
	explanation := o.explanation()
	if o.modelErr == nil {
		fill(&explanation)
	}
	if err := o.unanswered(); err != nil {
		r.Omitted = append(r.Omitted, fmt.Errorf("%s: %s/%s: %w", text.Printable(cmp.Or(o.File, o.Meta.Namespace)), o.Kind, text.Printable(o.Meta.Name), err))
	} else {
		r.Workloads = append(r.Workloads, explanation)
	}
}

// Explain gives a post-mortem for each stored workload, and tables for the others.
func (in *Input) Explain(options Options) Report {
	report := Report{Workloads: []Explanation{}, now: options.Now}
	chosen, strays := in.choose(options)
	for _, o := range chosen {
		if o.stored() && !options.Tables {
			explanation := o.explanation()
			explanation.PostMortem = examiner{in, options}.examine(o)
			report.Workloads = append(report.Workloads, explanation)
		} else if o = o.withTemplates(); o != nil {
			report.add(o, func(e *Explanation) {
				for t, job := range o.templates() {
					e.Templates = append(e.Templates, o.tabulate(t, job))
				}
			})
		}
	}
	if strays > 0 {
		report.Notes = []string{fmt.Sprintf("Passed over %s of no Job in the input.", text.Count(strays, "pod"))}
	}
	return report
}

// choose also counts the pods in files that belong to no workload.
func (in *Input) choose(options Options) (chosen []*object, strays int) {
	roots, strays := in.link()
	if options.Kind == "" {
		return roots, strays
	}
	return slices.DeleteFunc(slices.Clone(in.objects), func(o *object) bool {
		return o.Kind != options.Kind || options.Name != "" && o.Meta.Name != options.Name
	}), 0
}

// withTemplates returns the object itself, or a TrainJob's JobSet, which may be nil.
func (o *object) withTemplates() *object {
	switch {
	case o.Kind != TrainJob:
		return o
	case len(o.children) > 0:
		return o.children[0]
	default:
		return nil
	}
}

// Trace follows one failure through each template that can have it.
func (in *Input) Trace(options Options, q Question) (Report, error) {
	report := Report{Workloads: []Explanation{}}
	chosen, _ := in.choose(options)
	containers := map[string]bool{}
	for _, o := range chosen {
		if o = o.withTemplates(); o == nil {
			continue
		}
		report.add(o, func(e *Explanation) {
			for _, job := range o.model.Jobs {
				for _, c := range job.Containers {
					containers[c.Name] = true
				}
				if c, found := q.container(job); found {
					e.Templates = append(e.Templates, tracer{o, job}.trace(q, c))
				}
			}
			if len(e.Templates) == 0 {
				e.Notes = append(e.Notes, "Nothing to trace: it runs no such container.")
			}
		})
	}
	if q.Container != "" && len(containers) > 0 && !containers[q.Container] {
		return Report{}, text.Unknown("container", q.Container, slices.Sorted(maps.Keys(containers)))
	}
	return report, nil
}

func (o *object) explanation() Explanation {
	e := Explanation{File: o.File, Kind: o.Kind, Namespace: o.Meta.Namespace, Name: o.Meta.Name}
	note := func(format string, items []string) {
		if len(items) > 0 {
			e.Notes = append(e.Notes, fmt.Sprintf(format, text.List("%s", sets.List(sets.New(items...)))))
		}
	}
	note("jobgate check denies it (%s), so it may never run as shown.", o.Denied)
	note("Shown after jobgate's repairs: %s.", o.Repaired)
	note("Unknown fields have no effect here: %s.", lists.Map(o.UnknownFields, fieldpath.Path.String))
	return e
}

// templates yields each template with its model, which is nil if it has no replicas.
func (o *object) templates() iter.Seq2[*workload.Template, *failure.Job] {
	return func(yield func(*workload.Template, *failure.Job) bool) {
		jobs := o.model.Jobs
		for _, t := range o.Templates {
			var job *failure.Job
			if t.Job != nil {
				job, jobs = jobs[0], jobs[1:]
			}
			if !yield(t, job) {
				return
			}
		}
	}
}
