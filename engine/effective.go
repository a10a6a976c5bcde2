package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/explain"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// Effective repairs, decodes and expands a manifest. An object that a cluster has stored runs as it is.
func (e *Engine) Effective(kind workload.Kind, manifest []byte) (effective explain.Source, err error) {
	if effective.Workload, err = workload.Decode(kind, manifest, ""); err == nil && !effective.Exported() {
		repairs, verdict := e.Check(context.Background(), Request{Kind: kind, Object: manifest, Source: validation.FromFile})
		effective.Repaired = lists.Map(repairs.Changes, func(c defaulting.Change) string { return c.Repair.ID })
		effective.Denied = lists.Map(verdict.Denied, func(r Remark) string { return r.Check })
		effective.Workload, err = workload.Decode(kind, repairs.applyTo(manifest), "")
	}
	if err == nil {
		effective.Expand(e.API())
	}
	return effective, err
}

// refusingTargets are the objects without which the API server refuses a pod. Without any other, the pod is created and waits.
var refusingTargets = []workload.Kind{workload.ServiceAccount, workload.PriorityClass, workload.RuntimeClass}

var claimPolicies = fieldpath.New("spec", "volumeClaimPolicies")

// Refusals returns the findings by which the API server refuses the Jobs, claims or pods of an expanded, stored
// workload. Exemptions and levels do not apply, since the API server knows nothing of them.
func (e *Engine) Refusals(ctx context.Context, w *workload.Workload) (refusals []explain.Refusal) {
	pass := validation.Pass{Workload: w, API: e.API(), Source: validation.FromStorage}
	if e.cluster != nil {
		pass.View = e.cluster.View(ctx, w)
	}
	if pass.View != nil {
		maps.DeleteFunc(pass.View.Targets, func(t workload.Target, _ validation.Target) bool { return !slices.Contains(refusingTargets, t.Kind) })
	}
	findings, _ := pass.Run(ctx, slices.DeleteFunc(slices.Clone(validation.Catalogue), func(check *validation.Check) bool {
		return check.Reads != validation.ClusterView && (check.Blocks != validation.JobCreation || w.Kind == workload.Job)
	}))
	for _, f := range findings {
		refusal := explain.Refusal{Problem: explain.PodsRefused, Check: f.Check.ID, Message: f.Path.String() + ": " + f.Message}
		switch {
		case f.Likely:
			continue
		case f.Path.Under(claimPolicies):
			refusal.Problem = explain.ClaimRefused
		// A quota on the number of Jobs is reported at the spec as a whole.
		case f.Check.Blocks == validation.JobCreation || len(f.Path) == 1:
			refusal.Problem = explain.JobRefused
		}
		if refusal.Problem == explain.PodsRefused {
			// The path would be in a Job that the user may not have written.
			refusal.Message = f.Message
		}
		if t := w.TemplateAt(f.Path); t != nil {
			refusal.Template = t.Name
		}
		refusals = append(refusals, refusal)
	}
	return refusals
}
