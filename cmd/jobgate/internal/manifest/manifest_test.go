package manifest_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/test/testkit"
)

const (
	asYAML = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: é\n"
	asJSON = `{"apiVersion":"batch/v1","kind":"Job","metadata":{"name":"é"}}`
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(asYAML)
	testkit.Must(t, err)
	for name, saved := range map[string]string{
		"JSON":           asJSON,
		"Windows":        "\ufeff" + strings.ReplaceAll("---\n"+asYAML+"---\n", "\n", "\r\n"),
		"UTF-16":         utf16,
		"a repeated key": strings.Replace(asYAML, "  name:", "  name: old\n  name:", 1),
		"from a chart":   "---\n# Source: empty.yaml\n---\napiVersion: v1\nkind: ConfigMap\n---\n" + asYAML + "---\n",
		"a list":         `{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"example.com/v1","kind":"Job"},` + asJSON + "]}",
	} {
		if objects, err := workloadsIn(strings.NewReader(saved)); err != nil || len(objects) != 1 || string(objects[0].JSON) != asJSON {
			t.Errorf("%s: got %v, %v", name, objects, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		asYAML + "---\na: [":             "line 6: not valid YAML",
		"a: b\nname: {{ .Values.name }}": "line 2: not valid YAML: a key is not a string; if this is a template",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 20) + "]": "aliases expand to more than the limit of 16 MiB",
		"just words": "not a Kubernetes object",
		"apiVersion: batch/v1beta1\nkind: CronJob":            "did you mean CronJob in batch/v1?",
		"apiVersion: batch/v1\nkind: Cronjob":                 "did you mean CronJob in batch/v1?",
		"apiVersion: batch/v1\nkind: Deployment":              "that group has only Job and CronJob",
		"apiVersion: jobset.k8s.io/v1\nkind: JobSet":          "did you mean JobSet in jobset.x-k8s.io/v1alpha2?",
		"apiVersion: jobset.x-k8s.io/v1alpha2\nkind: JobSets": "did you mean JobSet in",
		"kind: List\nitems: [{kind: Job}]":                    "line 2: this Job has no apiVersion; write apiVersion: batch/v1",
		"apiVersion: batch/v1\nspec: {}":                      "this object has no kind; its group has Job and CronJob",
		"spec:\n  schedule: */5 * * * *\n":                    "line 2: not valid YAML: YAML takes a value that starts with * for an alias; put it in quotes",
	} {
		if _, err := workloadsIn(strings.NewReader(source)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80q: got %v, want %s", source, err, want)
		}
	}
}

// workloadsIn returns the workloads in a stream, or its first error.
func workloadsIn(r io.Reader) (workloads []manifest.Object, _ error) {
	for document := range manifest.Split(r, manifest.Source{}) {
		for _, entry := range document.Read() {
			if entry.Err != nil {
				return nil, entry.Err
			}
			if entry.IsWorkload() {
				workloads = append(workloads, entry.Object)
			}
		}
	}
	return workloads, nil
}
