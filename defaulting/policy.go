package defaulting

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/lists"
)

// repairPolicy covers a podFailurePolicy. It never moves or drops a rule: people match on a rule's index.
func (p *patcher) repairPolicy(at fieldpath.Path, policy nullable, stored any) {
	if policy.value == nil {
		if policy.present {
			p.remove(NullField, at, stored)
		}
		return
	}
	p.removeNulls(at, policy.value, stored, "rules")
	for i, rule := range elements(member(policy.value, "rules")) {
		p.repairRule(at.Field("rules").Index(i), rule, element(member(stored, "rules"), i))
	}
}

func (p *patcher) repairRule(at fieldpath.Path, rule, stored any) {
	p.removeNulls(at, rule, stored, "action")

	exits, storedExits := member(rule, "onExitCodes"), member(stored, "onExitCodes")
	p.removeNulls(at.Field("onExitCodes"), exits, storedExits, "operator", "values")
	values, storedValues := member(exits, "values"), member(storedExits, "values")
	if sorted, changed := sortCodes(elements(values)); changed {
		p.setAnew(ExitCodeOrder, at.Field("onExitCodes", "values"), sorted, storedValues, !reflect.DeepEqual(values, storedValues))
	}

	for i, pattern := range elements(member(rule, "onPodConditions")) {
		at, stored := at.Field("onPodConditions").Index(i), element(member(stored, "onPodConditions"), i)
		status := member(pattern, "status")
		_, isObject := pattern.(map[string]any)
		fill := string(corev1.ConditionTrue)
		// Up to v0.10, JobSet's own defaulter stored an omitted status so, and its CRD requires one.
		if p.restoring && status == nil && member(stored, "status") == "" {
			fill = ""
		}
		keep := []string{"type"}
		if isObject && (status == nil || status == "") && p.set(ConditionStatus, at.Field("status"), fill, member(stored, "status")) {
			keep = append(keep, "status")
		}
		p.removeNulls(at, pattern, stored, keep...)
	}
}

// removeNulls drops an object's null fields, also those newer than our API types. A null in a
// required field could mean several things, and is left for validation to name.
func (p *patcher) removeNulls(at fieldpath.Path, node, stored any, keep ...string) {
	object, _ := node.(map[string]any)
	var nulls []string
	for key, value := range object {
		if value == nil && !slices.Contains(keep, key) {
			nulls = append(nulls, key)
		}
	}
	slices.Sort(nulls)
	for _, key := range nulls {
		p.remove(NullField, at.Field(key), member(stored, key))
	}
}

// sortCodes reports a change only for a list of numbers that is not strictly ascending.
func sortCodes(values []any) (sorted []any, changed bool) {
	codes := make([]float64, len(values))
	for i, value := range values {
		code, isNumber := value.(float64)
		if !isNumber {
			return nil, false
		}
		codes[i], changed = code, changed || i > 0 && code <= codes[i-1]
	}
	if !changed {
		return nil, false
	}
	slices.Sort(codes)
	return lists.Map(slices.Compact(codes), func(code float64) any { return code }), true
}
