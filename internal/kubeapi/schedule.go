package kubeapi

import (
	"strings"
	"time"

	"k8s.io/kubernetes/pkg/util/parsers"
)

// NeverDue reports whether the CronJob controller can read a schedule, and finds no time that fits it.
func NeverDue(schedule string) bool {
	// Every month has a 29th in some year.
	if !strings.Contains(schedule, "30") && !strings.Contains(schedule, "31") {
		return false
	}
	parsed, err := parsers.ParseCronScheduleWithPanicRecovery(schedule)
	// The library looks five years ahead, which from this date includes a leap year.
	return err == nil && parsed.Next(time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)).IsZero()
}
