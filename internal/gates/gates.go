// Package gates decides what Kubernetes' code sees when it asks for a feature gate.
package gates

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
	apiserverfeatures "k8s.io/apiserver/pkg/features"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	_ "k8s.io/kubernetes/pkg/features" // registers Kubernetes' gates
	jobsetfeatures "sigs.k8s.io/jobset/pkg/features"

	"github.com/jobgate/jobgate/internal/lists"
)

// Setting has a value for every feature gate.
type Setting struct {
	enabled map[featuregate.Feature]bool
}

// Flipped returns the setting with the named gates inverted.
func (s *Setting) Flipped(names []string) *Setting {
	enabled := maps.Clone(s.enabled)
	for _, name := range names {
		enabled[featuregate.Feature(name)] = !enabled[featuregate.Feature(name)]
	}
	return &Setting{enabled}
}

// Names lists Kubernetes' and JobSet's gates.
func Names() []string {
	names := lists.Map(slices.Sorted(maps.Keys(utilfeature.DefaultMutableFeatureGate.GetAll())), func(name featuregate.Feature) string { return string(name) })
	return slices.DeleteFunc(names, func(name string) bool { return name == "AllAlpha" || name == "AllBeta" })
}

// jobSetGates only ever allow more in a JobSet, so they are taken to be on.
var jobSetGates = []featuregate.Feature{
	jobsetfeatures.InPlaceRestart, jobsetfeatures.RestartJob, jobsetfeatures.JobSetActiveDeadlineSeconds, jobsetfeatures.JobSetWorkloadAwareSchedulingAPI,
}

// Resolve lays the known values over the defaults of a Kubernetes release, which is nil for the one that
// jobgate is built with. It also returns the alpha and beta gates that a real cluster may have either way.
func Resolve(release *version.Version, known map[string]bool) (setting *Setting, uncertain []string) {
	setting = &Setting{enabled: map[featuregate.Feature]bool{}}
	current, history := utilfeature.DefaultMutableFeatureGate.GetAll(), utilfeature.DefaultMutableFeatureGate.GetAllVersioned()
	for _, name := range Names() {
		gate := featuregate.Feature(name)
		on, isKnown := known[name]
		spec := current[gate]
		// These gates choose between two implementations of the same rules, and only ours is complete.
		ours := strings.HasPrefix(name, string(apiserverfeatures.DeclarativeValidation))
		if release != nil && !ours {
			spec = specAt(release, history[gate])
		}
		switch {
		case isKnown && !ours:
		case slices.Contains(jobSetGates, gate):
			on = true
		case !ours && !spec.LockToDefault && (spec.PreRelease == featuregate.Alpha || spec.PreRelease == featuregate.Beta):
			on, uncertain = spec.Default, append(uncertain, name)
		default:
			on = spec.Default
		}
		setting.enabled[gate] = on
	}
	// This gate only logs where Kubernetes' two validators disagree, in time quadratic in the faults.
	setting.enabled[apiserverfeatures.DeclarativeValidation] = false
	return setting, uncertain
}

func specAt(release *version.Version, history featuregate.VersionedSpecs) featuregate.FeatureSpec {
	for _, spec := range slices.Backward(history) {
		if release.AtLeast(spec.Version) {
			return spec
		}
	}
	return featuregate.FeatureSpec{PreRelease: featuregate.PreAlpha}
}
