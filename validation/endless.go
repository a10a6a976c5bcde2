package validation

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/cmdline"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/known"
	"github.com/jobgate/jobgate/internal/kubeapi"
	"github.com/jobgate/jobgate/workload"
)

// endless is a container that runs until something stops it.
type endless struct {
	workload.Container
	// what names the program or loop in which it stays. word is the part of the command line that shows it, or "" if the image does.
	what, word string
	// daemon is true for a known helper, and false for a server, a sleep or a loop.
	daemon bool
}

func (e endless) path() fieldpath.Path {
	if e.word == "" {
		return e.Path("image")
	}
	return mentionPath(e.Container, e.word)
}

func endlessOf(c workload.Container) (endless, bool) {
	switch program := cmdline.Of(c.Command, c.Args).Endless(); program {
	case "":
	case cmdline.Loop:
		return endless{c, program, "while", false}, true
	default:
		if d, isDaemon := known.DaemonOf(program); isDaemon {
			return endless{c, d.Name, program, true}, true
		}
		return endless{c, program, program, false}, true
	}
	if len(c.Command) > 0 {
		return endless{}, false
	}
	for _, d := range known.Daemons {
		if (cmdline.Line{c.Image}).Mentions(d.Images...) && slices.Contains(d.Images, kubeapi.ImageBase(c.Image)) && d.Stays(c.Args) {
			return endless{c, d.Name, "", true}, true
		}
	}
	return endless{}, false
}

// endlessContainers returns the regular containers that never exit. It returns none for a Job that runs
// no pods, or that stalls for a reason which another finding gives.
func endlessContainers(p *Pass, job *failure.Job) []endless {
	if _, stalled := stallOf(job); stalled || job.Template.Pods() <= 0 {
		return nil
	}
	var found []endless
	for c := range job.Template.Containers() {
		if c.Init || p.Stopped() {
			break
		}
		// A probe that runs a command is a known way to stop a container.
		if c.LivenessProbe != nil && c.LivenessProbe.Exec != nil {
			continue
		}
		if e, isEndless := endlessOf(c); isEndless {
			found = append(found, e)
		}
	}
	return found
}

// idles reports whether a pod is there to serve or to wait, and has no work that ends. found are its endless containers.
// The first container is taken for the main one, unless it is a known helper.
func idles(t *workload.Template, found []endless) bool {
	return len(found) > 0 && (len(found) == len(t.Pod().Containers) || found[0].Index == 0 && !found[0].daemon)
}

// servers returns the main container of each of a JobSet's templates that idles. It is empty if one template may stop another.
func (p *Pass) servers() map[*workload.Template]endless {
	s := p.stages()
	if s.servers != nil || len(p.Model.Jobs) < 2 {
		return s.servers
	}
	s.servers = map[*workload.Template]endless{}
	for _, job := range p.Model.Jobs {
		if found := endlessContainers(p, job); idles(job.Template, found) {
			s.servers[job.Template] = found[0]
		}
	}
	if len(s.servers) > 0 && slices.ContainsFunc(p.Model.Jobs, func(job *failure.Job) bool { return mayStopOthers(job.Template) }) {
		clear(s.servers)
	}
	return s.servers
}

// mayStopOthers reports whether there is any sign that one of the pod's containers tells another to quit.
func mayStopOthers(t *workload.Template) bool {
	if pod := t.Pod(); pod.HostPID || ptr.Deref(pod.ShareProcessNamespace, false) {
		return true
	}
	isSign := func(s string) bool {
		s = strings.ToLower(s)
		return cmdline.Line{s}.Mentions(known.QuitSigns...) && cmdline.Line{known.NoQuitSign.ReplaceAllString(s, " ")}.Mentions(known.QuitSigns...)
	}
	for c := range t.Containers() {
		if slices.ContainsFunc(c.Command, isSign) || slices.ContainsFunc(c.Args, isSign) ||
			slices.ContainsFunc(c.Env, func(env corev1.EnvVar) bool { return isSign(env.Name) || isSign(env.Value) }) {
			return true
		}
	}
	return false
}
