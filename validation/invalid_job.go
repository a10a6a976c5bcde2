package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/kubeapi"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/workload"
)

var invalidJob = &Check{
	ID:      "invalid-job",
	Level:   Deny,
	Blocks:  JobCreation,
	Mutable: true,
	Summary: "The API server would refuse a Job that is built from the template.",
	Doc: "JobSet admits any template that fits its schema. When the API server then refuses the Job, the " +
		"controller retries for ever while the Jobs that did start hold their nodes. jobgate builds the Job " +
		"as the JobSet or CronJob controller would, and runs Kubernetes' own defaulting and validation on it. " +
		"A Job or CronJob from a file, or from a review that no API server sent, gets the same treatment.\n\n" +
		"A webhook that injects into pods, as Istio's and Vault's do, never sees the Job and cannot make it valid.",
	Workload: func(p *Pass) {
		if p.Source == FromFile && p.Kind != workload.JobSet {
			reportUnknownFields(p)
		}
	},
	Template: checkInvalidJob,
}

func checkInvalidJob(p *Pass, t *workload.Template) {
	switch p.Kind {
	case workload.Job:
		if !p.Source.Accepted() {
			validate := func(operation kubeapi.Operation) []fault.Fault { return p.API.Job(operation, t.Submitted()) }
			reportOwnFaults(p, validate(kubeapi.Create), validate)
		}
	case workload.CronJob:
		checkCronJob(p, t)
	case workload.JobSet:
		for _, f := range p.API.ChildJob(t.Submitted()) {
			reportChildFault(p, t, f)
		}
	}
}

// checkCronJob covers the CronJob and the Jobs that it becomes, which can be refused though it was not.
func checkCronJob(p *Pass, t *workload.Template) {
	childFaults := p.API.ChildJob(t.Submitted())
	if p.Source.Accepted() && len(childFaults) == 0 {
		return
	}
	cronJob := p.CronJob.DeepCopy()
	p.API.Default(cronJob)
	validate := func(operation kubeapi.Operation) []fault.Fault { return p.API.CronJob(operation, cronJob) }
	ownFaults := validate(kubeapi.Create)
	// An API server that has accepted the CronJob has other rules than ours, so these are no faults there.
	if !p.Source.Accepted() {
		reportOwnFaults(p, ownFaults, validate)
	}
	settled := pathsOf(ownFaults)
	for _, f := range childFaults {
		if !settled.Has(t.Locate(f).String()) {
			reportChildFault(p, t, f)
		}
	}
}

func pathsOf(faults []fault.Fault) sets.Set[string] {
	return sets.New(lists.Map(faults, func(f fault.Fault) string { return f.Path.String() })...)
}

// reportOwnFaults reports the faults of a Job or CronJob itself. An exported one may have been stored under
// older rules, so what Kubernetes lets a stored object keep is only a warning there.
func reportOwnFaults(p *Pass, faults []fault.Fault, validate func(kubeapi.Operation) []fault.Fault) {
	neverStored := pathsOf(faults)
	if p.Exported() && len(faults) > 0 {
		neverStored = pathsOf(validate(kubeapi.Rewrite))
	}
	for _, f := range faults {
		lead, mayBeStored := "the API server refuses this "+string(p.Kind)+": ", !neverStored.Has(f.Path.String())
		if mayBeStored {
			lead = "a stored " + string(p.Kind) + " may keep this, but the API server refuses a new one: "
		}
		// The API server repeats a Job's name in labels of its pods.
		if f.Value == p.Meta.Name && f.Path[len(f.Path)-1].Name == "labels" {
			f.Path = namePath
		}
		for _, finding := range p.refusals(lead, f) {
			finding.Likely = mayBeStored
			p.Add(finding)
		}
	}
}

func reportChildFault(p *Pass, t *workload.Template, f fault.Fault) {
	f.Path = t.Locate(f)
	// The volume that JobSet adds for a claim comes after the author's own of that name, which is the one to remove.
	if f.Type == field.ErrorTypeDuplicate && p.TemplateAt(f.Path) == nil {
		own := slices.IndexFunc(t.Pod().Volumes, func(volume corev1.Volume) bool { return volume.Name == f.Value })
		f.Path = t.PodPath("volumes").Index(own).Field("name")
	}
	p.reportRefusal("the Job is never created: ", f)
}
