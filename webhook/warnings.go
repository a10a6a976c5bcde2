package webhook

import (
	"unicode/utf8"

	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
)

// Once a request's warnings pass 4,096 runes, the API server cuts each to 256 and drops the rest.
// These shares leave some for the API server and other webhooks.
const (
	findingWarningRunes = 2900
	repairWarningRunes  = 650
	leftOutRunes        = 70
)

// warnings words the notes and findings in order, within a budget of runes. Findings that differ
// only in their template become one warning, and those that do not fit are counted.
func warnings(notes []string, findings []engine.Remark, budget int) []string {
	var lines []string
	budget -= leftOutRunes
	add := func(line string) bool {
		if budget -= utf8.RuneCountInString(line); budget >= 0 {
			lines = append(lines, line)
		}
		return budget >= 0
	}
	for _, note := range notes {
		add(note)
	}
	left := len(findings)
	for _, group := range lists.GroupBy(findings, sameButForTemplate) {
		if !add(foldedText(group)) {
			return append(lines, leftOut(left))
		}
		left -= len(group)
	}
	return lines
}

func sameButForTemplate(f engine.Remark) [3]string {
	_, inTemplate, _ := f.Path.InTemplate()
	return [3]string{f.Check, inTemplate.String(), f.Message}
}

func foldedText(group []engine.Remark) string {
	if len(group) == 1 {
		return group[0].String()
	}
	others := make([]int, len(group)-1)
	for i, f := range group[1:] {
		others[i], _, _ = f.Path.InTemplate()
	}
	return group[0].String() + " Also in replicatedJobs" + text.List("[%d]", others) + "."
}
