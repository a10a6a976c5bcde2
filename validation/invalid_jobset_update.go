package validation

import (
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/jobsetapi"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/workload"
)

var invalidJobSetUpdate = &Check{
	ID:      "invalid-jobset-update",
	Level:   Deny,
	Reads:   StoredObject,
	Summary: "An update gives a JobSet something that JobSet's webhook refuses in a new one.",
	Doc: "JobSet validates `failurePolicy`, `coordinator` and `volumeClaimPolicies` only when it creates the object, yet an " +
		"update may add any of them, or change the coordinator. A rule for a replicated job that does not exist is then stored, and " +
		"never acts. jobgate runs JobSet's own validation on such an update, and reports what the stored object would not " +
		"be refused for. The example is an update of its own fix.",
	Workload: func(p *Pass) {
		// invalid-jobset has already run the same validation on a file.
		if p.Kind != workload.JobSet || p.Source == FromFile || !changesUnvalidatedFields(p) {
			return
		}
		faults, checked := jobsetapi.Recreate(p.API.Gates, p.Raw, p.JobSet)
		storedFaults, storedChecked := jobsetapi.Recreate(p.API.Gates, p.Stored().Raw, p.Stored().JobSet)
		if !checked || !storedChecked {
			p.ReportLikely(fieldpath.New("spec"), "JobSet does not validate what this update adds, and the JobSet is too large for jobgate to do so. Try it as a new JobSet with --dry-run=server.")
			return
		}
		key := func(f fault.Fault) [2]string { return [2]string{f.Path.String(), f.Text} }
		known := sets.New(lists.Map(storedFaults, key)...)
		for _, f := range faults {
			if !known.Has(key(f)) {
				p.reportJobSetRefusal("a new JobSet would be refused for this: ", f)
			}
		}
	},
}

func changesUnvalidatedFields(p *Pass) bool {
	spec := &p.JobSet.Spec
	if spec.FailurePolicy == nil && spec.Coordinator == nil && len(spec.VolumeClaimPolicies) == 0 || p.Stored() == nil {
		return false
	}
	stored := &p.Stored().JobSet.Spec
	return spec.FailurePolicy != nil && stored.FailurePolicy == nil || len(spec.VolumeClaimPolicies) > 0 && len(stored.VolumeClaimPolicies) == 0 ||
		spec.Coordinator != nil && !equality.Semantic.DeepEqual(spec.Coordinator, stored.Coordinator)
}
