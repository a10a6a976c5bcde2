package failure

import (
	"math/rand/v2"
	"testing"
)

func TestFitsAgreesWithRegexp(t *testing.T) {
	// Runs of up to four are enough for patterns of up to four atoms.
	var runs []string
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		if runs = append(runs, queue[0]); len(queue[0]) < 4 {
			queue = append(queue, queue[0]+"a", queue[0]+"b")
		}
	}
	f := form{literal("X "), {runOf: "ab"}, literal(" c"), {oneOf: []string{"1", "12"}}, literal("Z")}
	atoms := []string{"^", "$", "X", "x", " ", "a", "b+", "c", "1", "2", "3?", "Z", ".", ".*", `\d`, "[^a]", "(a|Z)", "(?i)", "|"}

	r, fitting := rand.New(rand.NewPCG(1, 1)), 0
	for range 5000 {
		var text string
		for range 1 + r.IntN(4) {
			text += atoms[r.IntN(len(atoms))]
		}
		pattern, want, budget := newPattern(text), false, maxSearchSteps
		for _, run := range runs {
			want = want || pattern.matches("X "+run+" c1Z") || pattern.matches("X "+run+" c12Z")
		}
		if got := pattern.fits(f, &budget); got != want {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
		if want {
			fitting++
		}
	}
	if fitting < 1000 || fitting > 4000 {
		t.Errorf("%d of 5000 patterns fit, which tests only one answer", fitting)
	}
}

func TestPatternFitsOnceTheBudgetIsSpent(t *testing.T) {
	budget := 0
	if !newPattern("other").fits(form{literal("message")}, &budget) {
		t.Error("an unfinished search must not claim that nothing fits")
	}
}
