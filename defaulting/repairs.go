// Package defaulting turns a raw object, and on update the stored one, into a minimal JSON Patch.
package defaulting

import (
	"slices"

	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/workload"
)

// Repair is one kind of change.
type Repair struct {
	ID string
	// When and Does describe it in the reference.
	When, Does string
	// Notice tells the author what was, or would be, changed. Changes that the author need not hear of have none.
	Notice string
	// Announced is true if the webhook passes Notice on as a warning.
	Announced bool
}

// The repairs, and the two defaults that are off until configured.
var (
	NullField = &Repair{
		ID: "null-field", When: "A `podFailurePolicy`, or an optional field of one, is null", Does: "Removes it. `onPodConditions: []` stays",
		Notice: "a null sets nothing, and JobSet's schema refuses one, so jobgate removes it. Leave it out.",
	}
	EmptyField = &Repair{
		ID:     "empty-field",
		When:   "In a JobSet, a `dataSource` or `dataSourceRef` of kind `PersistentVolumeClaim` has no `apiGroup`, or a `projected` volume has no `sources`",
		Does:   "Sets `\"\"` or `[]`, where JobSet's defaulter would write a null that its CRD refuses",
		Notice: "JobSet's webhook writes a null in its absence, which the CRD refuses, so jobgate sets the empty value. Write it out.",
	}
	ConditionStatus = &Repair{
		ID: "condition-status", When: "A condition pattern's `status` is absent, null or empty", Does: "Sets `\"True\"`, the documented default",
	}
	ExitCodeOrder = &Repair{
		ID: "exit-code-order", When: "Exit code `values` are unsorted or repeated", Does: "Sorts them and drops repeats",
		Notice: "the Job API refuses unsorted or repeated values, so jobgate sorts them. Write them in ascending order.",
	}
	RestartPolicy = &Repair{
		ID: "restart-policy", When: "A JobSet template with replicas has a `podFailurePolicy` and no `restartPolicy`", Does: "Sets `Never`, with a warning",
		Notice: "podFailurePolicy forbids JobSet's default of OnFailure, so jobgate sets Never. Write restartPolicy: Never.", Announced: true,
	}
	Completions = &Repair{
		ID: "completions", When: "An Indexed template (JobSet's default) with replicas has `parallelism` of 1 or more and no `completions`",
		Does:   "Sets it to `parallelism`, with a warning. A value that was set so rises with `parallelism`, and in a CronJob or JobSet also falls when a manifest lowers it",
		Notice: "an Indexed Job needs completions, so jobgate sets it to the value of parallelism. Write it out.", Announced: true,
	}
	Reapply = &Repair{
		ID: "reapply", When: "An update of a Job or JobSet lacks what creation filled in: these repairs, JobSet's own defaults, rule names. " +
			"Or a client-side apply would undo what a queue wrote when it started the workload",
		Does: "Puts it back, only where that gives the stored value",
	}
	Withdraw = &Repair{
		ID: "withdraw", When: "An update of a CronJob no longer fits a `completions` or `podFailurePolicy` that jobgate added", Does: "Removes it, with a warning",
		Notice: "jobgate added this field, and removes it now that the rest of the template no longer fits it.", Announced: true,
	}

	DefaultTTL = &Repair{
		ID: "default-ttl", When: "`defaults.ttlSecondsAfterFinished` is configured, and a new Job or JobSet has no TTL, no owner, and no mark of Argo CD or Flux", Does: "Sets it. Never in a template",
	}
	IgnoreDisruptions = &Repair{
		ID:   "ignore-disruptions",
		When: "`defaults.ignoreDisruptions` is on, and a JobSet's or CronJob's template has `restartPolicy: Never`, no `podFailurePolicy` and no `podReplacementPolicy`",
		Does: "Adds a policy that ignores `DisruptionTarget`",
	}

	Repairs  = []*Repair{NullField, EmptyField, ConditionStatus, ExitCodeOrder, RestartPolicy, Completions, Reapply, Withdraw}
	Defaults = []*Repair{DefaultTTL, IgnoreDisruptions}
	All      = slices.Concat(Repairs, Defaults)
)

// Options selects the changes.
type Options struct {
	// Skip, if set, is asked before each change, and turns it down by returning true.
	Skip func(*Repair) bool

	TTLSecondsAfterFinished *int32
	IgnoreDisruptions       bool
}

// Patch returns the changes for object. stored is nil on create.
func Patch(kind workload.Kind, object, stored *Object, options Options) []Change {
	if object.Spec == nil {
		return nil
	}
	// A CronJob is mutable, so its updates are repaired like a creation.
	p := &patcher{Options: options, written: object, stored: stored, restoring: stored != nil && kind != workload.CronJob}
	templates := templatesOf(kind, object, stored)
	for _, t := range templates {
		p.repairJob(t)
	}
	if kind == workload.JobSet {
		at, old := fieldpath.New("spec"), &spec{}
		if p.restoring && stored.Spec != nil {
			old = stored.Spec
		}
		p.fillClaims(at.Field("volumeClaimPolicies"), object.Spec.VolumeClaimPolicies, old.VolumeClaimPolicies)
		if p.restoring {
			p.restoreJobSetDefaults(at, object.Spec, old)
		}
	}
	if p.restoring {
		p.keepQueueEdits(kind, templates)
	}
	p.addTTL(kind)
	if len(p.changes) > MaxChanges {
		return nil
	}
	return p.changes
}
