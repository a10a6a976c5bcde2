package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

var missingReference = &Check{
	ID:      "missing-reference",
	Level:   Warn,
	Blocks:  PodCreation,
	Reads:   ClusterView,
	Summary: "The workload names an object that does not exist.",
	Doc: "This covers a ServiceAccount, PriorityClass, RuntimeClass, PersistentVolumeClaim or Kueue LocalQueue, and on the command line also " +
		"a Secret, a ConfigMap or one of their keys. It is a warning because the object may come later in the same apply. Optional references pass, " +
		"and so do the `default` account, a claim that the JobSet makes, and an object among the files that are checked.\n\n" +
		"An object among those files is reported only if Helm or Argo CD creates it after a Job or JobSet that it waits for first, such as a `pre-install` hook.",
	Workload: checkReferences,
}

// withoutTarget says what happens while an object of each kind is missing.
var withoutTarget = map[workload.Kind]string{
	workload.ServiceAccount:        "every pod is refused",
	workload.PriorityClass:         "every pod is refused",
	workload.RuntimeClass:          "every pod is refused",
	workload.PersistentVolumeClaim: "the pods stay Pending",
	workload.LocalQueue:            "Kueue never admits the workload",
	workload.Secret:                "the pods cannot start",
	workload.ConfigMap:             "the pods cannot start",
}

func checkReferences(p *Pass) {
	if len(p.View.Targets) == 0 {
		return
	}
	// A missing object is one cause, however many fields name it.
	reported := sets.New[workload.Target]()
	for ref := range p.References() {
		target, known := p.View.Targets[ref.Target]
		if !known || reported.Has(ref.Target) || p.Stopped() {
			continue
		}
		switch outcome := withoutTarget[ref.Kind]; {
		case !target.Stored && !target.Applied:
			where, remedy := "namespace "+text.Quote(p.Meta.Namespace), "Create it"
			if ref.Kind == workload.PriorityClass || ref.Kind == workload.RuntimeClass {
				where, remedy = "the cluster", "Ask the cluster's administrator for it"
			}
			reported.Insert(ref.Target)
			p.Add(Finding{Path: ref.Path(), Absence: true, Message: fmt.Sprintf("%s: %s has no %s %s. %s, or correct the name.", outcome, where, ref.Kind, text.Quote(ref.Name), remedy)})
		case !target.Stored && p.Kind != workload.CronJob && createdLater(p.Meta.Annotations, target.Annotations) != nil:
			tool := createdLater(p.Meta.Annotations, target.Annotations)
			reported.Insert(ref.Target)
			p.Report(ref.Path(), "%s on a first install: %s waits for this %s before it creates %s %s. %s", outcome, tool.name, p.Kind, ref.Kind, text.Quote(ref.Name), tool.remedy)
		case ref.Key != "" && target.Keys != nil && !target.Keys.Has(ref.Key):
			advice := "Add the key, or correct it."
			if nearest, near := text.Suggest(ref.Key, sets.List(target.Keys)); near {
				advice = "Did you mean " + text.Quote(nearest) + "?"
			}
			p.Report(ref.Path().Field("key"), "%s: %s %s has no key %s. %s", outcome, ref.Kind, text.Quote(ref.Name), text.Quote(ref.Key), advice)
		}
	}
}
