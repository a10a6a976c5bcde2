// Package apiserver answers "would the API server accept this?" by running Kubernetes' own
// defaulting and validation. It is the only importer of k8s.io/kubernetes, and the only package
// that touches the process-wide feature gates.
package apiserver

import (
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/component-base/featuregate"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/batch"
	_ "k8s.io/kubernetes/pkg/apis/batch/install" // defaults, conversion and declarative validation
	_ "k8s.io/kubernetes/pkg/apis/core/install"  // the same for pods and claims
	"k8s.io/kubernetes/pkg/capabilities"
)

// Server stands in for an API server with a given setting of feature gates. It is safe for concurrent use.
type Server struct {
	settings map[string]bool
	gates    *gates
	// open are the alpha and beta gates that settings leaves at their default, and contrary has them all flipped.
	open          []featuregate.Feature
	contrary      *gates
	turnsGatesOff bool
}

// New returns a Server with the given gates, which are among GateNames, and all others at their default.
func New(settings map[string]bool) *Server {
	// Whether privileged containers are allowed is the cluster's choice, and nearly all allow them.
	capabilities.Setup(true, 0)
	board()
	s := &Server{settings: settings, turnsGatesOff: slices.Contains(slices.Collect(maps.Values(settings)), false)}
	s.gates, s.open = resolveGates(settings)
	s.contrary = s.gates.flipped(s.open)
	return s
}

// Sets reports whether the gate's value is known rather than assumed.
func (s *Server) Sets(gate string) bool {
	_, set := s.settings[gate]
	return set
}

// Default fills in the API's defaults, as decoding a request does.
func (s *Server) Default(object runtime.Object) {
	if job, isJob := object.(*batchv1.Job); isJob {
		defaultPullPolicies(&job.Spec.Template.Spec)
	}
	s.gates.run(func() { legacyscheme.Scheme.Default(object) })
}

// Stored returns a defaulted job without the pod fields of gates that the settings turn off.
func (s *Server) Stored(job *batchv1.Job) *batchv1.Job {
	if !s.turnsGatesOff {
		return job
	}
	internal := convert(job.DeepCopy(), &batch.Job{})
	s.gates.run(func() { podutil.DropDisabledTemplateFields(&internal.Spec.Template, nil) })
	return convert(internal, &batchv1.Job{})
}

// convert may share memory between from and to.
func convert[T runtime.Object](from runtime.Object, to T) T {
	utilruntime.Must(legacyscheme.Scheme.Convert(from, to, nil))
	return to
}
