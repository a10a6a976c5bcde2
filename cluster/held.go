package cluster

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/jobgate/jobgate/workload"
)

// held is a Cache's entries of one kind.
type held struct {
	kind workload.Kind
	// count includes the entries of a first read that is still under way.
	count atomic.Int64

	mutex sync.RWMutex
	// entries is by namespace, and then by name. It is current only while unreadable is nil.
	entries    map[string]map[string]*Entry
	unreadable error
}

func (h *held) get(namespace, name string) (*Entry, error) {
	h.mutex.RLock()
	defer h.mutex.RUnlock()
	if h.unreadable != nil {
		return nil, h.unreadable
	}
	return h.entries[namespace][name], nil
}

func (h *held) list(namespace string) ([]*Entry, error) {
	h.mutex.RLock()
	defer h.mutex.RUnlock()
	if h.unreadable != nil {
		return nil, h.unreadable
	}
	return slices.Collect(maps.Values(h.entries[namespace])), nil
}

// markCurrent lets the entries be read.
func (h *held) markCurrent() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.unreadable = nil
}

// drop forgets the entries, since nothing keeps them current any more.
func (h *held) drop(cause error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.entries, h.unreadable = nil, ErrNotHeld
	if errors.Is(cause, ErrNotServed) {
		h.unreadable = ErrNotServed
	}
	h.count.Store(0)
}

func (h *held) replace(entries []*Entry) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.entries = map[string]map[string]*Entry{}
	h.count.Store(0)
	for _, entry := range entries {
		h.insert(entry)
	}
}

func (h *held) put(entry *Entry) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.insert(entry)
}

func (h *held) insert(entry *Entry) {
	names := h.entries[entry.Namespace]
	if names == nil {
		names = map[string]*Entry{}
		h.entries[entry.Namespace] = names
	}
	if names[entry.Name] == nil {
		h.count.Add(1)
	}
	names[entry.Name] = entry
}

func (h *held) remove(entry *Entry) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	names := h.entries[entry.Namespace]
	if names[entry.Name] != nil {
		h.count.Add(-1)
	}
	if delete(names, entry.Name); len(names) == 0 {
		delete(h.entries, entry.Namespace)
	}
}

// entryOf reads an object as a dynamic or a metadata client gives it.
func (h *held) entryOf(object any) (*Entry, error) {
	// This is often most of the object.
	object.(metav1.Object).SetManagedFields(nil)
	raw, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	return NewEntry(h.kind, raw)
}

// listed is an entry on its way through a reflector, which takes only API objects.
type listed struct {
	metav1.TypeMeta
	entry *Entry
}

func (l *listed) DeepCopyObject() runtime.Object {
	return new(*l)
}

// trim is applied to each object of a first read as it arrives, so that the whole objects are never in memory together.
func (h *held) trim(object any) (*listed, error) {
	entry, err := h.entryOf(object)
	h.count.Add(1)
	return &listed{entry: entry}, err
}
