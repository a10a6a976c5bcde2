package apiserver

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	apiserverfeatures "k8s.io/apiserver/pkg/features"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	jobsetfeatures "sigs.k8s.io/jobset/pkg/features"
)

// gates is one setting of every feature gate.
type gates struct {
	enabled map[featuregate.Feature]bool
}

// Kubernetes reads its gates from a global. switchboard takes that global's place, so that one
// process can ask the same question under several settings.
type switchboard struct {
	featuregate.FeatureGate
	inUse   sync.RWMutex
	current atomic.Pointer[gates]
}

var board = sync.OnceValue(func() *switchboard {
	b := &switchboard{FeatureGate: utilfeature.DefaultFeatureGate}
	b.current.Store(&gates{})
	utilfeature.DefaultFeatureGate = b
	return b
})

func (b *switchboard) Enabled(name featuregate.Feature) bool {
	if on, known := b.current.Load().enabled[name]; known {
		return on
	}
	return b.FeatureGate.Enabled(name)
}

// run calls f with g as the process's gates. Calls under the same gates run side by side.
func (g *gates) run(f func()) {
	b := board()
	b.inUse.RLock()
	if b.current.Load() == g {
		defer b.inUse.RUnlock()
		f()
		return
	}
	b.inUse.RUnlock()

	b.inUse.Lock()
	defer b.inUse.Unlock()
	b.current.Store(g)
	f()
}

// flipped returns g with the named gates inverted.
func (g *gates) flipped(names []featuregate.Feature) *gates {
	enabled := maps.Clone(g.enabled)
	for _, name := range names {
		enabled[name] = !enabled[name]
	}
	return &gates{enabled}
}

// knownGates returns Kubernetes' and JobSet's gates, without the switches for whole stages.
func knownGates() map[featuregate.Feature]featuregate.FeatureSpec {
	specs := utilfeature.DefaultMutableFeatureGate.GetAll()
	delete(specs, "AllAlpha")
	delete(specs, "AllBeta")
	return specs
}

// GateNames lists the feature gates that New accepts.
func GateNames() []string {
	var names []string
	for name := range knownGates() {
		names = append(names, string(name))
	}
	slices.Sort(names)
	return names
}

// jobSetGates only ever allow more in a JobSet, so they are taken to be on.
var jobSetGates = []featuregate.Feature{
	jobsetfeatures.InPlaceRestart, jobsetfeatures.RestartJob, jobsetfeatures.JobSetActiveDeadlineSeconds, jobsetfeatures.JobSetWorkloadAwareSchedulingAPI,
}

// resolveGates lays the settings over the defaults. It also returns the alpha and beta gates left
// open, which a real cluster may have either way.
func resolveGates(settings map[string]bool) (resolved *gates, open []featuregate.Feature) {
	resolved = &gates{enabled: map[featuregate.Feature]bool{}}
	specs := knownGates()
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		spec := specs[name]
		on, set := settings[string(name)]
		unstable := spec.PreRelease == featuregate.Alpha || spec.PreRelease == featuregate.Beta
		switch {
		case set:
		case slices.Contains(jobSetGates, name):
			on = true
		case unstable && !spec.LockToDefault:
			on, open = spec.Default, append(open, name)
		default:
			on = spec.Default
		}
		resolved.enabled[name] = on
	}
	// This gate only logs where Kubernetes' two validators disagree, in time quadratic in the faults.
	resolved.enabled[apiserverfeatures.DeclarativeValidation] = false
	return resolved, open
}
