package validation

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/fieldpath"
)

// refusals returns the findings for a fault whose path is in the document. lead says what will happen.
func (p *Pass) refusals(lead string, f fault.Fault) (findings []Finding) {
	faults := p.nameFaults(f.Path)
	if len(faults) == 0 {
		faults = []fault.Fault{f}
	}
	for _, worded := range faults {
		findings = append(findings, Finding{
			Path: worded.Path, Message: lead + worded.Text + ".", Doubt: gateDoubt(f.Gate), Subject: string(worded.Type) + " " + worded.Value,
			symptoms: symptomsOf(worded),
		})
	}
	return findings
}

func (p *Pass) reportRefusal(lead string, f fault.Fault) {
	for _, finding := range p.refusals(lead, f) {
		p.Add(finding)
	}
}

// reportJobSetRefusal is for a fault that JobSet refuses. The Job API would refuse some of these too, which is no second fault.
func (p *Pass) reportJobSetRefusal(lead string, f fault.Fault) {
	for _, finding := range p.refusals(lead, f) {
		finding.explains = slices.DeleteFunc(slices.Clone(finding.symptoms), func(s symptom) bool { return s == missing(finding.Path) })
		p.Add(finding)
	}
}

// symptom is what a refusal shows at a field. Two findings that show the same are about one fault.
type symptom struct {
	field string
	// kind is empty for a refusal of any kind.
	kind field.ErrorType
}

func missing(path fieldpath.Path) symptom {
	return symptom{path.String(), field.ErrorTypeRequired}
}

func symptomsOf(f fault.Fault) []symptom {
	symptoms := []symptom{{field: f.Path.String()}}
	switch f.Type {
	case field.ErrorTypeRequired:
		symptoms = append(symptoms, missing(f.Path))
	case field.ErrorTypeDuplicate:
		// JobSet's CRD reports the item, and the Job API the field that it repeats.
		item := f.Path
		if len(item) > 0 && item[len(item)-1].Kind != fieldpath.Item {
			item = item[:len(item)-1]
		}
		symptoms = append(symptoms, symptom{item.String(), f.Type})
	default:
	}
	return symptoms
}

// linkConsequences points each finding that is only a consequence at its cause.
func linkConsequences(findings []Finding) {
	if len(findings) < 2 {
		return
	}
	explained, refused := map[symptom]*Finding{}, map[string]*Finding{}
	for i := range slices.Backward(findings) {
		for _, s := range findings[i].explains {
			explained[s] = &findings[i]
		}
		if findings[i].symptoms != nil {
			refused[findings[i].Path.String()] = &findings[i]
		}
	}
	for i := range findings {
		f := &findings[i]
		// What a field would do is beside the point while its value is refused, or its name misspelt.
		if f.symptoms == nil && f.explains == nil {
			f.Follows = cmp.Or(refused[f.Path.String()], explained[missing(f.Path)])
		}
		for _, s := range f.symptoms {
			// JobSet's refusals explain those of other checks, and an unknown field explains any.
			if cause := explained[s]; cause != nil && (cause.Check != f.Check || cause.symptoms == nil) {
				f.Follows = cause
			}
		}
	}
}
