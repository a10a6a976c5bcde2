package engine

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// policyFields hold the rules that the checks on a running workload reason about.
var policyFields = []string{"podFailurePolicy", "failurePolicy", "successPolicy", "startupPolicy", "dependsOn", "restartPolicyRules"}

// doubts knows the reasons, other than a check's own, for which a workload's fault must not be denied.
type doubts struct {
	*workload.Workload
	source validation.Source
	// unknown has the first unknown field of each template that may change a proof. The one under nil is outside the templates.
	unknown map[*workload.Template]fieldpath.Path
	// anyUnknown is the first of them all.
	anyUnknown fieldpath.Path
	// unknownIn has an unknown field of each mapping that has one.
	unknownIn map[string]fieldpath.Path
}

func newDoubts(w *workload.Workload, source validation.Source) *doubts {
	d := &doubts{Workload: w, source: source, unknown: map[*workload.Template]fieldpath.Path{}, unknownIn: map[string]fieldpath.Path{}}
	for _, path := range slices.Backward(w.UnknownFields) {
		if path[0].Name != "spec" || source == validation.FromFile && w.Kind.Correct(path).Advice != "" {
			continue
		}
		d.unknownIn[path[:len(path)-1].String()] = path
		if source != validation.FromFile || slices.ContainsFunc(path.Members(), func(name string) bool { return slices.Contains(policyFields, name) }) {
			d.unknown[w.TemplateAt(path)], d.anyUnknown = path, path
		}
	}
	return d
}

// about returns why the finding must not be denied, or "".
func (d *doubts) about(f validation.Finding) string {
	if f.Check.Blocks == validation.Submission {
		return ""
	}
	doubt := cmp.Or(d.unseen(f), d.aboutField(f.Check, f.Path))
	if doubt == "" && f.Related != nil {
		return d.aboutField(f.Check, f.Related)
	}
	return doubt
}

// unseen covers an object that a controller sends, whose denial no person would see.
func (d *doubts) unseen(f validation.Finding) string {
	owner := metav1.GetControllerOfNoCopy(d.Meta)
	neverRuns := f.Check.Blocks != validation.NoStep && f.Level() == validation.Deny
	switch {
	case metav1.HasLabel(*d.Meta, workload.MultiKueueOrigin):
		return "this is MultiKueue's copy, which would hold its quota while nobody saw the denial"
	case owner == nil, neverRuns && (d.Kind != workload.Job || d.source == validation.FromFile):
		return ""
	default:
		return "a controller of kind " + text.Quote(owner.Kind) + " owns the " + string(d.Kind) + ", and nobody would see a denial"
	}
}

func (d *doubts) aboutField(check *validation.Check, path fieldpath.Path) string {
	t, manager := d.TemplateAt(path), ""
	if d.Kind == workload.JobSet {
		manager = ptr.Deref(d.JobSet.Spec.ManagedBy, "")
	}
	// The API server validates a Job no matter who manages it.
	if workload.StockController(manager) && t != nil && check.Blocks != validation.JobCreation {
		manager = t.ForeignManager()
	}
	if !workload.StockController(manager) {
		return "managedBy hands it to " + text.Quote(manager) + ", which may act differently"
	}
	if d.source != validation.FromFile && len(d.UnknownFields) >= workload.MaxUnknownFields {
		return "the object has many fields that jobgate does not know"
	}
	if unknown := d.unknownBeside(check, t, path); unknown != nil {
		return "jobgate does not know the field " + printablePath(unknown)
	}
	return ""
}

// unknownBeside returns an unknown field that may change the proof of a fault at path. A cluster has accepted the
// unknown fields that reach the webhook, so any in the template counts. In a file, only one that could be
// the missing part of the faulty mapping does, or one in a policy that the proof reads.
func (d *doubts) unknownBeside(check *validation.Check, t *workload.Template, path fieldpath.Path) fieldpath.Path {
	switch {
	case d.source == validation.FromFile && check.Blocks == validation.JobCreation:
		return d.unknownIn[path.String()]
	case d.unknown[t] != nil:
		return d.unknown[t]
	// A proof about the JobSet's own fields may rest on any template. One about a claim rests on none.
	case t == nil && !path.Under(fieldpath.New("spec", "volumeClaimPolicies")):
		return d.anyUnknown
	default:
		return d.unknown[nil]
	}
}
