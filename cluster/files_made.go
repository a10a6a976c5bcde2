package cluster

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/workload"
)

var statefulSet = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}

// makers are the kinds for which a controller creates claims or a Secret.
var makers = []schema.GroupKind{
	statefulSet, {Group: "bitnami.com", Kind: "SealedSecret"}, {Group: "external-secrets.io", Kind: "ExternalSecret"}, {Group: "cert-manager.io", Kind: "Certificate"},
}

// maxMadeClaims bounds what one StatefulSet adds.
const maxMadeClaims = 1000

// madeFor returns the objects that a controller creates for a manifest, in its namespace.
func madeFor(gvk schema.GroupVersionKind, name string, raw []byte) (made []workload.Target) {
	var maker struct {
		Spec struct {
			SecretName string `json:"secretName"`
			Target     struct {
				Name string `json:"name"`
			} `json:"target"`
			Ordinals appsv1.StatefulSetOrdinals     `json:"ordinals"`
			Replicas *int                           `json:"replicas"`
			Claims   []metav1.PartialObjectMetadata `json:"volumeClaimTemplates"`
		} `json:"spec"`
	}
	if !slices.Contains(makers, gvk.GroupKind()) {
		return nil
	}
	// A spec that cannot be read leaves the defaults, such as a Secret with its maker's name.
	_ = json.Unmarshal(raw, &maker, apijson.Options)
	if gvk.GroupKind() != statefulSet {
		return []workload.Target{{Kind: workload.Secret, Name: cmp.Or(maker.Spec.SecretName, maker.Spec.Target.Name, name)}}
	}
	for _, claim := range maker.Spec.Claims {
		for ordinal := range min(ptr.Deref(maker.Spec.Replicas, 1), maxMadeClaims-len(made)) {
			made = append(made, workload.Target{Kind: workload.PersistentVolumeClaim, Name: fmt.Sprintf("%s-%s-%d", claim.Name, name, int(maker.Spec.Ordinals.Start)+ordinal)})
		}
	}
	return made
}
