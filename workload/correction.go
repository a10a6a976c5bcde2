package workload

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
)

// home is a mapping in an object. Its path has no list indexes.
type home struct {
	path   []string
	fields []string
}

// homes lists the mappings of each kind, in a fixed order.
var homes = sync.OnceValue(func() map[Kind][]home {
	all := map[Kind][]home{}
	for kind, t := range documentTypes {
		all[kind] = homesIn(t, nil)
	}
	return all
})

func homesIn(t reflect.Type, path []string) []home {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	found := []home{{path: path}}
	for _, field := range apijson.Fields(t) {
		found[0].fields = append(found[0].fields, field.Name)
		found = append(found, homesIn(field.Type, append(slices.Clip(path), field.Name))...)
	}
	return found
}

// Correction is what an unknown field was probably meant to be. Without Advice, the field may be newer than our API types.
type Correction struct {
	// Advice is a sentence for the author.
	Advice string
	// Typo is true if the name is within a slip of the hand from one that belongs there.
	Typo bool
	// Meant is the field that Advice points to. It lacks the index of any list that the unknown field is not in.
	Meant fieldpath.Path
	// Instead is a sentence for a field that other tools have, and that Kubernetes may yet gain.
	Instead string
}

// Correct tells whether an unknown field looks misspelt or misplaced.
func (k Kind) Correct(unknown fieldpath.Path) Correction {
	members := unknown.Members()
	parent, name := members[:len(members)-1], members[len(members)-1]

	var siblings []string
	var closest *home
	for _, h := range homes()[k] {
		switch steps := stepsBetween(parent, h.path); {
		case steps == 0:
			siblings = h.fields
		case steps <= maxMisplaced && slices.Contains(h.fields, name) && (closest == nil || steps < stepsBetween(parent, closest.path)):
			closest = &h
		}
	}
	nearest, near := text.Suggest(name, siblings)
	switch typo := near && text.IsTypo(name, nearest); {
	case closest != nil && !typo:
		home := withIndexesOf(unknown[:len(unknown)-1], closest.path)
		return Correction{Advice: "It belongs under " + cmp.Or(home.String(), "the top level") + ".", Meant: home.Field(name)}
	case typo || near && len(name) <= len(nearest):
		return Correction{Advice: "Did you mean " + nearest + "?", Typo: typo, Meant: unknown[:len(unknown)-1].Field(nearest)}
	default:
		return Correction{Instead: foreignFields[strings.ToLower(strings.ReplaceAll(name, "_", ""))]}
	}
}

const inResources = "Ask for it in the container's resources.limits, as in "

// foreignFields are those that people bring along from Docker and from other schedulers.
var foreignFields = map[string]string{
	"shmsize":     "For shared memory, mount a volume with emptyDir.medium: Memory at /dev/shm.",
	"gpu":         inResources + "nvidia.com/gpu: 1.",
	"gpus":        inResources + "nvidia.com/gpu: 1.",
	"cpu":         inResources + "cpu: 2.",
	"cpus":        inResources + "cpu: 2.",
	"memory":      inResources + "memory: 16Gi.",
	"entrypoint":  "A container's entry point is its command.",
	"environment": "A container's variables go in env.",
}

// withIndexesOf returns the path of a home, with the list indexes of as much of from as leads there.
func withIndexesOf(from fieldpath.Path, home []string) fieldpath.Path {
	shared := 0
	for ; shared < len(from); shared++ {
		if step := from[shared]; step.Kind == fieldpath.Member {
			if len(home) == 0 || step.Name != home[0] {
				break
			}
			home = home[1:]
		}
	}
	return from[:shared].Field(home...)
}

// maxMisplaced is as many levels as lie between a JobSet's spec and a container.
const maxMisplaced = 6

// stepsBetween counts the levels up from one mapping and down to another.
func stepsBetween(from, to []string) int {
	shared := 0
	for shared < min(len(from), len(to)) && from[shared] == to[shared] {
		shared++
	}
	return len(from) + len(to) - 2*shared
}
