package validation

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/apiserver"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// remedies adds what to write instead, for the common faults where Kubernetes' own words leave it open.
var remedies = []struct{ field, words, remedy string }{
	{".volumeMounts[", "is not defined", "Add a volume of that name, or remove the mount."},
	{".resources.limits", "non overcommitable", "Give each GPU or other extended resource a limit equal to its request."},
	{".restartPolicy", "when podFailurePolicy is specified", "Set restartPolicy: Never."},
	{".action", "requires the backoffLimitPerIndex", "Set backoffLimitPerIndex, or use FailJob."},
	{".podFailurePolicy.rules[", "specifying both", "Split it into two rules."},
	{"spec", "not a recognized job failure reason", "The reasons are " + strings.Join(failure.Reasons, ", ") + "."},
	{".values", "must be ordered", "Sort the values in ascending order."},
	{"spec.", "requires indexed completion mode", "Set completionMode: Indexed, or remove this field."},
	{"spec.completions", "when completion mode is Indexed", "Set it, usually to the value of parallelism."},
	{".resources.requests[storage]", "is required", "Give the claim a size, such as 10Gi."},
}

// reword replaces the words that mislead without the template at hand.
func reword(t *workload.Template, fault apiserver.Fault) apiserver.Fault {
	hasPolicy := t.Job.Spec.PodFailurePolicy != nil
	switch {
	// Kubernetes says so of Always, which is also its default.
	case strings.HasSuffix(fault.Field, "template.spec.restartPolicy") && fault.Type == field.ErrorTypeRequired:
		fault.Type, fault.Text = field.ErrorTypeNotSupported, "a Job's pods must end, so write Never or OnFailure"
		if hasPolicy {
			fault.Text = "a Job with a podFailurePolicy needs restartPolicy: Never"
		}
	case strings.HasSuffix(fault.Field, "spec.podReplacementPolicy") && hasPolicy:
		fault.Text = "a Job with a podFailurePolicy only replaces pods that have failed. Write Failed, or leave it out"
	case strings.HasSuffix(fault.Field, ".onExitCodes.containerName") && len(t.Pod().Containers) > 0:
		var names []string
		for c := range t.Containers() {
			names = append(names, c.Name)
		}
		fault.Text = "the pod has no container " + text.Quote(fault.Value) + ". Name one that it has, such as " + text.Quote(text.Nearest(fault.Value, names))
	}
	return fault
}

// remedyFor returns a sentence with a leading space, or nothing.
func remedyFor(fault apiserver.Fault) string {
	for _, r := range remedies {
		if strings.Contains(fault.Field, r.field) && strings.Contains(fault.Text, r.words) {
			return " " + r.remedy
		}
	}
	return ""
}
