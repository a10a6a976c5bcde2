package engine

import (
	"errors"
	"sync"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// Verdict sorts an object's findings by what they do, each list with the most important first.
type Verdict struct {
	Denied []*validation.Finding
	// Spared would have been denied. Their messages say why they were not.
	Spared   []*validation.Finding
	Warned   []*validation.Finding
	Exempted []*validation.Finding
	// Notes are about jobgate's own reading of the object.
	Notes []string
}

// Validate judges an object as it is, without assuming that it was repaired.
func (e *Engine) Validate(request Request) Verdict {
	var verdict Verdict
	w, err := workload.Decode(request.Kind, request.Object, request.Namespace)
	if err != nil {
		return e.undecodable(request, err)
	}
	// Nothing new will run from a terminating object, and its finalizers must be free to go.
	if workload.IsChild(w.Kind, w.Meta.OwnerReferences) || request.Stored != nil && w.Meta.DeletionTimestamp != nil {
		return verdict
	}

	findings, skipped := e.run(w, request.Offline)
	if skipped != nil {
		verdict.Notes = append(verdict.Notes, "jobgate did not check the failure policies: "+skipped.Error())
	}
	exempt := exemptions(w.Meta.Annotations)
	verdict.Notes = append(verdict.Notes, unknownIDs(exempt)...)

	// Only a denial needs the stored object.
	update := sync.OnceValue(func() *update { return e.compare(request, w) })
	for _, f := range findings {
		if exempt.Has(f.Check) {
			verdict.Exempted = append(verdict.Exempted, f)
			continue
		}
		if e.level(f, request.Mode) == validation.Deny && f.Doubt == "" && request.Stored != nil {
			f.Doubt = update().excuse(f)
		}
		e.file(&verdict, f, request.Mode)
	}
	return verdict
}

func (e *Engine) run(w *workload.Workload, offline bool) (findings []*validation.Finding, skipped error) {
	w.Expand(e.server)
	pass := validation.Pass{Workload: w, Server: e.server, Offline: offline}
	return pass.Run(e.checks)
}

// level applies the config and strict mode. A config cannot turn what is merely likely into a denial.
func (e *Engine) level(f *validation.Finding, mode Mode) validation.Level {
	if mode == Strict {
		return validation.Deny
	}
	if level, set := e.config.Checks[f.Check]; set && !f.Likely {
		return level
	}
	return f.Level
}

// file gives the finding its final level, and puts it in the verdict.
func (e *Engine) file(verdict *Verdict, f *validation.Finding, mode Mode) {
	if mode == Warn && f.Doubt == "" {
		f.Doubt = "the namespace is in warn mode"
	}
	switch f.Level = e.level(f, mode); {
	case f.Level == validation.Warn:
		verdict.Warned = append(verdict.Warned, f)
	case f.Doubt != "":
		f.Level, f.Message = validation.Warn, f.Message+" Not denied: "+f.Doubt+"."
		verdict.Spared = append(verdict.Spared, f)
	default:
		verdict.Denied = append(verdict.Denied, f)
	}
}

// undecodable denies a value of the wrong type, unless an API server has accepted it: then its
// types are newer than ours. Any other object that cannot be read is admitted with a note.
func (e *Engine) undecodable(request Request, err error) (verdict Verdict) {
	fieldErr, ok := errors.AsType[*workload.FieldError](err)
	if !ok || fieldErr.Validated && !request.Offline {
		verdict.Notes = []string{"jobgate did not check this object: " + text.Printable(text.Clip(err.Error(), 400))}
		return verdict
	}
	if f := validation.Undecodable(request.Kind, fieldErr); e.config.Checks[f.Check] != validation.Off {
		e.file(&verdict, f, request.Mode)
	}
	return verdict
}
