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
	// The Job API defaults a status by itself, and most manifests need nothing else.
	if slices.ContainsFunc(repairs.Changes, func(c defaulting.Change) bool { return c.Repair != defaulting.ConditionStatus }) {
		patch, err := jsonpatch.DecodePatch(repairs.Patch())
		utilruntime.Must(err)
		request.Object, err = patch.Apply(manifest)
		utilruntime.Must(err)
	}
	return repairs, e.Validate(request)
}
