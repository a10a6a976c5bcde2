package kubeapi

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	quota "k8s.io/apiserver/pkg/quota/v1"
	evaluators "k8s.io/kubernetes/pkg/quota/v1/evaluator/core"
	"k8s.io/utils/clock"
)

// The evaluators list objects only to count what is in use, which jobgate never asks.
var (
	podEvaluator   = evaluators.NewPodEvaluator(nil, clock.RealClock{})
	claimEvaluator = evaluators.NewPersistentVolumeClaimEvaluator(nil)
)

// Charge is what a ResourceQuota makes of one object.
type Charge struct {
	// Usage has the amounts that count against the quota.
	Usage corev1.ResourceList
	// Unspecified has the resources that the quota needs each container to state, and that one leaves out.
	Unspecified []corev1.ResourceName
}

// Charge evaluates a pod or a claim. It is empty for one outside the quota's scopes.
func (v *Validator) Charge(limits *corev1.ResourceQuota, object runtime.Object) (charge Charge) {
	evaluator := claimEvaluator
	if _, isPod := object.(*corev1.Pod); isPod {
		evaluator = podEvaluator
	}
	v.Gates.Run(func() {
		counted := evaluator.MatchingResources(quota.ResourceNames(limits.Spec.Hard))
		if len(counted) == 0 || !inScope(evaluator, limits, object) {
			return
		}
		slices.Sort(counted)
		if usage, err := evaluator.Usage(object); err == nil {
			charge.Usage = quota.RemoveZeros(quota.Mask(usage, counted))
		}
		if evaluator.Constraints(counted, object) != nil {
			charge.Unspecified = slices.DeleteFunc(counted, func(name corev1.ResourceName) bool {
				return evaluator.Constraints([]corev1.ResourceName{name}, object) == nil
			})
		}
	})
	return charge
}

// HasScope reports whether a quota is only for some objects.
func HasScope(limits *corev1.ResourceQuota) bool {
	return limits.Spec.ScopeSelector != nil || len(limits.Spec.Scopes) > 0
}

func inScope(evaluator quota.Evaluator, limits *corev1.ResourceQuota, object runtime.Object) bool {
	// Matches would only match the resources again.
	if !HasScope(limits) {
		return true
	}
	// The API server reads the status, into which a controller copies the spec. A manifest has only the spec.
	matches, err := evaluator.Matches(&corev1.ResourceQuota{Spec: limits.Spec, Status: corev1.ResourceQuotaStatus{Hard: limits.Spec.Hard}}, object)
	// An error here is a scope that is not valid, which no stored quota has.
	return err == nil && matches
}
