package validation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/known"
	"github.com/jobgate/jobgate/workload"
)

var sidecarNeverExits = &Check{
	ID:      "sidecar-never-exits",
	Level:   Warn,
	Summary: "A helper container outlives the work, so the Job never completes.",
	Doc: "A pod ends only when all its regular containers have exited. A native sidecar, which is an init container " +
		"with `restartPolicy: Always`, is stopped when the work ends.\n\n" +
		"jobgate knows the proxies of Cloud SQL, AlloyDB and Istio, Fluentd, Fluent Bit and the OpenTelemetry Collector from any " +
		"registry, and commands that never end, such as `tail -f` or `while true`. It also knows the annotations that " +
		"inject Vault's agent, and those that turn off the native sidecars of Istio and Linkerd. A mesh that is set up " +
		"without native sidecars for the whole cluster does not show in the object.\n\n" +
		"This is silent at any sign that the helper is told to quit: `shareProcessNamespace`, a liveness probe that runs " +
		"a command, or a word such as `quit`, `kill` or `shutdown` in a command or a variable. It is also silent for " +
		"Vault's init-only mode, and where a JobSet's success policy does not wait for the template.\n\n" +
		"Scripts are parsed and never run.",
	Workload: checkSidecars,
}

func checkSidecars(p *Pass) {
	if p.Model == nil {
		return
	}
	stuck := map[*workload.Template][]Finding{}
	for _, job := range p.Model.Jobs {
		if found := lingeringHelpers(p, job); len(found) > 0 {
			stuck[job.Template] = found
		}
	}
	if len(stuck) == 0 {
		return
	}
	awaited := p.awaitedAmong(sets.KeySet(stuck))
	for _, t := range p.Templates {
		if awaited(t) {
			for _, f := range stuck[t] {
				p.Add(f)
			}
		}
	}
}

// lingeringHelpers returns a finding for each container, written or injected, that keeps running after the pod's work.
func lingeringHelpers(p *Pass, job *failure.Job) []Finding {
	t := job.Template
	findings := injectedHelpers(t)
	if len(findings) == 0 && len(t.Pod().Containers) < 2 || t.Pods() <= 0 {
		return nil
	}
	found := endlessContainers(p, job)
	if len(findings)+len(found) == 0 || idles(t, found) || mayStopOthers(t) {
		return nil
	}
	for _, e := range found {
		findings = append(findings, Finding{Path: e.path(), Subject: e.Name, Message: fmt.Sprintf(
			"the Job never completes: %s keeps running after the work ends. Move this container to initContainers, with restartPolicy: Always.", e.what)})
	}
	return findings
}

func injectedHelpers(t *workload.Template) []Finding {
	var findings []Finding
	pod := &t.Job.Spec.Template.ObjectMeta
	for _, injector := range known.Injectors {
		i := slices.IndexFunc(injector.Triggers, func(key string) bool { return pod.Annotations[key] != "" })
		if i < 0 {
			continue
		}
		key := injector.Triggers[i]
		if value, err := strconv.ParseBool(pod.Annotations[key]); err == nil && value == injector.When && !hasAnySetting(pod, injector.Unless) {
			findings = append(findings, Finding{Path: t.Path("spec", "template", "metadata", "annotations").Key(key), Message: fmt.Sprintf(
				"the Job never completes: %s is injected as a container that keeps running after the work ends. %s.", injector.Name, injector.Remedy)})
		}
	}
	return findings
}

// hasAnySetting reports whether meta has one of the labels or annotations. A wanted value of "" stands for any.
func hasAnySetting(meta *metav1.ObjectMeta, wanted map[string]string) bool {
	for key, want := range wanted {
		value := cmp.Or(meta.Labels[key], meta.Annotations[key])
		if truth, err := strconv.ParseBool(value); err == nil {
			value = strconv.FormatBool(truth)
		}
		if value != "" && (want == "" || strings.EqualFold(value, want)) {
			return true
		}
	}
	return false
}
