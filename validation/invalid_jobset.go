package validation

import (
	"fmt"
	"strings"

	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/internal/apiserver"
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
		for _, fault := range p.Server.CreateJobSet(p.Raw, p.JobSet) {
			if p.Stopped() {
				return
			}
			reportFault(p, placeRefusal(&p.JobSet.Spec, fault), "the JobSet is refused: ", fault, "")
		}
	},
}

// placeRefusal finds the field for the refusals that JobSet's webhook gives without one, by the names in them.
func placeRefusal(spec *jobset.JobSetSpec, fault apiserver.Fault) string {
	path := fault.Field
	at := func(words, format string, args ...any) {
		if path == "spec" && strings.Contains(fault.Text+" ", words) {
			path = fmt.Sprintf(format, args...)
		}
	}
	if spec.FailurePolicy != nil && path == "spec" {
		for r, rule := range spec.FailurePolicy.Rules {
			at("rule name '"+rule.Name+"'", "%s.name", jobSetRulePath(r))
			for i, reason := range rule.OnJobFailureReasons {
				at("reason '"+reason+"'", "%s.onJobFailureReasons[%d]", jobSetRulePath(r), i)
			}
			for i, target := range rule.TargetReplicatedJobs {
				at("name '"+target+"' in failure policy", "%s.targetReplicatedJobs[%d]", jobSetRulePath(r), i)
			}
		}
	}
	for i, target := range spec.SuccessPolicy.TargetReplicatedJobs {
		at("name '"+target+"' does not appear", "spec.successPolicy.targetReplicatedJobs[%d]", i)
	}
	for r := range spec.ReplicatedJobs {
		for i, dependency := range spec.ReplicatedJobs[r].DependsOn {
			at(": "+spec.ReplicatedJobs[r].Name+" cannot depend on replicatedJob: "+dependency.Name+" ", "spec.replicatedJobs[%d].dependsOn[%d]", r, i)
		}
	}
	at("DependsOn can't be set for the first", "spec.replicatedJobs[0].dependsOn")
	at("StartupPolicy and DependsOn", "spec.startupPolicy.startupPolicyOrder")
	at("coordinator", "spec.coordinator")
	at("rule name", "spec.failurePolicy.rules")
	at("failure policy", "spec.failurePolicy")
	return path
}
