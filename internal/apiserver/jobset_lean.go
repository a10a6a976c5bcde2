package apiserver

import (
	"reflect"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/kube-openapi/pkg/validation/validate"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
)

// leanValidator is for a JobSet that has been through its Go types. Those settle most of the
// schema, which is slow to apply, unless they wrote a null.
type leanValidator struct {
	validation.SchemaValidator
	full func() validation.SchemaValidator
}

func newLeanValidator(schema *apiextensions.JSONSchemaProps) leanValidator {
	compile := func(schema *apiextensions.JSONSchemaProps) validation.SchemaValidator {
		validator, _, err := validation.NewSchemaValidator(schema)
		utilruntime.Must(err)
		return validator
	}
	lean, _ := unsettled(*schema, reflect.TypeFor[jobset.JobSet]())
	return leanValidator{compile(&lean), sync.OnceValue(func() validation.SchemaValidator { return compile(schema) })}
}

func (v leanValidator) Validate(object any, options ...validation.ValidationOption) *validate.Result {
	if hasNull(object) {
		return v.full().Validate(object, options...)
	}
	return v.SchemaValidator.Validate(object, options...)
}

func hasNull(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			if hasNull(member) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, hasNull)
	}
	return value == nil
}

// unsettled returns the schema without the parts that any value of the Go type meets, and whether anything is left.
func unsettled(schema apiextensions.JSONSchemaProps, t reflect.Type) (apiextensions.JSONSchemaProps, bool) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if schema.XIntOrString {
		return schema, false
	}
	// What is left of a copy is a constraint that the type knows nothing of, such as an enum.
	rest := schema
	rest.Type, rest.Format, rest.Default, rest.Properties, rest.Required, rest.Items, rest.AdditionalProperties = "", "", nil, nil, nil, nil, nil
	rest.XListType, rest.XListMapKeys, rest.XMapType, rest.XValidations = nil, nil, nil, nil
	needed := !reflect.ValueOf(rest).IsZero()

	switch {
	case schema.Items != nil:
		items, left := unsettled(*schema.Items.Schema, t.Elem())
		schema.Items, needed = &apiextensions.JSONSchemaPropsOrArray{Schema: &items}, needed || left
	case schema.AdditionalProperties != nil:
		_, left := unsettled(*schema.AdditionalProperties.Schema, t.Elem())
		needed = needed || left
	case schema.Properties != nil:
		properties := map[string]apiextensions.JSONSchemaProps{}
		for _, field := range JSONFields(t) {
			property, inSchema := schema.Properties[field.Name]
			if !inSchema {
				continue
			}
			if property, left := unsettled(property, field.Type); left {
				properties[field.Name] = property
			}
			needed = needed || slices.Contains(schema.Required, field.Name) && field.Omittable
		}
		schema.Properties, needed = properties, needed || len(properties) > 0
	}
	return schema, needed
}
