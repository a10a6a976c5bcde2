package explain

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/text"
)

// count writes "1 pod" or "2 pods".
func count[N ~int | ~int32 | ~int64](n N, noun string) string {
	return fmt.Sprintf("%d %s", n, text.Plural(int(n), noun, noun+"s"))
}

func times[N ~int32 | ~int64](n N) string {
	if n == 1 {
		return "once"
	}
	return count(n, "time")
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
