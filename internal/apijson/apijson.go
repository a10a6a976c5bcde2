// Package apijson describes the JSON form of Kubernetes' API types.
package apijson

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Options makes a decoder as lenient as the API server's.
var Options = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Skipped is a value of which nothing matters but that it is there. The decoder passes over
// a field of this type twice as fast as over one that its struct leaves out.
type Skipped bool

// UnmarshalJSON implements json.Unmarshaler.
func (s *Skipped) UnmarshalJSON([]byte) error {
	*s = true
	return nil
}

// Metadata is an object's metadata without its managedFields, which are often half of the object.
type Metadata struct {
	metav1.ObjectMeta
	ManagedFields Skipped `json:"managedFields"`
}

// Field is a struct's field as JSON has it.
type Field struct {
	Name      string
	Type      reflect.Type
	Omittable bool
	// Index is for reflect.Value.FieldByIndex.
	Index []int
}

// Fields returns an API type's fields, with those of the structs that it inlines.
func Fields(t reflect.Type) (fields []Field) {
	for field := range t.Fields() {
		switch name, options, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			for _, inlined := range Fields(field.Type) {
				inlined.Index = slices.Concat(field.Index, inlined.Index)
				fields = append(fields, inlined)
			}
		case name != "" && name != "-":
			fields = append(fields, Field{name, field.Type, strings.Contains(options, "omit"), field.Index})
		}
	}
	return fields
}
