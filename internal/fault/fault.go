// Package fault words the errors of Kubernetes' and JobSet's validation for the author of a manifest.
//
// It judges nothing. A wording is chosen by an error's type, origin and path, and is used only if the
// object shows that it is true. Any other error keeps the words that it came with.
package fault

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/jobgate/jobgate/internal/fieldpath"
)

// Fault is one reason for which a cluster would refuse an object.
type Fault struct {
	// Path is the field as it is written in a manifest.
	Path fieldpath.Path
	Type field.ErrorType
	// Value is the offending value, if that is a string.
	Value string
	// Text says what is wrong and what to write, without a final full stop.
	Text string
	// Gate names an alpha or beta feature gate whose value is not known, and whose other value would cure the fault.
	Gate string

	// cause is a field whose own fault, if it has one, brings this one about.
	cause fieldpath.Path
	// verbatim is true if Text has Kubernetes' own words.
	verbatim bool
}

// Max is as many as are reported of one object.
const Max = 1000

// MaxErrors is as many errors of one object as are worth wording. One fault can bring about several.
const MaxErrors = 4 * Max

// Distinct returns one fault for each field, without those that only follow from another field's.
// The order is fixed, though Kubernetes finds some faults by ranging over maps.
func Distinct(faults []Fault) []Fault {
	faults = withoutConsequences(faults)
	// Of one field's faults, the first is the one that no gate cures, in the plainest words.
	slices.SortFunc(faults, func(a, b Fault) int {
		return cmp.Or(fieldpath.Compare(a.Path, b.Path), cmp.Compare(a.Gate, b.Gate), cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Text, b.Text))
	})
	var distinct []Fault
	for _, f := range faults {
		if last := len(distinct) - 1; last < 0 || !f.repeats(distinct[last]) {
			distinct = append(distinct, f)
		}
	}
	return distinct[:min(len(distinct), Max)]
}

func (f Fault) rank() int {
	switch {
	case f.Type == field.ErrorTypeRequired:
		return 0
	case f.verbatim:
		return 3
	case f.Type == field.ErrorTypeForbidden:
		return 1
	default:
		return 2
	}
}

// repeats tells the same field from two values that Kubernetes reports under one list.
func (f Fault) repeats(earlier Fault) bool {
	// The value of a field that must be removed is beside the point.
	oneForbids := (f.Type == field.ErrorTypeForbidden) != (earlier.Type == field.ErrorTypeForbidden)
	return slices.Equal(f.Path, earlier.Path) && (oneForbids || f.Text == earlier.Text || f.Value == earlier.Value && (f.Value != "" || !earlier.verbatim))
}

// withoutConsequences drops a fault only for one that is at least as certain.
func withoutConsequences(faults []Fault) []Fault {
	if !slices.ContainsFunc(faults, func(f Fault) bool { return f.cause != nil }) {
		return faults
	}
	// certain has each field with a fault at or below it, and is true if no gate cures that.
	certain := map[string]bool{}
	for _, f := range faults {
		for path := f.Path; len(path) > 0; path = path[:len(path)-1] {
			key := path.String()
			certain[key] = certain[key] || f.Gate == ""
		}
	}
	return slices.DeleteFunc(faults, func(f Fault) bool {
		sure, faulty := certain[f.cause.String()]
		return f.cause != nil && faulty && (sure || f.Gate != "")
	})
}
