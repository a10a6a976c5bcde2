package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
)

// maxListedCause keeps a line of the list to what a wide terminal shows.
const maxListedCause = 200

// Troubled keeps the workloads that are stuck, suspended or failed, or whose state is unknown, in the order of their names.
func (r Report) Troubled() Report {
	r.examined = len(r.Workloads)
	r.Workloads = slices.DeleteFunc(slices.Clone(r.Workloads), func(e Explanation) bool { return e.PostMortem == nil || !e.PostMortem.troubled() })
	slices.SortStableFunc(r.Workloads, func(a, b Explanation) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return r
}

// List returns a report from Troubled with one line for each workload.
func (r Report) List() string {
	var p page
	switch {
	case r.examined == 0:
		p.paragraph("", "Found no Job, CronJob, JobSet or TrainJob.")
	case len(r.Workloads) == 0:
		p.paragraph("", "Found %s, and none that is stuck or failed.", text.Count(r.examined, "workload"))
	default:
		w := tabwriter.NewWriter(&p, 0, 0, columnGap, ' ', 0)
		fmt.Fprintln(w, "NAMESPACE\tWORKLOAD\tSTATE\tFOR\tCAUSE")
		for _, e := range r.Workloads {
			cause, age := e.PostMortem.Cause, "-"
			if !cause.Since.IsZero() {
				age = duration.HumanDuration(max(r.now.Sub(cause.Since), 0))
			}
			cells := []string{e.Namespace, typeAndName(e.Kind, e.Name), string(e.PostMortem.State), age, text.Clip(cause.String(), maxListedCause)}
			fmt.Fprintln(w, strings.Join(lists.Map(cells, text.Printable), "\t"))
		}
		w.Flush()
	}
	p.closingNotes(r.Notes)
	return p.String()
}
