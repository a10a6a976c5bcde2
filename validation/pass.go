package validation

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/kubeapi"
	"github.com/jobgate/jobgate/workload"
)

// Source is where an object came from. It tells what has validated the object already, and what still will.
type Source int

// The sources.
const (
	// FromClient is a review that no API server sent, as with curl.
	FromClient Source = iota
	// FromAPIServer has passed the API server's own validation, and has no field that the cluster lacks.
	FromAPIServer
	// FromStorage has passed the same, some time ago. Whoever asks now has not seen the API server's warnings.
	FromStorage
	// FromFile has yet to pass kubectl, the API server and JobSet's webhook.
	FromFile
)

// Accepted reports whether an API server has validated the object.
func (s Source) Accepted() bool {
	return s == FromAPIServer || s == FromStorage
}

// Pass is one run of checks over an expanded workload.
type Pass struct {
	*workload.Workload
	API    *kubeapi.Validator
	Source Source
	// Stored decodes the object that an update replaces, or gives nil if it cannot. It is nil on create.
	Stored func() *workload.Workload
	// View is nil if nothing is known of the cluster.
	View *View

	// Model is nil for a workload past the model's limits.
	Model *failure.Model

	ctx   context.Context
	check *Check
	// reported holds the path and message of each finding of the running check.
	reported sets.Set[[2]string]
	findings []Finding

	// faulty says which checks have findings in which templates.
	faulty sets.Set[templateFault]

	cachedStages   *stages
	cachedLaunches []launch
	cachedNames    madeNames
	cachedPods     map[*workload.Template]*corev1.Pod
}

type templateFault struct {
	template *workload.Template
	check    *Check
}

// MaxFindings is as many as one check reports.
const MaxFindings = fault.Max

// Run returns the findings of the checks, in their order. It stops when ctx ends. gaps says what was left unchecked.
func (p *Pass) Run(ctx context.Context, checks []*Check) (findings []Finding, gaps []string) {
	p.ctx, p.reported, p.faulty, p.findings, p.cachedPods = ctx, sets.New[[2]string](), sets.New[templateFault](), nil, map[*workload.Template]*corev1.Pod{}
	if model, err := failure.New(p.Workload); err == nil {
		p.Model = model
	} else {
		gaps = append(gaps, "jobgate did not check the failure policies: "+err.Error())
	}
	for _, p.check = range checks {
		clear(p.reported)
		if p.runCheck(); len(p.reported) >= MaxFindings {
			gaps = append(gaps, fmt.Sprintf("jobgate stopped %s after %d findings", p.check.ID, MaxFindings))
		}
		if ctx.Err() != nil {
			gaps = append(gaps, "jobgate ran out of time at "+p.check.ID+", and left the rest unchecked")
			break
		}
	}
	if p.Model != nil && p.Model.Unanswered() != nil {
		gaps = append(gaps, "jobgate did not check all message patterns: "+p.Model.Unanswered().Error())
	}
	linkConsequences(p.findings)
	return p.findings, gaps
}

// Stopped reports whether the running check should look no further.
func (p *Pass) Stopped() bool {
	return len(p.reported) >= MaxFindings || p.ctx.Err() != nil
}

func (p *Pass) runCheck() {
	if p.check.Reads == StoredObject && p.Stored == nil || p.check.ReadsCluster() && p.View == nil {
		return
	}
	if p.check.Workload != nil {
		p.check.Workload(p)
	}
	if p.check.Template != nil {
		for _, t := range p.Templates {
			if t.Job != nil && !p.Stopped() {
				p.check.Template(p, t)
			}
		}
	}
	if p.check.Job != nil && p.Model != nil {
		for _, job := range p.Model.Jobs {
			if !p.Stopped() {
				p.check.Job(p, job)
			}
		}
	}
	if p.check.JobSet != nil && p.Model != nil && p.Model.JobSet != nil && !p.Stopped() {
		p.check.JobSet(p, p.Model.JobSet)
	}
}

// Report records a fault of the running check.
func (p *Pass) Report(path fieldpath.Path, format string, args ...any) {
	p.Add(Finding{Path: path, Message: fmt.Sprintf(format, args...)})
}

// ReportLikely is Report for a case that may be meant, and so is only a warning.
func (p *Pass) ReportLikely(path fieldpath.Path, format string, args ...any) {
	p.Add(Finding{Path: path, Message: fmt.Sprintf(format, args...), Likely: true})
}

// Add is Report for a finding that has more to say. A repeat is dropped.
func (p *Pass) Add(f Finding) {
	if len(p.reported) >= MaxFindings {
		return
	}
	if key := [2]string{f.Path.String(), f.Message}; !p.reported.Has(key) {
		f.Check = p.check
		p.reported.Insert(key)
		p.faulty.Insert(templateFault{p.TemplateAt(f.Path), p.check})
		p.findings = append(p.findings, f)
	}
}
