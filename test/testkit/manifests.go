// Package testkit holds what the tests of several packages share: fixtures and generated workloads.
package testkit

import (
	"encoding/json"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/webhook"
	"github.com/jobgate/jobgate/workload"
)

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Object is a Job, CronJob or JobSet.
type Object struct {
	Kind            workload.Kind
	Name, Namespace string
	JSON            []byte
}

// String names the object as KIND/NAME.
func (o Object) String() string {
	return string(o.Kind) + "/" + o.Name
}

// Review returns the request that creates the object, or that updates stored to it if stored is not nil.
func (o Object) Review(stored []byte) *admissionv1.AdmissionReview {
	return webhook.NewReview(o.Kind, o.Namespace, o.Name, o.JSON, stored)
}

// InFile returns the request that `jobgate check` makes for the object.
func (o Object) InFile() engine.Request {
	return engine.Request{Kind: o.Kind, Object: o.JSON, Source: validation.FromFile}
}

// Parse reads a manifest of one workload.
func Parse(t testing.TB, source string) Object {
	t.Helper()
	var fields unstructured.Unstructured
	converted, err := yaml.YAMLToJSON([]byte(source))
	if err == nil {
		err = fields.UnmarshalJSON(converted)
	}
	kind, isWorkload := workload.KindOf(fields.GroupVersionKind())
	if err != nil || !isWorkload {
		t.Fatalf("got no workload, and the error %v, from:\n%s", err, source)
	}
	return Object{kind, fields.GetName(), fields.GetNamespace(), converted}
}

// Engine returns an engine for a config file's text.
func Engine(t testing.TB, config string) *engine.Engine {
	t.Helper()
	parsed, err := engine.ParseConfig(strings.NewReader(config))
	Must(t, err)
	return engine.New(parsed)
}

// JSON encodes a value.
func JSON(t testing.TB, value any) []byte {
	t.Helper()
	encoded, err := json.Marshal(value)
	Must(t, err)
	return encoded
}

// Apply applies a JSON Patch, which may be empty.
func Apply(t testing.TB, document, patch []byte) []byte {
	t.Helper()
	if len(patch) == 0 {
		return document
	}
	operations, err := jsonpatch.DecodePatch(patch)
	Must(t, err)
	patched, err := operations.Apply(document)
	if err != nil {
		t.Fatalf("the patch %s does not apply to %s: %v", patch, document, err)
	}
	return patched
}

// Pod is the smallest pod template, in YAML's flow style.
const Pod = "template: {spec: {restartPolicy: Never, containers: [{name: main, image: trainer}]}}"

// JobSet returns a JobSet with the given metadata and spec, each the inside of a flow mapping.
func JobSet(t testing.TB, metadata, spec string) Object {
	t.Helper()
	return Parse(t, "apiVersion: jobset.x-k8s.io/v1alpha2\nkind: JobSet\nmetadata: {name: train, "+metadata+"}\nspec: {"+spec+"}")
}

// Batch is JobSet for a Job or a CronJob.
func Batch(t testing.TB, kind, metadata, spec string) Object {
	t.Helper()
	return Parse(t, "apiVersion: batch/v1\nkind: "+kind+"\nmetadata: {name: train, "+metadata+"}\nspec: {"+spec+"}")
}

// Workers returns a replicatedJobs field with one entry, of the given Job spec.
func Workers(jobSpec string) string {
	return "replicatedJobs: [{name: workers, template: {spec: {" + jobSpec + "}}}]"
}
