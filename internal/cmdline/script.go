package cmdline

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/jobgate/jobgate/internal/lists"
)

// MaxWordBytes is the longest argument or variable that Linux passes on, where pages have 4 KiB. A longer script is not read.
const MaxWordBytes = 128<<10 - 1

// maxDepth bounds the stack that a script takes to parse and to walk, in calls. It is enough for 1,000 levels of nesting.
const maxDepth = 10_000

// Computed stands in a word for a part that only the running shell knows. A variable that the script takes from
// its environment is written $(NAME) instead, as Kubernetes writes it.
const Computed = "$?"

// script is a parsed shell script.
type script struct {
	*syntax.File
	// assigned holds the variables that the script sets, and opaque is true if it may set any other too.
	assigned map[string]bool
	opaque   bool
}

// shallowReader fails once the parser, which has no limit of its own, has recursed too deep. That reads 1 KiB at a time.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(into []byte) (int, error) {
	if runtime.Callers(maxDepth, make([]uintptr, 1)) > 0 {
		return 0, errors.New("the script is nested too deep")
	}
	return r.Reader.Read(into)
}

func parse(source string) (*script, bool) {
	if len(source) > MaxWordBytes {
		return nil, false
	}
	file, err := syntax.NewParser().Parse(shallowReader{strings.NewReader(source)}, "")
	if err != nil {
		return nil, false
	}
	s := &script{File: file, assigned: map[string]bool{}}
	// The parser builds a long chain of commands without recursing, but a walk recurses for each link.
	depth, deepest := 0, 0
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			depth--
			return true
		}
		depth++
		deepest = max(deepest, depth)
		s.noteVariables(node)
		return deepest < maxDepth
	})
	return s, deepest < maxDepth
}

func (s *script) noteVariables(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil {
			s.assigned[node.Name.Value] = true
		}
	case *syntax.WordIter:
		s.assigned[node.Name.Value] = true
	case *syntax.CallExpr:
		s.opaque = s.opaque || slices.Contains([]string{".", "source", "eval", "read"}, name(node))
	}
}

// name returns the first word of a call, if that is literal.
func name(call *syntax.CallExpr) string {
	if len(call.Args) == 0 {
		return ""
	}
	return call.Args[0].Lit()
}

// isTest reports whether the statement is run to decide something, so that it may well fail.
func isTest(stmt *syntax.Stmt) bool {
	switch command := stmt.Cmd.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	case *syntax.CallExpr:
		return stmt.Negated || slices.Contains([]string{"[", "test", "grep"}, name(command))
	case *syntax.BinaryCmd:
		return command.Op == syntax.Pipe && isTest(command.Y)
	default:
		return false
	}
}

// line returns the words of a call, without their quotes.
func (s *script) line(call *syntax.CallExpr) Line {
	return Line(lists.Map(call.Args, func(word *syntax.Word) string { return s.text(word.Parts) })).unwrapped()
}

func (s *script) text(parts []syntax.WordPart) string {
	if len(parts) == 1 {
		return s.partText(parts[0])
	}
	return strings.Join(lists.Map(parts, s.partText), "")
}

func (s *script) partText(part syntax.WordPart) string {
	switch part := part.(type) {
	case *syntax.Lit:
		return part.Value
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return s.text(part.Parts)
	case *syntax.ParamExp:
		// Anything longer than ${NAME} has an operator.
		if p := part.Param; p != nil && !s.opaque && !s.assigned[p.Value] && int(part.End().Offset()-part.Pos().Offset()) <= len("${}")+len(p.Value) && !part.Length && !part.Excl {
			return "$(" + p.Value + ")"
		}
	case *syntax.CmdSubst:
		// Kubernetes replaces $(NAME) before the shell sees it, if the container has such a variable.
		if len(part.Stmts) == 1 && !part.Backquotes {
			if call, isCall := part.Stmts[0].Cmd.(*syntax.CallExpr); isCall && len(call.Args) == 1 {
				return "$(" + name(call) + ")"
			}
		}
	}
	return Computed
}

// Call is one start of a program.
type Call struct {
	Line
	// Background is true for one that the script does not wait for. Conditional is true for one in a branch, loop or function, or after a test.
	Background, Conditional bool
}

// Calls returns what the line runs: the calls in its shell script, or else itself.
func (l Line) Calls() []Call {
	source, _, found := l.Script()
	if !found {
		return []Call{{Line: l.unwrapped()}}
	}
	s, parsed := parse(source)
	if !parsed {
		return nil
	}
	var calls []Call
	// Walk calls back with nil when it leaves a node.
	around := []Call{{}}
	// After a test outside an if, as in "[ $INDEX = 0 ] && lead", what follows may not be reached.
	tested := false
	syntax.Walk(s.File, func(node syntax.Node) bool {
		here := around[len(around)-1]
		switch node := node.(type) {
		case nil:
			around = around[:len(around)-1]
			return true
		case *syntax.Stmt:
			here.Background = here.Background || node.Background
			tested = tested || !here.Conditional && isTest(node)
		case *syntax.IfClause, *syntax.CaseClause, *syntax.ForClause, *syntax.WhileClause, *syntax.FuncDecl:
			here.Conditional = true
		case *syntax.CallExpr:
			calls = append(calls, Call{s.line(node), here.Background, here.Conditional || tested})
		}
		around = append(around, here)
		return true
	})
	return calls
}
