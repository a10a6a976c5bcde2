package explain

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/internal/cmdline"
	"github.com/jobgate/jobgate/internal/text"
)

// daemonName matches the words by which people name a container that serves the work and never ends.
var daemonName = regexp.MustCompile(`(^|[-_])(sidecar|(cloudsql)?proxy(v2)?|envoy|istio|linkerd|daprd|vault-agent|fluentd|fluent-?bit|filebeat|promtail|logger|log-?shipper|otel|opentelemetry|pgbouncer|tensorboard)($|[-_:@])`)

// sidecarRunning finds a pod in which the work has ended while another regular container runs on.
// Two containers may both be work, so it takes a sign that the one which runs is not.
func (x examiner) sidecarRunning(p *pod, template *corev1.PodSpec) *Diagnosis {
	var ended, running []string
	var since time.Time
	exits := map[string]int32{}
	for _, status := range p.Status.ContainerStatuses {
		if exit := status.State.Terminated; exit != nil && (exit.ExitCode == 0 || !willRestart(status, template)) {
			ended, exits[status.Name], since = append(ended, status.Name), exit.ExitCode, latest(since, exit.FinishedAt.Time)
		} else {
			running = append(running, status.Name)
		}
	}
	isWork := func(name string) bool {
		injected := template != nil && !slices.ContainsFunc(template.Containers, func(c corev1.Container) bool { return c.Name == name })
		c := p.container(name)
		// A main container that sleeps for ever is a workbench.
		serves := name != p.mainContainer() && endless(c.Command, c.Args)
		return !injected && !serves && !daemonName.MatchString(name) && !daemonName.MatchString(path.Base(c.Image))
	}
	work := slices.DeleteFunc(ended, func(name string) bool { return !isWork(name) })
	if len(work) == 0 || len(running) == 0 {
		return nil
	}

	worst := slices.MaxFunc(work, func(a, b string) int { return cmp.Compare(exits[a], exits[b]) })
	d := &Diagnosis{
		Problem: SidecarRunning, Since: since, state: Running,
		Summary: fmt.Sprintf("Container %s has exited with code %d, but %s still %s, so the pod cannot end",
			worst, exits[worst], containerList(running), text.Plural(len(running), "runs", "run")),
		Advice: "Make the sidecar a native one: move it to initContainers with restartPolicy: Always, or set its injector to do so. Until then, stop it by hand.",
	}
	allowed, verdict := reactionTime, Stuck
	if slices.ContainsFunc(running, isWork) {
		if !slices.Contains(work, p.mainContainer()) {
			return nil
		}
		if exits[worst] == 0 {
			verdict = Unknown
		}
		allowed, d.Command = taskTime, p.logs(running[0])
		d.Advice = "If what runs is still at work, nothing is wrong. If it is a sidecar, move it to initContainers with restartPolicy: Always."
	}
	if x.after(allowed, since) == Stuck {
		d.state = verdict
	}
	return d
}

func endless(command, args []string) bool {
	return cmdline.Of(command, args).Endless() != ""
}

// serversRunning finds a JobSet whose work has ended, while its success policy also waits for stages that only serve.
func (x examiner) serversRunning(stages []*stage) []Diagnosis {
	var done, serving []string
	var since time.Time
	for _, s := range stages {
		// A server that starts once another stage is complete is what the JobSet is for.
		followsWork := slices.ContainsFunc(s.DependsOn, func(d jobset.DependsOn) bool { return d.Status == jobset.DependencyComplete })
		switch {
		case s.Replicas == 0:
		case s.reached(jobset.DependencyComplete):
			done = append(done, s.Name)
			for _, job := range s.jobs {
				_, ending := job.jobEnd()
				since = latest(since, ending.LastTransitionTime.Time)
			}
		case followsWork || slices.ContainsFunc(s.Template.Spec.Template.Spec.Containers, func(c corev1.Container) bool { return !endless(c.Command, c.Args) }):
			return nil
		default:
			serving = append(serving, s.Name)
		}
	}
	if len(serving) == 0 || x.after(reactionTime, since) != Stuck {
		return nil
	}
	return []Diagnosis{{
		Problem: ServerRunning, Since: since, state: Stuck,
		Summary: fmt.Sprintf("The work of %s has ended, but the JobSet also waits for %s, whose command never ends", text.List("%s", done), text.List("%s", serving)),
		Advice:  "If the work is done, delete the JobSet. For the next run, name only the work in successPolicy.targetReplicatedJobs.",
	}}
}

// mainContainer is the one that kubectl logs would choose.
func (p *pod) mainContainer() string {
	if len(p.Spec.Containers) == 0 {
		return ""
	}
	return cmp.Or(p.Metadata.Annotations.DefaultContainer, p.Spec.Containers[0].Name)
}
