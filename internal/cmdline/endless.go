package cmdline

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Loop is the name that Endless gives to a loop with no way out.
const Loop = "the loop"

// Endless returns the program, or Loop, in which the line stays for ever unless something fails first. It returns ""
// if the line may exit with success.
func (l Line) Endless() string {
	source, _, found := l.Script()
	if !found {
		return l.unwrapped().server()
	}
	if whole := (Line{source}); !whole.Mentions("while") && !whole.Mentions(serverPrograms...) {
		return ""
	}
	s, parsed := parse(source)
	if !parsed {
		return ""
	}
	reached := s.Stmts
	if i := slices.IndexFunc(reached, s.mayEndScript); i >= 0 {
		reached = reached[:i]
	}
	return s.inList(reached)
}

// mayEndScript reports whether anything in the statement can end the script with success, or stop one of its programs.
func (s *script) mayEndScript(stmt *syntax.Stmt) bool {
	return anyCall(stmt, func(call *syntax.CallExpr) bool {
		switch line := s.line(call); {
		case name(call) == "exec":
			return len(line) > 0 && line.server() == ""
		case line.Program() == "exit":
			code, _ := strconv.Atoi(strings.Join(line.Args(), ""))
			return code == 0
		default:
			return slices.Contains([]string{"kill", "pkill", "killall", "eval"}, line.Program())
		}
	})
}

// inList follows the statements along the way that they take when nothing fails.
func (s *script) inList(stmts []*syntax.Stmt) string {
	// latest is about the last statement that was put in the background, and earliest about any of them.
	var latest, earliest string
	for _, stmt := range stmts {
		endless := s.inCommand(stmt.Cmd)
		if stmt.Background {
			if latest = endless; earliest == "" {
				earliest = endless
			}
			continue
		}
		if call, isCall := stmt.Cmd.(*syntax.CallExpr); isCall && name(call) == "wait" {
			switch args := s.line(call).Args(); {
			case len(args) == 0:
				endless = earliest
			case args[0] == "$(!)":
				endless = latest
			}
		}
		if endless != "" {
			return endless
		}
	}
	return ""
}

func (s *script) inCommand(command syntax.Command) string {
	switch command := command.(type) {
	case *syntax.CallExpr:
		return s.line(command).server()
	case *syntax.Block:
		return s.inList(command.Stmts)
	case *syntax.Subshell:
		return s.inList(command.Stmts)
	case *syntax.BinaryCmd:
		return s.inChain(command)
	case *syntax.WhileClause:
		leaves := func(call *syntax.CallExpr) bool { return name(call) == "break" || name(call) == "return" }
		// A function from a sourced file may exit.
		if !s.opaque && !command.Until && len(command.Cond) == 1 && s.alwaysTrue(command.Cond[0]) && !anyCall(command, leaves) {
			return Loop
		}
	}
	return ""
}

// inChain follows commands that are joined by && and ||, up to the first that is a test or runs only after a failure.
func (s *script) inChain(chain *syntax.BinaryCmd) string {
	if chain.Op != syntax.AndStmt && chain.Op != syntax.OrStmt {
		return ""
	}
	// The parser nests a chain to the left.
	var stmts []*syntax.Stmt
	for link := chain; ; {
		if link.Op == syntax.OrStmt {
			stmts = nil
		} else {
			stmts = append(stmts, link.Y)
		}
		inner, isChain := link.X.Cmd.(*syntax.BinaryCmd)
		if !isChain || inner.Op != syntax.AndStmt && inner.Op != syntax.OrStmt {
			stmts = append(stmts, link.X)
			break
		}
		link = inner
	}
	slices.Reverse(stmts)
	if i := slices.IndexFunc(stmts, isTest); i >= 0 {
		stmts = stmts[:i]
	}
	return s.inList(stmts)
}

func (s *script) alwaysTrue(condition *syntax.Stmt) bool {
	call, isCall := condition.Cmd.(*syntax.CallExpr)
	return isCall && !condition.Negated && slices.Contains([]string{"true", ":", "sleep"}, s.line(call).Program())
}

func anyCall(root syntax.Node, matches func(*syntax.CallExpr) bool) bool {
	for node := range syntax.Preorder(root) {
		if call, isCall := node.(*syntax.CallExpr); isCall && matches(call) {
			return true
		}
	}
	return false
}
