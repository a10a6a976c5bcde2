package validation

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/internal/cmdline"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

var containerCannotStart = &Check{
	ID:      "container-cannot-start",
	Level:   Warn,
	Summary: "The node cannot start a container.",
	Doc: "With `runAsNonRoot` and `runAsUser: 0` the kubelet refuses the container, and the pod stays Pending with " +
		"`CreateContainerConfigError`, which no `backoffLimit` counts. A container's own settings replace the pod's.\n\n" +
		"The first item of `command` is the name of a program. No shell splits it, so a whole command line there is not found. " +
		"A path with a space in it passes, and so do pods for Windows.\n\n" +
		"Linux starts no program with an argument or a variable of 128 KiB or more, unless the node has larger memory pages than the usual 4 KiB. " +
		"The other checks do not read a script of that size.",
	Template: func(p *Pass, t *workload.Template) {
		eachContainer(p, t, checkRootUser)
		eachContainer(p, t, checkProgramName)
		eachContainer(p, t, checkWordLengths)
	},
}

func checkProgramName(p *Pass, t *workload.Template, c workload.Container) {
	if len(c.Command) > 0 && isCommandLine(c.Command[0]) && !t.Windows() {
		p.Report(c.Path("command").Index(0),
			"the container never starts: all of %s is taken for the name of a program. Make each word an item of the list, or put sh and -c before it.",
			text.Quote(c.Command[0]))
	}
}

func checkWordLengths(p *Pass, _ *workload.Template, c workload.Container) {
	const tooLong = `the container fails with "argument list too long": this %s has %d bytes, and Linux usually allows %d. Put it in a file, such as one from a ConfigMap.`
	for i, word := range cmdline.Of(c.Command, c.Args) {
		if len(word) > cmdline.MaxWordBytes {
			p.Report(wordPath(c, i), tooLong, "item", len(word), cmdline.MaxWordBytes)
		}
	}
	for i := range c.Env {
		if size := len(c.Env[i].Name) + len("=") + len(c.Env[i].Value); size > cmdline.MaxWordBytes {
			p.Report(c.Path("env").Index(i).Field("value"), tooLong, "variable", size, cmdline.MaxWordBytes)
		}
	}
}

func checkRootUser(p *Pass, t *workload.Template, c workload.Container) {
	pod, own := ptr.Deref(t.Pod().SecurityContext, corev1.PodSecurityContext{}), ptr.Deref(c.SecurityContext, corev1.SecurityContext{})
	if !ptr.Deref(cmp.Or(own.RunAsNonRoot, pod.RunAsNonRoot), false) || ptr.Deref(cmp.Or(own.RunAsUser, pod.RunAsUser), 1) != 0 || t.Windows() {
		return
	}
	const refusal = "the pod stays Pending: runAsNonRoot forbids user 0. "
	if own.RunAsUser != nil {
		p.Report(c.Path("securityContext", "runAsUser"), refusal+"Choose another user, or set runAsNonRoot: false on this container.")
	} else {
		p.Report(t.PodPath("securityContext", "runAsUser"), refusal+"Choose another user, or remove runAsNonRoot.")
	}
}

// isCommandLine tells a program with its arguments from the name of a program, which may be a path with spaces.
func isCommandLine(word string) bool {
	first, rest := cutAtSpace(strings.TrimSpace(word))
	second, _ := cutAtSpace(rest)
	switch {
	case second == "" || strings.Contains(first, `\`) || strings.Contains(first, ":/"):
		return false
	case !strings.Contains(first, "/") || strings.HasSuffix(path.Dir(first), "bin") || path.Ext(first) != "" || strings.ContainsAny(second[:1], "-/.$&|;<>"):
		return true
	default:
		return !strings.Contains(rest, "/") && !unicode.IsUpper(rune(second[0]))
	}
}

func cutAtSpace(s string) (word, rest string) {
	if i := strings.IndexAny(s, " \t\n"); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}
