package errorpath

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/lists"
)

// entryList names the errors of one kind that Kubernetes puts on a whole map.
type entryList struct{ path, origin string }

// withKeys finds the entries for an error that Kubernetes puts on a whole map of labels, annotations or resources.
func (l *Locator) withKeys(path fieldpath.Path, err *field.Error) []fieldpath.Path {
	whole := []fieldpath.Path{path}
	if len(path) == 0 || path[len(path)-1].Kind != fieldpath.Member {
		return whole
	}
	entries, value := l.object.At(path), fault.StringOf(err.BadValue)
	// reported gives the value that an error about the entry would have.
	var reported func(key string) (value string, faulty bool)
	switch name := path[len(path)-1].Name; {
	case err.Origin == "format=k8s-label-key" && entries.Field(value).Present():
		return []fieldpath.Path{path.Key(value)}
	case err.Origin == "format=k8s-label-value":
		reported = func(key string) (string, bool) { return entries.Field(key).Text(), true }
	case name == "requests" && err.Type == field.ErrorTypeInvalid, name == "limits" && err.Type == field.ErrorTypeRequired:
		resources := l.object.At(path[:len(path)-1])
		entries = resources.Field("requests")
		reported = func(key string) (string, bool) {
			request, limit := entries.Field(key), resources.Field("limits", key)
			if !limit.Present() {
				return "", name == "limits" && fault.Mismatched(key, request, limit)
			}
			return request.Text(), name == "requests" && fault.Mismatched(key, request, limit)
		}
	default:
		return whole
	}

	list := entryList{path.String(), err.Origin}
	if l.entries[list] == nil {
		l.entries[list] = map[string][]string{}
		for _, key := range entries.Keys() {
			if value, faulty := reported(key); faulty {
				l.entries[list][value] = append(l.entries[list][value], key)
			}
		}
	}
	keys := l.entries[list][value]
	if len(keys) == 0 {
		return whole
	}
	// Any further error with this value is a repeat.
	l.entries[list][value] = keys[:1]
	return lists.Map(keys[:min(len(keys), fault.Max)], path.Key)
}
