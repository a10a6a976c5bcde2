package webhook

import (
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/text"
)

// answer is a response, with what there is to record of it.
type answer struct {
	*admissionv1.AdmissionResponse
	remarks map[outcome][]engine.Remark
	// unenforced has the findings that only audit or warn mode kept from denying the request.
	unenforced []engine.Remark
	// incomplete is true if a limit left part of the object unchecked.
	incomplete bool
	panicked   bool
}

func admitted(warnings ...string) answer {
	return answer{AdmissionResponse: &admissionv1.AdmissionResponse{Allowed: true, Warnings: warnings, AuditAnnotations: map[string]string{}}, remarks: map[outcome][]engine.Remark{}}
}

// result labels the count of admissions.
func (a answer) result() string {
	switch {
	case a.panicked:
		return "panicked"
	case !a.Allowed:
		return "denied"
	case a.Patch != nil:
		return "patched"
	default:
		return "allowed"
	}
}

func (a answer) addRepairs(as outcome, repairs engine.Repairs) {
	// These go without the names and messages of repairs.Remarks, which decodes the object again for them.
	for _, change := range repairs.Changes {
		a.remarks[as] = append(a.remarks[as], engine.Remark{Check: change.Repair.ID, Path: change.Path})
	}
	for _, id := range repairs.Exempted {
		a.remarks[exempted] = append(a.remarks[exempted], engine.Remark{Check: id})
	}
}

func (a *answer) addFindings(verdict engine.Verdict) {
	a.remarks[denied], a.remarks[spared], a.remarks[warned] = verdict.Denied, verdict.Spared, verdict.Warned
	a.remarks[exempted] = append(a.remarks[exempted], verdict.Exempted...)
	a.unenforced, a.incomplete = verdict.Unenforced, len(verdict.Gaps) > 0
}

func patchAnswer(repairs engine.Repairs) answer {
	a := admitted(warnings(nil, repairs.Remarks(func(r *defaulting.Repair) bool { return r.Announced }), repairWarningRunes)...)
	if len(repairs.Changes) > 0 {
		a.Patch, a.PatchType = repairs.Patch(), new(admissionv1.PatchTypeJSONPatch)
	}
	a.addRepairs(repaired, repairs)
	return a
}

func verdictAnswer(verdict engine.Verdict, req *request) answer {
	a := admitted(warnings(slices.Concat(verdict.Gaps, verdict.Notes), slices.Concat(verdict.Spared, verdict.Warned), findingWarningRunes)...)
	if len(verdict.Denied) > 0 {
		a.Allowed, a.Result = false, denial(verdict.Denied, req)
	}
	a.addFindings(verdict)
	return a
}

// auditAnswer has no patch, denial or warning, so the client sees nothing of jobgate.
func auditAnswer(repairs engine.Repairs, verdict engine.Verdict) answer {
	a := admitted()
	a.addRepairs(unrepaired, repairs)
	a.addFindings(verdict)
	if notes := warnings(slices.Concat(verdict.Gaps, verdict.Notes), nil, findingWarningRunes); len(notes) > 0 {
		a.AuditAnnotations[notesAnnotation] = strings.Join(notes, " ")
	}
	return a
}

func leftOut(n int) string {
	return fmt.Sprintf("%d more %s left out; jobgate check lists them.", n, text.Plural(n, "finding is", "findings are"))
}
