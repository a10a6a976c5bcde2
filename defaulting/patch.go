package defaulting

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/jobgate/jobgate/workload"
)

// Change is one JSON Patch operation, with the repair that asks for it.
type Change struct {
	Op      string `json:"op"`
	Pointer string `json:"path"`
	Value   any    `json:"value,omitzero"`

	Repair *Repair `json:"-"`
	// Path is the field as findings name it.
	Path string `json:"-"`
}

// place is a field of the object. It is only spelt out when a change needs it.
type place struct {
	parent *place
	key    string
	index  int
}

func (p *place) field(key string) *place { return &place{parent: p, key: key, index: -1} }
func (p *place) item(i int) *place       { return &place{parent: p, index: i} }

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func (p *place) spell() (pointer, path string) {
	if p == nil {
		return "", ""
	}
	pointer, path = p.parent.spell()
	if p.index >= 0 {
		return pointer + "/" + strconv.Itoa(p.index), path + "[" + strconv.Itoa(p.index) + "]"
	}
	return pointer + "/" + pointerEscapes.Replace(p.key), strings.TrimPrefix(path+"."+p.key, ".")
}

// MaxChanges is ten for each of the most templates that an object may have. One that needs more gets none.
const MaxChanges = 10 * workload.MaxTemplates

// patcher collects changes. When it is restoring, it keeps only those that give the stored value.
type patcher struct {
	Options
	restoring bool
	changes   []Change
}

// set writes value, and reports whether it did.
func (p *patcher) set(repair *Repair, at *place, value, stored any) bool {
	// In a JSON object, add also replaces.
	return p.change(repair, "add", at, value, p.restoring && reflect.DeepEqual(value, stored))
}

// remove drops a null. An empty list that is stored means the same.
func (p *patcher) remove(repair *Repair, at *place, stored any) {
	list, isList := stored.([]any)
	p.change(repair, "remove", at, nil, stored == nil || isList && len(list) == 0)
}

func (p *patcher) change(repair *Repair, op string, at *place, value any, givesStored bool) bool {
	if p.restoring {
		repair = Reapply
	}
	if len(p.changes) > MaxChanges || p.restoring && !givesStored || p.Skip != nil && p.Skip(repair) {
		return false
	}
	pointer, path := at.spell()
	p.changes = append(p.changes, Change{Op: op, Pointer: pointer, Value: value, Repair: repair, Path: path})
	return true
}
