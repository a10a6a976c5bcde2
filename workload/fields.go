package workload

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/internal/apiserver"
	"github.com/jobgate/jobgate/internal/text"
)

// fieldsByPath holds, for each kind, the names that each mapping may have. Paths have no list indexes.
var fieldsByPath = sync.OnceValue(func() map[Kind]map[string][]string {
	all := map[Kind]map[string][]string{Job: {}, CronJob: {}, JobSet: {}}
	listFields(all[Job], "", reflect.TypeFor[batchv1.Job]())
	listFields(all[CronJob], "", reflect.TypeFor[batchv1.CronJob]())
	listFields(all[JobSet], "", reflect.TypeFor[jobset.JobSet]())
	return all
})

func listFields(into map[string][]string, path string, t reflect.Type) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || path == "status." {
		return
	}
	for _, field := range apiserver.JSONFields(t) {
		into[path] = append(into[path], field.Name)
		listFields(into, path+field.Name+".", field.Type)
	}
}

// ListIndex matches the index in a path.
var ListIndex = regexp.MustCompile(`\[\d+\]`)

// Correction says what an unknown field was probably meant to be, if it looks misspelt or
// misplaced rather than newer than our API types.
func (k Kind) Correction(path string) (string, bool) {
	fields, path := fieldsByPath()[k], ListIndex.ReplaceAllString(path, "")
	parent := path[:strings.LastIndex(path, ".")+1]
	name := path[len(parent):]

	var homes []string
	for _, home := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(fields[home], name) && stepsBetween(parent, home) <= maxMisplaced {
			homes = append(homes, home)
		}
	}
	nearest, near := text.Suggest(name, fields[parent])
	switch slip := near && text.IsTypo(name, nearest); {
	case len(homes) > 0 && !slip:
		home := slices.MinFunc(homes, func(a, b string) int { return cmp.Compare(stepsBetween(parent, a), stepsBetween(parent, b)) })
		return "It belongs under " + cmp.Or(strings.TrimSuffix(home, "."), "the top level") + ".", true
	case slip || near && len(name) <= len(nearest):
		return "Did you mean " + nearest + "?", true
	default:
		return "", false
	}
}

// maxMisplaced is as many levels as lie between a JobSet's spec and a container.
const maxMisplaced = 6

// stepsBetween counts the levels up from one mapping and down to another.
func stepsBetween(a, b string) int {
	from, to := strings.Split(a, "."), strings.Split(b, ".")
	shared := 0
	for shared < min(len(from), len(to))-1 && from[shared] == to[shared] {
		shared++
	}
	return len(from) + len(to) - 2 - 2*shared
}
