package apiserver

import (
	"cmp"
	"slices"
	"sort"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Fault is one reason for which the API server would refuse an object.
type Fault struct {
	// Field is the path in the object as it is written in a manifest.
	Field string
	Type  field.ErrorType
	// Value is the offending value, if that is a string.
	Value string
	// Text says what is wrong, in plain words.
	Text string
	// Gate names an alpha or beta feature gate, not set for this Server, whose other value would cure the fault.
	Gate string
}

// MaxFaults is as many as are reported of one object.
const MaxFaults = 1000

// faults runs validate, which must leave its object alone, and words its errors.
func (s *Server) faults(object runtime.Object, validate func() field.ErrorList) []Fault {
	var errs field.ErrorList
	s.gates.run(func() { errs = validate() })
	if len(errs) == 0 {
		return nil
	}

	document := &locator{object: object}
	trial := &gateTrial{server: s, validate: validate}
	faults := make([]Fault, min(len(errs), MaxFaults))
	for i, err := range errs[:len(faults)] {
		if err.Type == field.ErrorTypeInternal {
			// Declarative validation reports its own panics so. They prove nothing about the object.
			panic(err.Field + ": " + err.Detail)
		}
		faults[i] = newFault(document.locate(err), err)
		faults[i].Gate = trial.cure(err)
	}
	return sorted(faults)
}

// sorted gives faults a fixed order. Kubernetes finds some of them by ranging over maps.
func sorted(faults []Fault) []Fault {
	slices.SortFunc(faults, func(a, b Fault) int { return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Text, b.Text)) })
	return faults
}

func newFault(path string, err *field.Error) Fault {
	value, _ := err.BadValue.(string)
	return Fault{Field: path, Type: err.Type, Value: value, Text: describe(err)}
}

// gateTrial validates again with open gates flipped, to tell which faults depend on them.
type gateTrial struct {
	server   *Server
	validate func() field.ErrorList
	// remaining holds the errors that are left with the first n open gates flipped.
	remaining map[int]sets.Set[errorID]
}

// errorID leaves out the detail, which may list the values that the gates allow.
type errorID struct {
	field, value string
	kind         field.ErrorType
}

func idOf(err *field.Error) errorID {
	value, _ := scalar(err.BadValue)
	return errorID{err.Field, value, err.Type}
}

// cure returns the gate that makes err go away, or "" if err outlasts flipping them all.
func (t *gateTrial) cure(err *field.Error) string {
	id, open := idOf(err), t.server.open
	if !t.errorsWith(len(open)).Has(id) {
		return string(open[sort.Search(len(open), func(i int) bool { return !t.errorsWith(i + 1).Has(id) })])
	}
	return ""
}

func (t *gateTrial) errorsWith(flips int) sets.Set[errorID] {
	if ids, tried := t.remaining[flips]; tried {
		return ids
	}
	setting := t.server.contrary
	if flips < len(t.server.open) {
		setting = t.server.gates.flipped(t.server.open[:flips])
	}
	var errs field.ErrorList
	setting.run(func() { errs = t.validate() })
	ids := sets.New[errorID]()
	for _, err := range errs {
		ids.Insert(idOf(err))
	}
	if t.remaining == nil {
		t.remaining = map[int]sets.Set[errorID]{}
	}
	t.remaining[flips] = ids
	return ids
}
