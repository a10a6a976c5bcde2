package engine

import (
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
)

// maxUnknownIDs bounds the notes about one annotation.
const maxUnknownIDs = 3

// IDs lists every check, repair and default.
var IDs = slices.Concat(validation.IDs(), repairIDs(defaulting.All))

// exemptions returns the ids in an object's annotation.
func exemptions(list string) sets.Set[string] {
	return sets.New(strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })...)
}

// unknownIDs words the ids that exempt nothing.
func unknownIDs(ids sets.Set[string]) []string {
	var notes []string
	for _, id := range sets.List(ids) {
		if len(notes) < maxUnknownIDs && !slices.Contains(IDs, id) {
			notes = append(notes, "metadata.annotations["+validation.IgnoreAnnotation+"]: "+text.Unknown("id", id, IDs).Error())
		}
	}
	return notes
}
