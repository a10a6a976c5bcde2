package fault

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"k8s.io/kubernetes/pkg/util/parsers"

	"github.com/jobgate/jobgate/internal/text"
)

var cronRules = []rule{
	{invalid, at("spec.schedule"), schedule},
	{invalid, at("spec.timeZone"), func(s *site) string {
		return fmt.Sprintf("%s is not the name of a time zone. Write one from the IANA database, such as %s", text.Quote(s.Value), zoneLike(s.Value))
	}},
}

var cronFields = [...]struct{ name, values string }{
	{"minute", "0 to 59"}, {"hour", "0 to 23"}, {"day of the month", "1 to 31"}, {"month", "1 to 12 or JAN to DEC"}, {"day of the week", "0 (Sunday) to 6 or SUN to SAT"},
}

func parses(fields ...string) bool {
	_, err := parsers.ParseCronScheduleWithPanicRecovery(strings.Join(fields, " "))
	return err == nil
}

func schedule(s *site) string {
	const five = len(cronFields)
	written := strings.Fields(s.Value)
	if _, zone, found := strings.Cut(s.Value, "TZ="); found {
		zone, rest, _ := strings.Cut(zone, " ")
		return fmt.Sprintf("a schedule may not name its time zone. Write schedule: %s and timeZone: %s", text.Quote(strings.TrimSpace(rest)), text.Quote(zone))
	}
	if strings.HasPrefix(s.Value, "@") {
		return text.Quote(s.Value) + ` is not a schedule. Write @hourly, @daily, @weekly, @monthly, @yearly, or five fields such as "0 2 * * *"`
	}
	if len(written) != five {
		advice := `Write one such as "0 2 * * *", for 02:00 each day`
		switch {
		case len(written) > five && parses(written[1:five+1]...):
			advice = "If the first is seconds, write " + text.Quote(strings.Join(written[1:five+1], " "))
		case len(written) > five && parses(written[:five]...):
			advice = "Write " + text.Quote(strings.Join(written[:five], " "))
		}
		return fmt.Sprintf("%s has %s, and a schedule has five: minute, hour, day of the month, month and day of the week. %s",
			text.Quote(s.Value), text.Count(len(written), "field"), advice)
	}
	for i, field := range cronFields {
		alone := strings.Fields("* * * * *")
		if alone[i] = written[i]; !parses(alone...) {
			return fmt.Sprintf("%s is not a valid %s. Write values from %s, alone or in lists and rising ranges, or * for all", text.Quote(written[i]), field.name, field.values)
		}
	}
	return ""
}

// zones has a zone for the abbreviations that people write most.
var zones = map[string]string{
	"America/Los_Angeles": "PST PDT PT", "America/Denver": "MST MDT MT", "America/Chicago": "CST CDT CT", "America/New_York": "EST EDT ET",
	"Europe/London": "BST", "Europe/Berlin": "CET CEST", "Asia/Kolkata": "IST", "Asia/Singapore": "SGT", "Asia/Tokyo": "JST", "Asia/Seoul": "KST",
	"Australia/Sydney": "AEST AEDT", "Etc/UTC": "UTC GMT Z",
}

var zoneWord = regexp.MustCompile(`[a-z]+`)

// zoneLike returns the zone that was probably meant, or else any.
func zoneLike(written string) string {
	for zone, abbreviations := range zones {
		for abbreviation := range strings.FieldsSeq(abbreviations) {
			if strings.EqualFold(abbreviation, written) {
				return zone
			}
		}
	}
	mended := strings.ReplaceAll(strings.ToLower(text.Clip(strings.TrimSpace(written), maxName)), " ", "_")
	mended = zoneWord.ReplaceAllStringFunc(mended, func(word string) string { return strings.ToUpper(word[:1]) + word[1:] })
	if _, err := time.LoadLocation(mended); err == nil && strings.Contains(mended, "/") && mended != written {
		return mended
	}
	return "America/New_York or Etc/UTC"
}
