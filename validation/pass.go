package validation

import (
	"cmp"
	"fmt"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/apiserver"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// Longer paths and messages can only come from a user's own text.
const (
	maxPath    = 400
	maxMessage = 700
)

// Pass is one run of checks over an expanded workload.
type Pass struct {
	*workload.Workload
	Server *apiserver.Server
	// Offline is true if no API server and no JobSet webhook will have seen the object.
	Offline bool

	// Expired, if set, ends the pass early once it returns true.
	Expired func() bool

	// Model is nil for a workload past the model's limits.
	Model *failure.Model

	check *Check
	// reported counts the running check's findings.
	reported int
	findings []*Finding
	gaps     []string

	cachedStages *stages
	cachedDoubts *doubts
}

// MaxFindings is as many as one check reports.
const MaxFindings = apiserver.MaxFaults

// Run returns the findings of the checks, in their order. gaps says what was left unchecked.
func (p *Pass) Run(checks []*Check) (findings []*Finding, gaps []string) {
	if model, err := failure.New(p.Workload); err == nil {
		p.Model = model
	} else {
		p.gaps = append(p.gaps, "jobgate did not check the failure policies: "+err.Error())
	}
	for _, p.check = range checks {
		p.reported = 0
		if p.runCheck(); p.reported >= MaxFindings {
			p.gaps = append(p.gaps, fmt.Sprintf("jobgate stopped %s after %d findings", p.check.ID, MaxFindings))
		}
		if p.expired() {
			p.gaps = append(p.gaps, "jobgate ran out of time at "+p.check.ID+", and left the rest unchecked")
			break
		}
	}
	return p.settle(), p.gaps
}

func (p *Pass) expired() bool {
	return p.Expired != nil && p.Expired()
}

// Stopped reports whether the running check should look no further.
func (p *Pass) Stopped() bool {
	return p.reported >= MaxFindings || p.expired()
}

func (p *Pass) runCheck() {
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

// Report records a fault of the running check. The check may then set Likely or Doubt on it.
func (p *Pass) Report(path, format string, args ...any) *Finding {
	if p.reported++; p.reported > MaxFindings {
		return &Finding{}
	}
	finding := &Finding{
		Check:   p.check.ID,
		Level:   p.check.Level,
		Path:    text.Printable(text.Clip(path, maxPath)),
		Message: text.Printable(text.Clip(fmt.Sprintf(format, args...), maxMessage)),
	}
	p.findings = append(p.findings, finding)
	return finding
}

// settle drops repeats, and gives each finding its template, doubt and level.
func (p *Pass) settle() []*Finding {
	if len(p.findings) == 0 {
		return nil
	}
	seen := map[[3]string]bool{}
	var settled []*Finding
	for _, f := range p.findings {
		key := [3]string{f.Check, f.Path, f.Message}
		if seen[key] {
			continue
		}
		seen[key] = true
		t := p.TemplateAt(f.Path)
		if t != nil {
			f.Template, f.Root = t.Name, t.Root
		}
		f.Doubt = text.Printable(cmp.Or(f.Doubt, p.doubts().about(t, f.Check)))
		if f.Likely {
			f.Level = Warn
		}
		settled = append(settled, f)
	}
	return settled
}
