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

	// Model is nil for a workload past the model's limits.
	Model *failure.Model

	check    *Check
	findings []*Finding

	cachedStages *stages
	cachedDoubts *doubts
}

// Run returns the findings of the checks, in their order. skipped, if not nil, says why the checks
// that need the failure model did not run.
func (p *Pass) Run(checks []*Check) (findings []*Finding, skipped error) {
	model, skipped := failure.New(p.Workload)
	if skipped == nil {
		p.Model = model
	}
	for _, p.check = range checks {
		p.runCheck()
	}
	return p.settle(), skipped
}

func (p *Pass) runCheck() {
	if p.check.Workload != nil {
		p.check.Workload(p)
	}
	for _, t := range p.Templates {
		if p.check.Template != nil && t.Job != nil {
			p.check.Template(p, t)
		}
	}
	if p.Model == nil {
		return
	}
	if p.check.Job != nil {
		for _, job := range p.Model.Jobs {
			p.check.Job(p, job)
		}
	}
	if p.check.JobSet != nil && p.Model.JobSet != nil {
		p.check.JobSet(p, p.Model.JobSet)
	}
}

// Report records a fault of the running check. The check may then set Likely or Doubt on it.
func (p *Pass) Report(path, format string, args ...any) *Finding {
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
