package engine

import (
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/workload"
)

// Check plays the creation of a manifest without a cluster: repairs first, then validation of the result.
func (e *Engine) Check(kind workload.Kind, manifest []byte) (Repairs, Verdict) {
	request := Request{Kind: kind, Object: manifest, Offline: true}
	repairs := e.Repair(request)
	request.Object = repairs.applyTo(manifest)
	return repairs, e.Validate(request)
}

// applyTo returns the manifest as it would run.
func (r Repairs) applyTo(manifest []byte) []byte {
	// The Job API defaults a status by itself, and most manifests need nothing else.
	if !slices.ContainsFunc(r.Changes, func(c defaulting.Change) bool { return c.Repair != defaulting.ConditionStatus }) {
		return manifest
	}
	patch, err := jsonpatch.DecodePatch(r.Patch())
	utilruntime.Must(err)
	patched, err := patch.Apply(manifest)
	utilruntime.Must(err)
	return patched
}
