package cluster

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/workload"
)

// Files holds objects from manifests. As a Store it stands for the whole cluster, but only in the namespaces that it has.
// Its zero value is empty. Add and AddMade must not be called beside its other methods.
type Files struct {
	// entries has nil for an object whose content is not known, as when two manifests of it differ.
	entries map[shelf]map[string]*Entry
	// further, if set, has more objects, which count where entries has none of the name. Get prefers those from AddMade.
	further *Files
	// unplaced makes every lookup one for the objects that have no namespace.
	unplaced bool
}

// shelf is the objects of one kind in one namespace.
type shelf struct {
	kind      workload.Kind
	namespace string
}

// Add keeps an object if a view reads its kind. namespace applies if it names none.
func (f *Files) Add(gvk schema.GroupVersionKind, namespace string, raw []byte) error {
	kind, viewed := Viewed(gvk)
	if !viewed {
		return nil
	}
	entry, err := fileEntry(kind, cmp.Or(namespace, metav1.NamespaceDefault), raw)
	if err == nil {
		f.put(kind, entry)
	}
	return err
}

// AddMade keeps the objects that a controller creates for a manifest from being called missing.
func (f *Files) AddMade(gvk schema.GroupVersionKind, namespace, name string, raw []byte) {
	for _, target := range madeFor(gvk, name, raw) {
		f.further = cmp.Or(f.further, &Files{})
		f.further.put(target.Kind, &Entry{Namespace: namespace, Name: target.Name})
	}
}

// fileEntry is NewEntry for a manifest.
func fileEntry(kind workload.Kind, namespace string, raw []byte) (*Entry, error) {
	entry, err := NewEntry(kind, raw)
	if err != nil {
		return nil, err
	}
	var annotated struct {
		Metadata apijson.Metadata `json:"metadata"`
	}
	if err := json.Unmarshal(raw, &annotated, apijson.Options); err != nil {
		return nil, err
	}
	// Other annotations may be large, and kubectl's repeats a Secret's data.
	for key, value := range annotated.Metadata.Annotations {
		if slices.ContainsFunc(InstallerPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			if entry.annotations == nil {
				entry.annotations = map[string]string{}
			}
			entry.annotations[key] = value
		}
	}
	entry.Namespace = scope(kind, cmp.Or(entry.Namespace, namespace))
	return entry, nil
}

// InstallerPrefixes start the annotations by which Helm and Argo CD order the objects of a release.
var InstallerPrefixes = []string{"helm.sh/hook", "argocd.argoproj.io/hook", "argocd.argoproj.io/sync-wave"}

func (f *Files) put(kind workload.Kind, entry *Entry) {
	at := shelf{kind, entry.Namespace}
	if earlier, repeated := f.entries[at][entry.Name]; repeated && !reflect.DeepEqual(earlier, entry) {
		f.set(at, entry.Name, nil)
	} else {
		f.set(at, entry.Name, entry)
	}
}

func (f *Files) set(at shelf, name string, entry *Entry) {
	if f.entries == nil {
		f.entries = map[shelf]map[string]*Entry{}
	}
	if f.entries[at] == nil {
		f.entries[at] = map[string]*Entry{}
	}
	f.entries[at][name] = entry
}

// Get implements Store.
func (f *Files) Get(_ context.Context, kind workload.Kind, namespace, name string) (*Entry, error) {
	own, named := f.entries[shelf{kind, namespace}][name]
	// A controller may add keys to a Secret that has a manifest too.
	entry := cmp.Or(f.further.find(kind, namespace, name), own)
	// Few repositories hold Secrets, so the files say which exist only if they have some.
	seldomInFiles := (kind == workload.Secret || kind == workload.ConfigMap) && f.entries[shelf{kind, namespace}] == nil
	if entry == nil && (named || seldomInFiles || !f.Covers(namespace)) {
		return nil, ErrNotHeld
	}
	return entry, nil
}

// List implements Store.
func (f *Files) List(_ context.Context, kind workload.Kind, namespace string) ([]*Entry, error) {
	entries := f.all(kind, namespace)
	if len(entries) < len(f.entries[shelf{kind, namespace}]) || len(entries) == 0 && !f.Covers(namespace) {
		return entries, ErrNotHeld
	}
	return entries, nil
}

// Covers reports whether the files have the Namespace, and so say what is in it.
func (f *Files) Covers(namespace string) bool {
	_, named := f.entries[shelf{Namespace, ""}][namespace]
	return namespace == "" || named
}

// Disputed names the objects of which the files have differing manifests, as KIND/NAME or KIND/NAMESPACE/NAME.
func (f *Files) Disputed() (names []string) {
	for at, entries := range f.entries {
		for name, entry := range entries {
			if entry == nil {
				names = append(names, strings.TrimSuffix(string(at.kind)+"/"+at.namespace, "/")+"/"+name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// shelfOf returns the objects of one layer.
func (f *Files) shelfOf(kind workload.Kind, namespace string) map[string]*Entry {
	if f.unplaced && kind == Namespace {
		return nil
	} else if f.unplaced {
		namespace = ""
	}
	return f.entries[shelf{kind, namespace}]
}

func (f *Files) find(kind workload.Kind, namespace, name string) *Entry {
	for layer := f; layer != nil; layer = layer.further {
		if entry, named := layer.shelfOf(kind, namespace)[name]; named {
			return entry
		}
	}
	return nil
}

func (f *Files) all(kind workload.Kind, namespace string) []*Entry {
	if f == nil {
		return nil
	}
	own := f.shelfOf(kind, namespace)
	further := slices.DeleteFunc(f.further.all(kind, namespace), func(entry *Entry) bool {
		_, named := own[entry.Name]
		return named
	})
	return slices.DeleteFunc(slices.AppendSeq(further, maps.Values(own)), func(entry *Entry) bool { return entry == nil })
}
