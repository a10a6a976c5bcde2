// Package engine applies config, modes, exemptions and the stored object to repairs and checks.
// The webhook and the commands share it.
package engine

import (
	"slices"
	"sync/atomic"

	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/kubeapi"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// Engine is safe for concurrent use.
type Engine struct {
	config Config
	api    *atomic.Pointer[kubeapi.Validator]
	// cluster is nil if nothing is known of one.
	cluster Cluster
	// checks is the catalogue without the checks that are off.
	checks []*validation.Check
}

// New returns an Engine for the config.
func New(config Config) *Engine {
	e := &Engine{config: config, api: &atomic.Pointer[kubeapi.Validator]{}}
	e.Follow(kubeapi.Release{})
	for _, check := range validation.Catalogue {
		if config.Checks[check.ID] != validation.Off {
			e.checks = append(e.checks, check)
		}
	}
	return e
}

// Reads reports whether a check that is not off needs the input, so that a caller can save the cost of getting it.
func (e *Engine) Reads(input validation.Input) bool {
	return slices.ContainsFunc(e.checks, func(check *validation.Check) bool { return check.Reads == input })
}

// Mode is how a namespace treats findings.
type Mode string

// The modes. In a namespace labelled off, jobgate is not called at all.
const (
	Enforce Mode = ""
	Audit   Mode = "audit"
	Warn    Mode = "warn"
	Strict  Mode = "strict"
)

// Request is an object to be created or updated.
type Request struct {
	Kind workload.Kind
	// Namespace applies if the object names none.
	Namespace string
	// Object and Stored are JSON. Stored is nil on create.
	Object, Stored []byte
	Mode           Mode
	Source         validation.Source
	// Spelling, if set, returns a value as its file has it, or "".
	Spelling func(fieldpath.Path) string
}
