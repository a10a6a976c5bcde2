package validation

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/workload"
)

// View is what is known of one workload's namespace. What could not be read is left empty, and the checks on it stay silent.
type View struct {
	NamespaceLabels map[string]string
	LimitRanges     []*corev1.LimitRange
	// LimitRangesUnread is true if some may be missing from the list, along with the defaults that they give.
	LimitRangesUnread bool
	Quotas            []*corev1.ResourceQuota
	// DefaultPriorityClass is what a pod gets that names none. It is nil if the classes were not read.
	DefaultPriorityClass *string
	// Targets has the objects that the workload refers to, but for those of which nothing is known.
	Targets map[workload.Target]Target
	// DryRuns has what the API server said to each template's Job and pod, if it was asked.
	DryRuns map[*workload.Template]DryRun
}

// Parts is a set of the parts of a View, which can each be read again by themselves.
type Parts uint8

// The parts.
const (
	LabelsPart Parts = 1 << iota
	// LimitsPart is the LimitRanges and the quotas, with the classes that bear on them.
	LimitsPart
	// MissingTargetsPart is the targets that do not exist.
	MissingTargetsPart
)

// RestsOn returns the parts of the view that could make one of the check's findings untrue, if they were behind.
func (c *Check) RestsOn() Parts {
	switch {
	case !c.ReadsCluster():
		return 0
	case c == podSecurity || c == modeLabelUnknown:
		return LabelsPart
	case c == quota || c == limitRange:
		return LimitsPart
	case c == missingReference:
		return MissingTargetsPart
	default:
		return LabelsPart | LimitsPart | MissingTargetsPart
	}
}

// Target is an object that a workload refers to. One that is neither stored nor applied does not exist.
type Target struct {
	// Stored is true if the cluster has it, and Applied if it is among the files that are applied with the workload.
	Stored, Applied bool
	// Annotations are those of an applied object.
	Annotations map[string]string
	// Keys are those of a Secret or a ConfigMap. They are nil if they were not read.
	Keys sets.Set[string]
	// Overhead is what a RuntimeClass adds to each pod.
	Overhead corev1.ResourceList
}

// DryRun is the API server's answer to the creation of a Job, or to that of its pod if it admitted the Job.
type DryRun struct {
	// Step is JobCreation or PodCreation.
	Step Step
	// Refusal is empty if the object was admitted.
	Refusal string
	// ByPolicy is true if an admission policy or a webhook refused, and not the API server's own rules.
	ByPolicy bool
	// Doubt says why the real request may be admitted all the same.
	Doubt string
}

// makesPods reports whether the controllers get as far as sending a pod of the template.
func (p *Pass) makesPods(t *workload.Template) bool {
	return t.Job != nil && t.Pods() > 0 && !p.faulted(t, invalidJob)
}

// faulted reports whether one of the checks, which must come earlier in the catalogue, has a finding in the template.
func (p *Pass) faulted(t *workload.Template, checks ...*Check) bool {
	return slices.ContainsFunc(checks, func(check *Check) bool { return p.faulty.Has(templateFault{t, check}) })
}

// admittedPod returns the template's first pod with what the API server's admission adds before it judges a pod.
func (p *Pass) admittedPod(t *workload.Template) *corev1.Pod {
	if pod := p.cachedPods[t]; pod != nil {
		return pod
	}
	pod := p.API.WithLimitDefaults(p.API.FirstPod(t.Job), p.View.LimitRanges)
	pod.Spec.PriorityClassName = cmp.Or(pod.Spec.PriorityClassName, ptr.Deref(p.View.DefaultPriorityClass, ""))
	if class := pod.Spec.RuntimeClassName; class != nil && pod.Spec.Overhead == nil {
		pod.Spec.Overhead = p.View.Targets[workload.Target{Kind: workload.RuntimeClass, Name: *class}].Overhead
	}
	p.cachedPods[t] = pod
	return pod
}

// askAdministrator ends the message of a fault that lies in a namespace's settings as much as in the workload.
const askAdministrator = "or ask the namespace's administrator"
