package cmdline

import (
	"slices"
	"strings"

	"github.com/jobgate/jobgate/internal/known"
	"github.com/jobgate/jobgate/internal/lists"
)

// serverPrograms has every name for which serves may be true. A script that has none is not parsed for them.
var serverPrograms = append(slices.Concat(lists.Map(known.Daemons, func(d known.Daemon) []string { return d.Programs })...), "sleep", "tail", "sshd")

// server returns the line's program if that runs until it is stopped, or else "".
func (l Line) server() string {
	if l.serves() {
		return l.Program()
	}
	return ""
}

func (l Line) serves() bool {
	args := l.Args()
	switch l.Program() {
	// sleep(1) of GNU coreutils, which reads its argument with strtod(3)
	case "sleep":
		return len(args) == 1 && (strings.EqualFold(args[0], "infinity") || strings.EqualFold(args[0], "inf"))
	// tail(1)
	case "tail":
		return (hasShortFlag(args, "fF") || Line(args).Mentions("--follow")) && !Line(args).Mentions("--pid")
	// sshd(8): -D stays in the foreground, -d serves one connection, and the others only print or test
	case "sshd":
		return hasShortFlag(args, "D") && !hasShortFlag(args, "dtTGV")
	}
	d, found := known.DaemonOf(l.Program())
	return found && d.Stays(args)
}

// hasShortFlag looks for one of the letters in groups of flags, such as -De. A longer word is a flag with its value.
func hasShortFlag(args []string, letters string) bool {
	const maxGroup = 5
	return slices.ContainsFunc(args, func(arg string) bool {
		return len(arg) <= maxGroup && strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, letters)
	})
}
