package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// Validate judges an object as it is, without assuming that it was repaired. It stops checking when ctx ends.
func (e *Engine) Validate(ctx context.Context, request Request) Verdict {
	if request.Stored != nil && workload.Unchanged(request.Object, request.Stored) {
		return Verdict{}
	}
	w, err := workload.Decode(request.Kind, request.Object, request.Namespace)
	if err != nil {
		return e.undecodable(request, err)
	}
	// Nothing new will run from a terminating object, and its finalizers must be free to go.
	if request.Stored != nil && w.Meta.DeletionTimestamp != nil {
		return Verdict{}
	}
	checks := e.checks
	if workload.IsChild(w.Kind, w.Meta.OwnerReferences) {
		if request.Source != validation.FromFile {
			return Verdict{}
		}
		// Its parent's findings are not repeated, but a file may have been edited into one that the API server refuses.
		checks = slices.DeleteFunc(slices.Clone(checks), func(check *validation.Check) bool { return check.Blocks != validation.JobCreation })
	}

	pass := validation.Pass{Workload: w, API: e.API(), Source: request.Source}
	if request.Stored != nil {
		pass.Stored = sync.OnceValue(func() *workload.Workload {
			stored, _ := workload.Decode(request.Kind, request.Stored, request.Namespace)
			return stored
		})
	}
	w.Expand(pass.API)
	if e.cluster != nil {
		pass.View = e.cluster.View(ctx, w)
	}
	findings, gaps := pass.Run(ctx, checks)

	d := decider{levels: e.config.Checks, mode: request.Mode, places: places{object: request.Object}, exempt: exemptions(w.Meta.Annotations[validation.IgnoreAnnotation])}
	objectDoubts := sync.OnceValue(func() *doubts { return newDoubts(w, request.Source) })
	d.doubt = func(f validation.Finding) string {
		return cmp.Or(objectDoubts().about(f), mutationDoubt(ctx, e.cluster, &pass, f))
	}
	if request.Stored != nil {
		d.update = sync.OnceValue(func() *update { return compare(ctx, &pass, checks, findings) })
	}
	// A view that is behind must not deny a workload, or call an object missing.
	if needed := d.partsToConfirm(findings); needed != 0 {
		fresh, unsure := e.cluster.Confirm(ctx, w, pass.View, needed)
		if fresh != pass.View {
			pass.View = fresh
			findings, gaps = pass.Run(ctx, checks)
		}
		findings = d.withoutUnconfirmed(findings, needed&^unsure)
	}
	verdict := d.decideAll(findings...)
	verdict.Gaps, verdict.Notes = gaps, unknownIDs(d.exempt)
	return verdict
}

// undecodable denies a value of the wrong type, unless an API server has accepted it: then its
// types are newer than ours. Any other object that cannot be read is admitted with a note.
func (e *Engine) undecodable(request Request, err error) Verdict {
	gap := Verdict{Gaps: []string{"jobgate did not check this object: " + text.Printable(text.Clip(err.Error(), maxPath))}}
	fieldErr, ok := errors.AsType[*workload.FieldError](err)
	if !ok || request.Source.Accepted() {
		return gap
	}
	d := decider{levels: e.config.Checks, mode: request.Mode, places: places{object: request.Object}}
	verdict := d.decideAll(validation.Undecodable(request.Kind, fieldErr, request.Spelling)...)
	if len(verdict.Denied) == 0 {
		verdict.Gaps = gap.Gaps
	}
	return verdict
}
