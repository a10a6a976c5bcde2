package cluster

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/workload"
)

// Origin is where a manifest lies.
type Origin struct {
	File, Folder string
	// Kustomized is true if a kustomization builds the folder.
	Kustomized bool
	// Partial is true if the rest of the file is not known.
	Partial bool
}

// Companion is an object that lies among the files that are checked.
type Companion struct {
	kind   workload.Kind
	entry  *Entry
	origin Origin
	// nameOnly is true if nothing more is known of it.
	nameOnly bool
}

// RuleKinds are the kinds that hold for every workload of a namespace, whether it names them or not.
var RuleKinds = []workload.Kind{Namespace, LimitRange, ResourceQuota}

// CompanionKinds returns every kind of which CompanionsOf makes something.
func CompanionKinds() []workload.Kind {
	return slices.AppendSeq(lists.Map(makers, func(maker schema.GroupKind) workload.Kind { return workload.Kind(maker.Kind) }), maps.Keys(viewedResources))
}

// CompanionsOf returns nothing for an object that bears on no workload. namespace is empty if it is not known where the object goes.
func CompanionsOf(gvk schema.GroupVersionKind, namespace, name string, raw []byte, origin Origin) (companions []*Companion) {
	named := madeFor(gvk, name, raw)
	if kind, viewed := Viewed(gvk); viewed {
		if entry, err := fileEntry(kind, namespace, raw); err == nil && !origin.Partial {
			return []*Companion{{kind: kind, entry: entry, origin: origin}}
		}
		named = []workload.Target{{Kind: kind, Name: name}}
	}
	for _, t := range named {
		companions = append(companions, &Companion{kind: t.Kind, entry: &Entry{Namespace: scope(t.Kind, namespace), Name: t.Name}, origin: origin, nameOnly: true})
	}
	return companions
}

// Companions says which of the checked objects are applied with a workload. A repository also holds alternatives, such as
// the overlays for two clusters. An object that may be one of those causes no finding, and is not called missing either.
type Companions struct {
	// An object is surely applied with the workloads of its file, and may be with those of its folder, or with all.
	byFile, byFolder map[string]*Files
	everywhere       Files
	// named has every object.
	named Files
}

// NewCompanions sorts the objects by how far they reach. Without a view of the cluster a Secret or ConfigMap may have
// any key, since an apply keeps those that are stored, so withKeys is false then.
func NewCompanions(objects []*Companion, withKeys bool) *Companions {
	c := &Companions{byFile: map[string]*Files{}, byFolder: map[string]*Files{}}
	inFolder := map[string]*Files{}
	for _, o := range objects {
		if !withKeys {
			o.entry.keys = nil
		}
		o.addTo(&c.named)
		o.addTo(filesAt(c.byFile, o.origin.File))
		o.addTo(filesAt(inFolder, o.origin.Folder))
	}
	rivalFiles := rivals(objects, func(o *Companion) (string, string) { return o.origin.File, o.origin.Folder })
	rivalFolders := rivals(objects, func(o *Companion) (string, string) { return o.origin.Folder, "" })
	for _, o := range objects {
		isRule, unplaced := slices.Contains(RuleKinds, o.kind), viewedResources[o.kind].namespaced && o.entry.Namespace == ""
		if !o.agreedIn(inFolder[o.origin.Folder]) || isRule && (unplaced || rivalFiles[o.origin.File]) {
			continue
		}
		o.addTo(filesAt(c.byFolder, o.origin.Folder))
		if o.agreedIn(&c.named) && !unplaced && !o.origin.Kustomized && (!isRule || !rivalFolders[o.origin.Folder]) {
			o.addTo(&c.everywhere)
		}
	}
	return c
}

func filesAt(places map[string]*Files, place string) *Files {
	if places[place] == nil {
		places[place] = &Files{}
	}
	return places[place]
}

func (o *Companion) addTo(files *Files) {
	if o.nameOnly {
		files.set(shelf{o.kind, o.entry.Namespace}, o.entry.Name, nil)
	} else {
		files.put(o.kind, o.entry)
	}
}

// agreedIn reports whether the files, which have the object, have no other version of it.
func (o *Companion) agreedIn(files *Files) bool {
	return files.find(o.kind, o.entry.Namespace, o.entry.Name) != nil
}

// rivals returns the places that set up a namespace with the same object as another place within the same parent does.
func rivals(objects []*Companion, placeOf func(*Companion) (place, parent string)) map[string]bool {
	type identity struct {
		shelf
		name, parent string
	}
	first, rival := map[identity]string{}, map[string]bool{}
	for _, o := range objects {
		if !slices.Contains(RuleKinds, o.kind) {
			continue
		}
		place, parent := placeOf(o)
		id := identity{shelf{o.kind, o.entry.Namespace}, o.entry.Name, parent}
		if earlier, repeated := first[id]; !repeated {
			first[id] = place
		} else if earlier != place {
			rival[earlier], rival[place] = true, true
		}
	}
	return rival
}

// Empty reports whether there are no objects.
func (c *Companions) Empty() bool {
	return c.named.entries == nil
}

// Viewer returns the view for a workload at the origin. unplaced is true if its namespace is not known, and stored may be nil.
func (c *Companions) Viewer(origin Origin, unplaced bool, stored Store) *Viewer {
	viewer := &Viewer{}
	for _, layer := range []*Files{&c.everywhere, c.byFolder[origin.Folder], c.byFile[origin.File]} {
		if layer != nil {
			viewer.Applied = &Files{entries: layer.entries, further: viewer.Applied, unplaced: unplaced}
		}
	}
	if stored != nil {
		viewer.Stored = mayChange{stored, &c.named, viewer.Applied, origin.Kustomized}
	}
	return viewer
}

// mayChange is a Store that does not answer where an object that may be applied, or may not, would change the answer.
type mayChange struct {
	Store
	named, applied *Files
	// generating is true if a kustomization may generate any Secret or ConfigMap.
	generating bool
}

func (s mayChange) Get(ctx context.Context, kind workload.Kind, namespace, name string) (*Entry, error) {
	if s.generating && (kind == workload.Secret || kind == workload.ConfigMap) {
		return nil, ErrNotHeld
	}
	entry, err := s.Store.Get(ctx, kind, namespace, name)
	if _, named := s.named.shelfOf(kind, namespace)[name]; err != nil || !named || s.applied.find(kind, namespace, name) != nil {
		return entry, err
	}
	if entry == nil || entry.keys != nil {
		return nil, ErrNotHeld
	}
	return entry, nil
}

func (s mayChange) List(ctx context.Context, kind workload.Kind, namespace string) ([]*Entry, error) {
	entries, err := s.Store.List(ctx, kind, namespace)
	if len(s.named.shelfOf(kind, namespace)) > len(s.applied.all(kind, namespace)) {
		err = cmp.Or(err, ErrNotHeld)
	}
	return entries, err
}
