package defaulting

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/workload"
)

// repairJob covers one Job spec, of a Job or inside a template.
func (p *patcher) repairJob(kind workload.Kind, at *place, written, stored *jobSpec) {
	if written == nil {
		return
	}
	if stored == nil {
		stored = &jobSpec{}
	}
	policy := at.field("podFailurePolicy")
	if !p.addDisruptionRule(kind, policy, written, stored) {
		p.repairPolicy(policy, written.PodFailurePolicy, stored.PodFailurePolicy.value)
	}

	mode := batchv1.NonIndexedCompletion
	if kind == workload.JobSet {
		mode = workload.JobSetCompletionMode
		if written.CompletionMode == nil && p.restoring {
			p.set(Reapply, at.field("completionMode"), &mode, stored.CompletionMode)
		}
		p.fillRestartPolicy(at, written, stored)
	}
	if ptr.Deref(written.CompletionMode, mode) == batchv1.IndexedCompletion && written.Completions == nil && ptr.Deref(written.Parallelism, 0) >= 1 {
		p.set(Completions, at.field("completions"), written.Parallelism, stored.Completions)
	}
}

func (p *patcher) fillRestartPolicy(at *place, written, stored *jobSpec) {
	if written.Template.Spec == nil || written.restartPolicy() != "" {
		return
	}
	at = at.field("template").field("spec").field("restartPolicy")
	if written.PodFailurePolicy.value != nil {
		p.set(RestartPolicy, at, corev1.RestartPolicyNever, stored.restartPolicy())
	}
	if p.restoring {
		p.set(Reapply, at, workload.JobSetRestartPolicy, stored.restartPolicy())
	}
}

// addDisruptionRule leaves a plain Job alone: the API server has already filled in its
// podReplacementPolicy, so the author's choice cannot be told from the default.
func (p *patcher) addDisruptionRule(kind workload.Kind, at *place, written, stored *jobSpec) bool {
	// What an earlier config added is put back under any later one.
	wanted := p.IgnoreDisruptions || p.restoring
	if !wanted || kind == workload.Job || written.restartPolicy() != corev1.RestartPolicyNever ||
		written.PodFailurePolicy.value != nil || written.PodReplacementPolicy != nil {
		return false
	}
	disrupted := map[string]any{"type": string(corev1.DisruptionTarget), "status": string(corev1.ConditionTrue)}
	rule := map[string]any{"action": string(batchv1.PodFailurePolicyActionIgnore), "onPodConditions": []any{disrupted}}
	return p.set(IgnoreDisruptions, at, map[string]any{"rules": []any{rule}}, stored.PodFailurePolicy.value)
}
