package kubeapi

import (
	"sort"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/jobgate/jobgate/internal/errorpath"
	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/lists"
)

// faults runs validate, which must leave its object alone, and words its errors.
func (v *Validator) faults(object runtime.Object, validate func() field.ErrorList) []fault.Fault {
	var errs field.ErrorList
	v.Gates.Run(func() { errs = validate() })
	if len(errs) == 0 {
		return nil
	}

	for _, err := range errs {
		if err.Type == field.ErrorTypeInternal {
			// Declarative validation reports its own panics so. They prove nothing about the object.
			panic(err.Field + ": " + err.Detail)
		}
	}
	trial := &gateTrial{validator: v, validate: validate, remaining: map[int]sets.Set[errorID]{0: sets.New(lists.Map(errs, idOf)...)}}
	return describe(object, errs, trial.cure)
}

// describe places and words an object's errors. cure names the gate that would make one go away.
func describe(object runtime.Object, errs field.ErrorList, cure func(*field.Error) string) (faults []fault.Fault) {
	if len(errs) == 0 {
		return nil
	}
	document := fault.NodeOf(object)
	locator, describer := errorpath.NewLocator(document), fault.NewDescriber(document)
	for _, err := range errs {
		if len(faults) >= fault.MaxErrors {
			break
		}
		for _, path := range locator.Locate(err) {
			f := describer.Describe(path, err)
			f.Gate = cure(err)
			faults = append(faults, f)
		}
	}
	return fault.Distinct(faults)
}

// gateTrial validates again with uncertain gates flipped, to tell which faults depend on them.
type gateTrial struct {
	validator *Validator
	validate  func() field.ErrorList
	// remaining holds the errors that are left with the first n uncertain gates flipped.
	remaining map[int]sets.Set[errorID]
}

// errorID leaves out the detail, which may list the values that the gates allow.
type errorID struct {
	field, value string
	kind         field.ErrorType
}

func idOf(err *field.Error) errorID {
	value, _ := fault.Scalar(err.BadValue)
	return errorID{err.Field, value, err.Type}
}

// cure returns the gate that makes err go away, or "" if err outlasts flipping them all.
func (t *gateTrial) cure(err *field.Error) string {
	id, uncertain := idOf(err), t.validator.uncertain
	if t.errorsWith(len(uncertain)).Has(id) {
		return ""
	}
	return uncertain[sort.Search(len(uncertain), func(i int) bool { return !t.errorsWith(i + 1).Has(id) })]
}

func (t *gateTrial) errorsWith(flips int) sets.Set[errorID] {
	if _, tried := t.remaining[flips]; !tried {
		setting := t.validator.contrary
		if flips < len(t.validator.uncertain) {
			setting = t.validator.Gates.Flipped(t.validator.uncertain[:flips])
		}
		setting.Run(func() { t.remaining[flips] = sets.New(lists.Map(t.validate(), idOf)...) })
	}
	return t.remaining[flips]
}
