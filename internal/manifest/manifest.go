// Package manifest reads Jobs, CronJobs and JobSets from YAML or JSON, as kubectl does.
package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
	kjson "sigs.k8s.io/json"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// Object is one workload in a file.
type Object struct {
	Kind workload.Kind
	// Name is empty for an object with a generateName, and so is Namespace if the manifest has none.
	Name, Namespace string
	JSON            []byte
}

// sniffBytes is how far the decoder looks to tell JSON from YAML.
const sniffBytes = 4096

// Read returns the workloads in a stream of documents, looking inside lists. It passes over other kinds.
func Read(r io.Reader) ([]Object, error) {
	objects, err := ReadWithPods(r)
	return slices.DeleteFunc(objects, func(o Object) bool { return o.Kind == Pod }), err
}

// Pod is the one kind that is read besides the workloads, for explaining how they ended.
const Pod workload.Kind = "Pod"

// ReadWithPods is Read, and keeps Pods too.
func ReadWithPods(r io.Reader) ([]Object, error) {
	decoder := yaml.NewYAMLOrJSONDecoder(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), sniffBytes)
	var objects []Object
	for number := 1; ; number++ {
		var document json.RawMessage
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err == nil {
			objects, err = collect(objects, document)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
	}
}

func collect(objects []Object, document []byte) ([]Object, error) {
	if len(document) == 0 || bytes.Equal(document, []byte("null")) {
		return objects, nil
	}
	var header struct {
		metav1.TypeMeta
		// A name of the wrong type is for validation to report.
		Metadata any `json:"metadata"`
	}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(document, &header); err != nil {
		return nil, errors.New("it is not a Kubernetes object: a mapping with an apiVersion and a kind")
	}
	if kind, judged := workload.KindOf(header.GroupVersionKind()); judged || kind == Pod && header.APIVersion == "v1" {
		metadata, _ := header.Metadata.(map[string]any)
		name, _ := metadata["name"].(string)
		namespace, _ := metadata["namespace"].(string)
		return append(objects, Object{kind, name, namespace, document}), nil
	}
	if strings.HasSuffix(header.Kind, "List") {
		return collectItems(objects, document)
	}
	return objects, nearMiss(header.TypeMeta)
}

// nearMiss refuses a type that was meant to be a workload, which would otherwise pass unchecked.
func nearMiss(written metav1.TypeMeta) error {
	kinds := []string{string(workload.Job), string(workload.CronJob), string(workload.JobSet)}
	meant := workload.Kind(text.Nearest(written.Kind, kinds))
	group := strings.ToLower(written.GroupVersionKind().Group)
	ourGroup := group == workload.Job.GroupVersionKind().Group || group == workload.JobSet.GroupVersionKind().Group
	// Other projects have a Job or a CronJob, in groups of their own. Such a group has a dot.
	ourKind := strings.EqualFold(written.Kind, string(meant)) && (meant == workload.JobSet || !strings.Contains(group, "."))
	if !ourGroup && !ourKind {
		return nil
	}
	return fmt.Errorf("there is no kind %s in apiVersion %s; did you mean %s in %s?",
		text.Quote(written.Kind), text.Quote(written.APIVersion), meant, meant.GroupVersionKind().GroupVersion())
}

func collectItems(objects []Object, document []byte) ([]Object, error) {
	var list struct {
		Items []json.RawMessage `json:"items"`
	}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(document, &list); err != nil {
		return nil, errors.New("items must be a list")
	}
	for i, item := range list.Items {
		var err error
		if objects, err = collect(objects, item); err != nil {
			return nil, fmt.Errorf("items[%d]: %w", i, err)
		}
	}
	return objects, nil
}

// String names the object as KIND/NAME.
func (o Object) String() string {
	return string(o.Kind) + "/" + text.Printable(cmp.Or(o.Name, "(unnamed)"))
}
