package engine

import (
	"encoding/json/v2"
	"slices"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/workload"
)

// Repairs is what the engine would change in an object.
type Repairs struct {
	Changes []defaulting.Change
	// Exempted lists the repairs that the object's annotation held back.
	Exempted []string

	object []byte
}

// Repair finds the changes for an object. One that it cannot read gets none: validation names the cause.
func (e *Engine) Repair(request Request) Repairs {
	repairs := Repairs{object: request.Object}
	object, objectErr := defaulting.Decode(request.Object)
	var stored *defaulting.Object
	var storedErr error
	if request.Stored != nil {
		stored, storedErr = defaulting.Decode(request.Stored)
	}
	if objectErr != nil || storedErr != nil || workload.IsChild(request.Kind, object.Metadata.OwnerReferences) {
		return repairs
	}

	exempt := exemptions(object.Metadata.Annotations.Ignore)
	skip := func(repair *defaulting.Repair) bool {
		if on, set := e.config.Repairs[repair.ID]; set && !on {
			return true
		}
		if exempt.Has(repair.ID) && !slices.Contains(repairs.Exempted, repair.ID) {
			repairs.Exempted = append(repairs.Exempted, repair.ID)
		}
		return exempt.Has(repair.ID)
	}
	repairs.Changes = defaulting.Patch(request.Kind, object, stored, defaulting.Options{
		Skip: skip, TTLSecondsAfterFinished: e.config.TTLSecondsAfterFinished, IgnoreDisruptions: e.config.IgnoreDisruptions,
	})
	return repairs
}

// Patch returns the changes as a JSON Patch.
func (r Repairs) Patch() []byte {
	patch, err := json.Marshal(r.Changes, json.Deterministic(true), apijson.Options)
	utilruntime.Must(err)
	return patch
}

// Remarks words the changes of the repairs that include accepts.
func (r Repairs) Remarks(include func(*defaulting.Repair) bool) []Remark {
	var remarks []Remark
	places := places{object: r.object}
	for _, change := range r.Changes {
		if include(change.Repair) {
			remarks = append(remarks, Remark{change.Repair.ID, change.Path, places.of(change.Path), change.Repair.Notice})
		}
	}
	return remarks
}
