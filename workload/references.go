package workload

import (
	"cmp"
	"iter"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/known"
)

// The kinds of object that a workload may refer to.
const (
	ServiceAccount        Kind = "ServiceAccount"
	PriorityClass         Kind = "PriorityClass"
	RuntimeClass          Kind = "RuntimeClass"
	PersistentVolumeClaim Kind = "PersistentVolumeClaim"
	LocalQueue            Kind = "LocalQueue"
	Secret                Kind = "Secret"
	ConfigMap             Kind = "ConfigMap"
)

// Target is an object in the workload's namespace, or one that has no namespace.
type Target struct {
	Kind Kind
	Name string
}

// Reference is a field that names an object without which the pods cannot start.
type Reference struct {
	Target
	// Key is the one that a Secret or ConfigMap must have, if any.
	Key string
	// Path is a function, since few references are ever reported.
	Path func() fieldpath.Path
}

// alwaysPresent are the objects that Kubernetes creates by itself.
var alwaysPresent = []Target{
	{ServiceAccount, "default"}, {ConfigMap, "kube-root-ca.crt"}, {PriorityClass, "system-cluster-critical"}, {PriorityClass, "system-node-critical"},
}

// References yields what an expanded workload needs, other than optional objects and those that are made for it.
func (w *Workload) References() iter.Seq[Reference] {
	return func(yield func(Reference) bool) {
		made, more := sets.New(alwaysPresent...), true
		for _, claim := range w.Claims {
			made.Insert(Target{PersistentVolumeClaim, claim.Claim.Name})
		}
		add := func(kind Kind, name, key string, path func() fieldpath.Path) {
			if target := (Target{kind, name}); more && name != "" && !made.Has(target) {
				more = yield(Reference{target, key, path})
			}
		}
		if w.Kind == JobSet {
			add(LocalQueue, w.Meta.Labels[known.KueueQueueName], "", func() fieldpath.Path { return fieldpath.New("metadata", "labels").Key(known.KueueQueueName) })
		}
		for _, t := range w.Templates {
			if t.Job == nil || t.Pods() <= 0 {
				continue
			}
			if w.Kind != JobSet {
				add(LocalQueue, t.Written.Labels[known.KueueQueueName], "", func() fieldpath.Path { return t.Path("metadata", "labels").Key(known.KueueQueueName) })
			}
			t.podReferences(add)
			t.environmentReferences(add)
			t.volumeReferences(add)
		}
	}
}

type addReference func(kind Kind, name, key string, path func() fieldpath.Path)

func (t *Template) podReferences(add addReference) {
	pod, accountField := t.Pod(), "serviceAccountName"
	if t.Written.Spec.Template.Spec.ServiceAccountName == "" {
		accountField = "serviceAccount"
	}
	add(ServiceAccount, cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount), "", func() fieldpath.Path { return t.PodPath(accountField) })
	add(PriorityClass, pod.PriorityClassName, "", func() fieldpath.Path { return t.PodPath("priorityClassName") })
	add(RuntimeClass, ptr.Deref(pod.RuntimeClassName, ""), "", func() fieldpath.Path { return t.PodPath("runtimeClassName") })
}

func required(optional *bool) bool {
	return !ptr.Deref(optional, false)
}

func (t *Template) environmentReferences(add addReference) {
	for c := range t.Containers() {
		for i := range c.Env {
			from := c.Env[i].ValueFrom
			if from == nil {
				continue
			}
			if ref := from.SecretKeyRef; ref != nil && required(ref.Optional) {
				add(Secret, ref.Name, ref.Key, func() fieldpath.Path { return c.Path("env").Index(i).Field("valueFrom", "secretKeyRef") })
			}
			if ref := from.ConfigMapKeyRef; ref != nil && required(ref.Optional) {
				add(ConfigMap, ref.Name, ref.Key, func() fieldpath.Path { return c.Path("env").Index(i).Field("valueFrom", "configMapKeyRef") })
			}
		}
		for i, from := range c.EnvFrom {
			if ref := from.SecretRef; ref != nil && required(ref.Optional) {
				add(Secret, ref.Name, "", func() fieldpath.Path { return c.Path("envFrom").Index(i).Field("secretRef") })
			}
			if ref := from.ConfigMapRef; ref != nil && required(ref.Optional) {
				add(ConfigMap, ref.Name, "", func() fieldpath.Path { return c.Path("envFrom").Index(i).Field("configMapRef") })
			}
		}
	}
}

func (t *Template) volumeReferences(add addReference) {
	if len(t.Pod().Volumes) == 0 {
		return
	}
	mounted := sets.New[string]()
	for c := range t.Containers() {
		for _, mount := range c.VolumeMounts {
			mounted.Insert(mount.Name)
		}
	}
	addFiles := func(kind Kind, name string, items []corev1.KeyToPath, optional *bool, path func() fieldpath.Path) {
		if !required(optional) {
			return
		}
		add(kind, name, "", path)
		for i, item := range items {
			add(kind, name, item.Key, func() fieldpath.Path { return path().Field("items").Index(i) })
		}
	}
	for v := range t.Pod().Volumes {
		volume := &t.Pod().Volumes[v]
		at := func(names ...string) func() fieldpath.Path {
			return func() fieldpath.Path { return t.PodPath("volumes").Index(v).Field(names...) }
		}
		switch {
		case volume.PersistentVolumeClaim != nil:
			add(PersistentVolumeClaim, volume.PersistentVolumeClaim.ClaimName, "", at("persistentVolumeClaim", "claimName"))
		// The scheduler needs every claim, but the kubelet sets up only the volumes that a container mounts.
		case !mounted.Has(volume.Name):
		case volume.Secret != nil:
			addFiles(Secret, volume.Secret.SecretName, volume.Secret.Items, volume.Secret.Optional, at("secret"))
		case volume.ConfigMap != nil:
			addFiles(ConfigMap, volume.ConfigMap.Name, volume.ConfigMap.Items, volume.ConfigMap.Optional, at("configMap"))
		case volume.Projected != nil:
			for s, source := range volume.Projected.Sources {
				path := func() fieldpath.Path { return at("projected", "sources")().Index(s) }
				if source.Secret != nil {
					addFiles(Secret, source.Secret.Name, source.Secret.Items, source.Secret.Optional, func() fieldpath.Path { return path().Field("secret") })
				}
				if source.ConfigMap != nil {
					addFiles(ConfigMap, source.ConfigMap.Name, source.ConfigMap.Items, source.ConfigMap.Optional, func() fieldpath.Path { return path().Field("configMap") })
				}
			}
		}
	}
}
