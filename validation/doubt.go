package validation

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// doubts knows where a workload is outside what the checks can prove.
type doubts struct {
	// foreign says that the object is in other hands than those of its author and the stock controllers.
	foreign string
	// unknown holds a doubt for each template that has a field newer than our API types. The
	// one under nil applies to all.
	unknown      map[*workload.Template]string
	firstUnknown string
}

func (p *Pass) doubts() *doubts {
	if p.cachedDoubts == nil {
		p.cachedDoubts = newDoubts(p)
	}
	return p.cachedDoubts
}

func newDoubts(p *Pass) *doubts {
	w := p.Workload
	d := &doubts{unknown: map[*workload.Template]string{}}
	for _, path := range w.UnknownFields {
		if _, mistaken := p.correction(path); strings.HasPrefix(path, "spec.") && !mistaken {
			t := w.TemplateAt(path)
			d.unknown[t] = cmp.Or(d.unknown[t], "jobgate does not know the field "+text.Clip(path, maxPath))
			d.firstUnknown = cmp.Or(d.firstUnknown, d.unknown[t])
		}
	}
	// The decoder stops listing them at some point, and then any template may have one.
	if len(w.UnknownFields) >= workload.MaxUnknownFields {
		d.unknown[nil] = "the object has many fields that jobgate does not know"
	}
	switch owner := metav1.GetControllerOfNoCopy(w.Meta); {
	case w.Kind == workload.Job && owner != nil:
		d.foreign = "a controller of kind " + text.Quote(owner.Kind) + " owns the Job, and nobody would see a denial"
	case w.Kind == workload.JobSet:
		if manager := ptr.Deref(w.JobSet.Spec.ManagedBy, jobset.JobSetControllerName); manager != jobset.JobSetControllerName {
			d.foreign = managedByDoubt(manager)
		}
	}
	return d
}

// about returns the doubt on a finding in t, which is nil for a JobSet's own fields.
func (d *doubts) about(t *workload.Template, check string) string {
	doubt := cmp.Or(d.unknown[nil], d.unknown[t])
	// A proof about the JobSet's own fields may rest on any template. One about a claim rests on none.
	if t == nil && check != invalidClaimID {
		doubt = cmp.Or(doubt, d.firstUnknown)
	}
	// JobSet's own refusal does not rest on who would have run it.
	if check == invalidJobSetID {
		return doubt
	}
	doubt = cmp.Or(d.foreign, doubt)
	// The API server validates a Job no matter who manages it.
	if doubt == "" && t != nil && check != invalidJobID && t.ForeignManager() != "" {
		return managedByDoubt(t.ForeignManager())
	}
	return doubt
}

func managedByDoubt(manager string) string {
	return "managedBy hands it to " + text.Quote(manager) + ", which may act differently"
}

func gateDoubt(gate string) string {
	if gate == "" {
		return ""
	}
	return "it depends on the feature gate " + gate + ", which jobgate's config does not set"
}
