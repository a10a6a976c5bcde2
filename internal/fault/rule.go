package fault

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/lists"
)

// The error types, for the tables.
const (
	anyType     field.ErrorType = ""
	required                    = field.ErrorTypeRequired
	invalid                     = field.ErrorTypeInvalid
	forbidden                   = field.ErrorTypeForbidden
	notFound                    = field.ErrorTypeNotFound
	unsupported                 = field.ErrorTypeNotSupported
)

// A rule words the errors of one type at some fields. word gives "" unless the object shows that its words are true.
type rule struct {
	kind   field.ErrorType
	fields fields
	word   func(*site) string
}

// fields lists the ends of paths, without their indexes and map keys. An empty list stands for every field.
type fields [][]string

// at reads a list such as "ports.name hostname".
func at(list string) fields {
	return lists.Map(strings.Fields(list), func(end string) []string { return strings.Split(end, ".") })
}

func (f fields) match(members []string) bool {
	return len(f) == 0 || slices.ContainsFunc(f, func(end []string) bool {
		return len(members) >= len(end) && slices.Equal(members[len(members)-len(end):], end)
	})
}

// rules are tried in order.
var rules = slices.Concat(jobRules, cronRules, referenceRules, resourceRules, podRules, valueRules)

// Describer words the errors of one Job, CronJob, pod or claim.
type Describer struct {
	object Node
	// names has the names in the lists that errors have referred to.
	names map[string]*names
}

// NewDescriber returns a Describer for the object that was validated.
func NewDescriber(object Node) *Describer {
	return &Describer{object: object, names: map[string]*names{}}
}

// Describe words an error that lies at path.
func (d *Describer) Describe(path fieldpath.Path, err *field.Error) Fault {
	node := d.object.At(path)
	s := &site{Describer: d, Fault: byType(path, err, node), err: err, members: path.Members(), node: node}
	if len(path) == 0 {
		return s.Fault
	}
	s.parent = d.object.At(path[:len(path)-1])
	s.findSpecs()
	for _, r := range rules {
		if (r.kind == anyType || r.kind == err.Type) && r.fields.match(s.members) {
			if words := r.word(s); words != "" {
				s.Text, s.verbatim = words, false
				break
			}
		}
	}
	return s.Fault
}

// site is a fault while it is being worded, with the parts of the object around it.
type site struct {
	*Describer
	Fault
	err     *field.Error
	members []string

	node, parent Node
	// job and pod are the specs that the fault belongs to.
	job, pod         Node
	jobPath, podPath fieldpath.Path
}

func (s *site) findSpecs() {
	s.podPath = fieldpath.New("spec")
	for _, path := range []fieldpath.Path{fieldpath.New("spec"), fieldpath.New("spec", "jobTemplate", "spec")} {
		if spec := s.object.At(path); spec.Field("template").Present() {
			s.job, s.jobPath, s.podPath = spec, path, path.Field("template", "spec")
		}
	}
	s.pod = s.object.At(s.podPath)
}

// name is the field's own name, or its key in a map.
func (s *site) name() string {
	return nameOf(s.Path)
}

// follows marks the fault as a consequence of any fault of the sibling field.
func (s *site) follows(sibling string) {
	s.cause = s.Path[:len(s.Path)-1].Field(sibling)
}

// when gives the words if they hold.
func when(holds bool, format string, args ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format, args...)
}
