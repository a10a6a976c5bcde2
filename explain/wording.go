package explain

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/text"
)

func times[N ~int32 | ~int64](n N) string {
	if n == 1 {
		return "once"
	}
	return text.Count(n, "time")
}

func conditionWords(c failure.Condition) string {
	if c.Status == corev1.ConditionTrue {
		return string(c.Type)
	}
	return fmt.Sprintf("%s=%s", c.Type, c.Status)
}

func timestamp(t time.Time) string {
	return t.UTC().Format(time.RFC3339)
}

func joinReason(reason, message string) string {
	if reason == "" || message == "" {
		return reason + message
	}
	return reason + ": " + message
}

// capitalize is for jobgate's own words, which are ASCII.
func capitalize(s string) string {
	return strings.ToUpper(s[:1]) + s[1:]
}

// typeAndName names an object as kubectl's arguments do.
func typeAndName[Kind ~string](kind Kind, name string) string {
	return strings.ToLower(string(kind)) + "/" + name
}

// fewNames keeps a list of any length to about a line.
func fewNames(names []string) string {
	if len(names) > 2 {
		return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
	}
	return text.List("%s", names)
}
