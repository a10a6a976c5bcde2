package workload

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"reflect"
	"slices"
	"sync"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/fieldpath"
)

// MaxUnknownFields is where the list of unknown fields ends.
const MaxUnknownFields = 1000

// unknownFields lists the fields that our API types lack, in a document that decodes. The decoder itself stops at the first.
func unknownFields(kind Kind, raw []byte) (unknown []fieldpath.Path) {
	walk(documentTypes[kind], raw, func(path fieldpath.Path) {
		if len(unknown) < MaxUnknownFields {
			unknown = append(unknown, slices.Clone(path))
		}
	}, func(fieldpath.Path, reflect.Type, jsontext.Value) {})
	return unknown
}

// walk reads valid JSON beside the type that it decodes into. It calls unknown for each field that the type lacks,
// and leaf for each value that it does not step into. Their arguments last only for the call.
func walk(top reflect.Type, raw []byte, unknown func(fieldpath.Path), leaf func(fieldpath.Path, reflect.Type, jsontext.Value)) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), apijson.Options)
	// Reading valid JSON cannot fail.
	next := func() jsontext.Token { token, _ := decoder.ReadToken(); return token }

	var visit func(t reflect.Type, path fieldpath.Path)
	visit = func(t reflect.Type, path fieldpath.Path) {
		for t != nil && t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		switch opening := decoder.PeekKind(); {
		case t == nil:
			_ = decoder.SkipValue()
		case t.Kind() == reflect.Slice && opening == '[':
			next()
			for i := 0; decoder.PeekKind() != ']'; i++ {
				visit(t.Elem(), append(path, fieldpath.Step{Kind: fieldpath.Item, Index: i}))
			}
			next()
		case t.Kind() == reflect.Map && opening == '{':
			next()
			for decoder.PeekKind() == '"' {
				visit(t.Elem(), append(path, fieldpath.Step{Kind: fieldpath.MapKey, Name: next().String()}))
			}
			next()
		case t.Kind() == reflect.Struct && opening == '{' && !reflect.PointerTo(t).Implements(unmarshaler):
			next()
			for members := membersOf(t); decoder.PeekKind() == '"'; {
				name := next().String()
				member, at := members[name], path
				at = append(at, fieldpath.Step{Name: name})
				if member == nil {
					unknown(at)
				}
				visit(member, at)
			}
			next()
		default:
			value, _ := decoder.ReadValue()
			leaf(path, t, value)
		}
	}
	visit(top, make(fieldpath.Path, 0, 32))
}

var (
	unmarshaler = reflect.TypeFor[json.Unmarshaler]()
	memberTypes sync.Map
)

func membersOf(t reflect.Type) map[string]reflect.Type {
	if known, cached := memberTypes.Load(t); cached {
		return known.(map[string]reflect.Type)
	}
	members := map[string]reflect.Type{}
	for _, field := range apijson.Fields(t) {
		members[field.Name] = field.Type
	}
	memberTypes.Store(t, members)
	return members
}
