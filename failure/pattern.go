package failure

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// maxSearchSteps bounds one JobSet's pattern searches. Past it a pattern is taken to fit, which
// only ever keeps a warning back.
const maxSearchSteps = 1 << 21

// Pattern is one of a rule's onJobFailureMessagePatterns.
type Pattern struct {
	Text string
	// Err is why the pattern does not compile, in which case the controller skips it.
	Err error

	literal bool
	regexp  *regexp.Regexp
	program *syntax.Prog
}

func newPattern(text string) *Pattern {
	compiled, err := regexp.Compile(text)
	return &Pattern{Text: text, Err: err, literal: text == regexp.QuoteMeta(text), regexp: compiled}
}

func (p *Pattern) matches(message string) bool {
	return p.Err == nil && p.regexp.MatchString(message)
}

// implies reports that other is sure to match every message that p does. It knows only equal and literal patterns.
func (p *Pattern) implies(other *Pattern) bool {
	return p.Err == nil && other.Err == nil && (p.Text == other.Text || p.literal && other.literal && strings.Contains(p.Text, other.Text))
}

// fits reports whether the pattern matches some message of the form. It runs the pattern's
// automaton over all of them at once, and spends steps from the budget.
func (p *Pattern) fits(f form, budget *int) bool {
	if p.Err != nil || *budget <= 0 {
		return p.Err == nil
	}
	if p.program == nil {
		// Neither can fail, since the same text compiled above.
		parsed, _ := syntax.Parse(p.Text, syntax.Perl)
		p.program, _ = syntax.Compile(parsed.Simplify())
	}
	s := &search{program: p.program, budget: budget, visited: make([]int, len(p.program.Inst))}
	*budget -= len(s.visited) / 64

	// Every form starts and ends with a literal, so anchors can hold nowhere else.
	states := s.settle(nil, syntax.EmptyBeginText|syntax.EmptyBeginLine)
	for _, part := range f {
		if s.done() {
			return true
		}
		states = s.across(states, part)
	}
	s.settle(states, syntax.EmptyEndText|syntax.EmptyEndLine)
	return s.done()
}

// search tracks the instructions at which a match may stand.
type search struct {
	program *syntax.Prog
	budget  *int
	matched bool
	// visited holds, for each instruction, the last round of settle that reached it.
	visited []int
	round   int
}

func (s *search) done() bool {
	return s.matched || *s.budget <= 0
}

func (s *search) across(states []uint32, p part) []uint32 {
	if p.runOf != "" {
		for size := -1; size != len(states) && !s.done(); {
			size = len(states)
			states = s.settle(slices.Concat(states, s.read(states, p.runOf)), 0)
		}
		return states
	}
	var after []uint32
	for _, text := range p.oneOf {
		at := states
		for i := 0; i < len(text) && !s.done(); i++ {
			at = s.settle(s.read(at, text[i:i+1]), 0)
		}
		after = s.settle(append(after, at...), 0)
	}
	return after
}

// read moves the states over any one of the characters.
func (s *search) read(states []uint32, characters string) []uint32 {
	var next []uint32
	for _, pc := range states {
		inst := &s.program.Inst[pc]
		if inst.Op != syntax.InstEmptyWidth && strings.ContainsFunc(characters, inst.MatchRune) {
			next = append(next, inst.Out)
		}
	}
	return next
}

// settle follows the instructions that read nothing, from the pending states and from a match that
// starts here. Word boundaries are taken to hold everywhere.
func (s *search) settle(pending []uint32, anchors syntax.EmptyOp) []uint32 {
	s.round++
	var states []uint32
	for pending = append(slices.Clip(pending), uint32(s.program.Start)); len(pending) > 0; {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if s.visited[pc] == s.round {
			continue
		}
		s.visited[pc] = s.round
		*s.budget--
		switch inst := &s.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			s.matched = true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^(anchors|syntax.EmptyWordBoundary|syntax.EmptyNoWordBoundary) == 0 {
				pending = append(pending, inst.Out)
			} else {
				states = append(states, pc)
			}
		default:
			states = append(states, pc)
		}
	}
	return states
}
