package validation

import (
	"strings"

	"github.com/jobgate/jobgate/internal/apiserver"
)

// remedies adds what to write instead, for the common faults where Kubernetes' own words leave it open.
var remedies = []struct{ field, words, remedy string }{
	{".volumeMounts[", "is not defined", "Add a volume of that name, or remove the mount."},
	{".resources.limits", "non overcommitable", "Give each GPU or other extended resource a limit equal to its request."},
	{".restartPolicy", "when podFailurePolicy is specified", "Set restartPolicy: Never."},
	{".action", "requires the backoffLimitPerIndex", "Set backoffLimitPerIndex, or use FailJob."},
	{".podFailurePolicy.rules[", "specifying both", "Split it into two rules."},
	{".values", "must be ordered", "Sort the values in ascending order."},
	{"spec.", "requires indexed completion mode", "Set completionMode: Indexed, or remove this field."},
	{"spec.completions", "when completion mode is Indexed", "Set it, usually to the value of parallelism."},
	{".resources.requests[storage]", "is required", "Give the claim a size, such as 10Gi."},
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
