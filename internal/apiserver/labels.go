package apiserver

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/apis/batch"
	"k8s.io/utils/lru"
)

// The regular expressions for labels are a third of a Job's validation, and a cluster's Jobs share most of their labels.
var validLabels = lru.New(1024)

func validLabel(key, value string) bool {
	label := [2]string{key, value}
	if _, known := validLabels.Get(label); known {
		return true
	}
	valid := len(content.IsLabelKey(key)) == 0 && len(content.IsLabelValue(value)) == 0
	if valid {
		validLabels.Add(label, nil)
	}
	return valid
}

// unlessValid returns nil for labels that are all valid.
func unlessValid(labels map[string]string) map[string]string {
	for key, value := range labels {
		if !validLabel(key, value) {
			return labels
		}
	}
	return nil
}

// copyToValidate returns a deep copy that has the same faults as the Job, and no labels that are known to be valid.
func copyToValidate(defaulted *batchv1.Job) *batchv1.Job {
	job := *defaulted
	pod := &job.Spec.Template
	job.Labels, pod.Spec.NodeSelector = unlessValid(job.Labels), unlessValid(pod.Spec.NodeSelector)
	if generatesValidSelector(&job) {
		// An empty selector matches any labels, and keeps the API server from adding its own.
		job.Spec.ManualSelector, job.Spec.Selector, pod.Labels = new(true), &metav1.LabelSelector{}, unlessValid(pod.Labels)
	}
	return job.DeepCopy()
}

var generatedLabels = []string{batch.JobNameLabel, batch.LegacyJobNameLabel, batch.ControllerUidLabel, batch.LegacyControllerUidLabel}

// generatesValidSelector reports whether the API server would write the selector and its labels, and find no fault in them.
func generatesValidSelector(job *batchv1.Job) bool {
	written := func(key string) bool { return metav1.HasLabel(job.Spec.Template.ObjectMeta, key) }
	// A valid name differs from a valid label only in how long it may be.
	return job.Spec.Selector == nil && !*job.Spec.ManualSelector && len(job.Name) <= content.LabelValueMaxLength && !slices.ContainsFunc(generatedLabels, written)
}
