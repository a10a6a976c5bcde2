// Package text words messages for people, and keeps what users wrote from acting on a terminal or a log.
package text

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/jobgate/jobgate/internal/lists"
)

const (
	maxQuoted = 80
	maxListed = 5
	// typo is as many edits as a slip of the hand makes.
	typo = 2
)

// Printable escapes every rune that is not plainly visible: controls, line breaks and direction marks.
func Printable(s string) string {
	hidden := func(r rune) bool { return !strconv.IsPrint(r) }
	if !strings.ContainsFunc(s, hidden) && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if hidden(r) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Clip cuts s to at most limit runes, and marks the cut.
func Clip(s string, limit int) string {
	count, cut := 0, 0
	for offset := range s {
		switch count {
		case limit - 1:
			cut = offset
		case limit:
			return s[:cut] + "…"
		}
		count++
	}
	return s
}

// Quote shows a user's value inside a message.
func Quote[S ~string](s S) string {
	return strconv.Quote(Clip(string(s), maxQuoted))
}

// List writes "a, b and c". It counts the items past the first few.
func List[T any](format string, items []T) string {
	words := lists.Map(items[:min(len(items), maxListed)], func(item T) string { return fmt.Sprintf(format, item) })
	if len(items) > maxListed {
		words = append(words, fmt.Sprintf("%d more", len(items)-maxListed))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Plural picks the form that agrees with n.
func Plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Count writes "1 pod" or "2 pods".
func Count[N ~int | ~int32 | ~int64](n N, noun string) string {
	return fmt.Sprintf("%d %s", n, Plural(int(n), noun, noun+"s"))
}

// Distance counts the edits between two names, ignoring case.
func Distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(Clip(a, maxQuoted)), strings.ToLower(Clip(b, maxQuoted)))
}

// IsTypo reports whether name is near enough to be a misspelling of meant rather than another word.
func IsTypo(name, meant string) bool {
	return Distance(name, meant) <= typo
}

// Nearest returns the known name that is most like name.
func Nearest(name string, known []string) string {
	unlikeness := func(candidate string) float64 {
		distance := float64(Distance(name, candidate))
		// A name that is part of the candidate ranks just after a typo, however much of it is missing.
		if distance > typo && isPart(name, candidate) {
			return typo + 1 - 1/distance
		}
		return distance
	}
	return slices.MinFunc(known, func(a, b string) int { return cmp.Compare(unlikeness(a), unlikeness(b)) })
}

// Suggest returns the nearest known name, if it is near enough to have been meant.
func Suggest(name string, known []string) (string, bool) {
	if len(known) == 0 {
		return "", false
	}
	nearest := Nearest(name, known)
	return nearest, Distance(name, nearest) <= max(typo, 2*max(len(name), len(nearest))/5) || isPart(name, nearest)
}

func isPart(name, of string) bool {
	return len(name) > typo && strings.Contains(strings.ToLower(of), strings.ToLower(name))
}

// Unknown says that name is not one of known, and what might have been meant.
func Unknown(what, name string, known []string) error {
	switch nearest, near := Suggest(name, known); {
	case near:
		return fmt.Errorf("unknown %s %s; did you mean %q?", what, Quote(name), nearest)
	case len(known) <= maxListed+1:
		return fmt.Errorf("unknown %s %s; it must be one of %s", what, Quote(name), Printable(strings.Join(known, ", ")))
	default:
		return fmt.Errorf("unknown %s %s; none is like it, and the nearest is %q", what, Quote(name), nearest)
	}
}
