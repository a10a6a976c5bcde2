package validation

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/jobgate/jobgate/internal/apiserver"
	"github.com/jobgate/jobgate/workload"
)

const invalidJobID = "invalid-job"

var invalidJob = &Check{
	ID:      invalidJobID,
	Level:   Deny,
	Summary: "The API server would refuse a Job that is built from the template.",
	Doc: "JobSet admits any template that fits its schema. When the API server then refuses the Job, the " +
		"controller retries for ever while the Jobs that did start hold their nodes. jobgate builds the Job " +
		"as the JobSet or CronJob controller would, and runs Kubernetes' own defaulting and validation on it. " +
		"A Job or CronJob that no API server has validated, one without a `uid`, gets the same treatment.\n\n" +
		"The proof assumes that no other webhook completes the Job, by injecting a volume for example. " +
		"Where one could, the message names the exemption.",
	Workload: func(p *Pass) {
		if p.Offline && p.Kind != workload.JobSet {
			reportUnknownFields(p)
		}
	},
	Template: checkInvalidJob,
}

func checkInvalidJob(p *Pass, t *workload.Template) {
	validated := p.Validated()
	switch p.Kind {
	case workload.Job:
		if !validated {
			for _, fault := range p.Server.CreateJob(t.Submitted()) {
				reportFault(p, t.Path(fault.Field), "the API server refuses this Job: ", reword(t, fault), "")
			}
		}
	case workload.CronJob:
		checkCronJob(p, t, validated)
	case workload.JobSet:
		for _, fault := range p.Server.CreateChildJob(t.Submitted()) {
			reportChildFault(p, t, fault)
		}
	}
}

// checkCronJob covers the CronJob and the Jobs that it becomes, which can be refused though it was not.
func checkCronJob(p *Pass, t *workload.Template, validated bool) {
	childFaults := p.Server.CreateChildJob(t.Submitted())
	if validated && len(childFaults) == 0 {
		return
	}
	cronJob := p.CronJob.DeepCopy()
	p.Server.Default(cronJob)
	// If a real API server let one of these pass, it knows better.
	settled := sets.New[string]()
	for _, fault := range p.Server.CreateCronJob(cronJob) {
		settled.Insert(fault.Field)
		if !validated {
			reportFault(p, fault.Field, "the API server refuses this CronJob: ", reword(t, fault), "")
		}
	}
	for _, fault := range childFaults {
		if path, _ := t.Locate(fault); !settled.Has(path) {
			reportChildFault(p, t, fault)
		}
	}
}

func reportChildFault(p *Pass, t *workload.Template, fault apiserver.Fault) {
	fault = reword(t, fault)
	lead, exemption := "the Job is never created: ", ""
	path, role := t.Locate(fault)
	if role != "" {
		lead += "this becomes " + role + ", where "
	}
	missing := fault.Type == field.ErrorTypeNotFound || fault.Type == field.ErrorTypeRequired && strings.HasPrefix(fault.Field, "spec.template.")
	if missing || strings.HasSuffix(fault.Field, ".containerName") {
		exemption = " If another webhook supplies it, annotate the " + string(p.Kind) + " with " + IgnoreAnnotation + ": " + invalidJobID + "."
	}
	reportFault(p, path, lead, fault, exemption)
}

func reportFault(p *Pass, path, lead string, fault apiserver.Fault, exemption string) {
	p.Report(path, "%s%s.%s%s", lead, fault.Text, remedyFor(fault), exemption).Doubt = gateDoubt(fault.Gate)
}

// reportUnknownFields stands in for kubectl's strict field validation, where no API server will apply it.
func reportUnknownFields(p *Pass) {
	for _, path := range p.UnknownFields {
		if correction, mistaken := p.correction(path); mistaken {
			p.Report(path, "kubectl refuses this unknown field. %s", correction)
		} else if !p.Validated() {
			p.Report(path, "kubectl refuses this unknown field, unless the cluster is newer than jobgate and knows it.").Likely = true
		}
	}
}

// correction tells a slip from a newer API's field. Only what no API server has pruned can have one.
func (p *Pass) correction(path string) (string, bool) {
	if !p.Offline || p.Validated() {
		return "", false
	}
	return p.Kind.Correction(path)
}

// Undecodable returns the finding for a value of the wrong type, which keeps all other checks from running.
func Undecodable(kind workload.Kind, err *workload.FieldError) *Finding {
	p := &Pass{check: invalidJob}
	if kind == workload.JobSet && !strings.Contains(err.Path, "].template.") {
		p.check = invalidJobSet
	}
	return p.Report(err.Path, "the API server refuses this %s: the value must be %s.", kind, err.Want)
}
