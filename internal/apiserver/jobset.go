package apiserver

import (
	"bytes"
	_ "embed"
	"encoding/json/v2"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	structuraldefaulting "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apiserver/pkg/registry/rest"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
)

//go:generate go run ../../hack/schemagen jobset_schema.json

//go:embed jobset_schema.json
var jobSetSchema []byte

// noField is how an error without a path prints it.
const noField = "<nil>"

// jobSetResource is JobSet as the API server serves it once the CRD is installed.
type jobSetResource struct {
	schema   *structuralschema.Structural
	strategy rest.RESTCreateStrategy
}

// The webhook never needs the CRD, so it is compiled on first use. Most of that time goes to the
// CEL rules on scheduling, which few JobSets have.
var (
	jobSetCRD               = sync.OnceValue(func() jobSetResource { return compileCRD(false) })
	jobSetCRDWithScheduling = sync.OnceValue(func() jobSetResource { return compileCRD(true) })
)

// dropSchedulingRules removes the CEL rules at and below each field named scheduling.
func dropSchedulingRules(schema *apiextensions.JSONSchemaProps, below bool) {
	if below {
		schema.XValidations = nil
	}
	for name, property := range schema.Properties {
		dropSchedulingRules(&property, below || name == "scheduling")
		schema.Properties[name] = property
	}
	if schema.Items != nil {
		dropSchedulingRules(schema.Items.Schema, below)
	}
}

func compileCRD(withScheduling bool) jobSetResource {
	var versioned apiextensionsv1.JSONSchemaProps
	utilruntime.Must(json.Unmarshal(jobSetSchema, &versioned))
	var props apiextensions.JSONSchemaProps
	utilruntime.Must(apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&versioned, &props, nil))
	if !withScheduling {
		dropSchedulingRules(&props, false)
	}
	schema, err := structuralschema.NewStructural(&props)
	utilruntime.Must(err)
	kind, status := jobset.GroupVersion.WithKind("JobSet"), &apiextensions.CustomResourceSubresourceStatus{}
	return jobSetResource{schema, customresource.NewStrategy(nil, true, kind, newLeanValidator(&props), nil, schema, status, nil, nil)}
}

// CreateJobSet returns what the CRD or JobSet's own webhook would refuse in a manifest. Features
// behind gates that are not set for this Server pass.
func (s *Server) CreateJobSet(manifest []byte, namespace, name string) (faults []Fault) {
	object := &unstructured.Unstructured{}
	utilruntime.Must(object.UnmarshalJSON(manifest))
	object.SetNamespace(namespace)
	object.SetName(name)

	compiled := jobSetCRD
	if bytes.Contains(manifest, []byte(`"scheduling"`)) {
		compiled = jobSetCRDWithScheduling
	}

	s.gates.run(func() {
		crd := compiled()
		structuraldefaulting.PruneNonNullableNullsWithoutDefaults(object.Object, crd.schema)
		structuraldefaulting.Default(object.Object, crd.schema)
		typed := applyJobSetDefaults(object.Object)
		crd.strategy.PrepareForCreate(coreRequest, object)
		for _, err := range crd.strategy.Validate(coreRequest, object) {
			// The one error without a field only says that others kept the CEL rules from running.
			if err.Field != noField {
				err.Detail = strings.TrimPrefix(err.Detail, err.Field+" in body ")
				faults = append(faults, newFault(err.Field, err))
			}
		}
		faults = append(faults, refusalsOf(typed)...)
	})
	return sorted(faults)
}
