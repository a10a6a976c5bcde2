package manifest

import (
	"cmp"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/uuid"
)

// Review returns the request that creates the object, or that updates stored to it if stored is not nil.
func (o Object) Review(stored []byte) *admissionv1.AdmissionReview {
	gvk := o.Kind.GroupVersionKind()
	request := &admissionv1.AdmissionRequest{
		UID:       uuid.NewUUID(),
		Kind:      metav1.GroupVersionKind(gvk),
		Resource:  metav1.GroupVersionResource{Group: gvk.Group, Version: gvk.Version, Resource: strings.ToLower(gvk.Kind) + "s"},
		Name:      o.Name,
		Namespace: cmp.Or(o.Namespace, metav1.NamespaceDefault),
		Operation: admissionv1.Create,
		Object:    runtime.RawExtension{Raw: o.JSON},
		OldObject: runtime.RawExtension{Raw: stored},
	}
	if stored != nil {
		request.Operation = admissionv1.Update
	}
	return &admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"},
		Request:  request,
	}
}
