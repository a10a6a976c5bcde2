package validation

import (
	"github.com/jobgate/jobgate/workload"
)

const invalidJobSetID = "invalid-jobset"

var invalidJobSet = &Check{
	ID:      invalidJobSetID,
	Level:   Deny,
	Summary: "The JobSet CRD or JobSet's own webhook would refuse it.",
	Doc: "`jobgate check` runs the CRD's schema and JobSet's own webhook code, since no cluster is there to do so. " +
		"Features behind JobSet's gates pass unless the config turns the gate off. A misspelt or " +
		"misplaced field is denied. One that is like no other is a warning, since the cluster may be newer.",
	Workload: func(p *Pass) {
		if !p.Offline || p.Kind != workload.JobSet || p.Validated() {
			return
		}
		reportUnknownFields(p)
		for _, fault := range p.Server.CreateJobSet(p.Raw, p.Meta.Namespace, p.Meta.Name) {
			reportFault(p, fault.Field, "the JobSet is refused: ", fault, "")
		}
	},
}
