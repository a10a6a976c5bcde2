// Package testkit holds what the tests of several packages share: fixtures and generated workloads.
package testkit

import (
	"encoding/json"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/jobgate/jobgate/internal/engine"
	"github.com/jobgate/jobgate/internal/manifest"
)

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Parse reads the one workload in a manifest.
func Parse(t testing.TB, source string) manifest.Object {
	t.Helper()
	objects, err := manifest.Read(strings.NewReader(source))
	if err != nil || len(objects) != 1 {
		t.Fatalf("got %d workloads and error %v from:\n%s", len(objects), err, source)
	}
	return objects[0]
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
func JobSet(t testing.TB, metadata, spec string) manifest.Object {
	t.Helper()
	return Parse(t, "apiVersion: jobset.x-k8s.io/v1alpha2\nkind: JobSet\nmetadata: {name: train, "+metadata+"}\nspec: {"+spec+"}")
}

// Batch is JobSet for a Job or a CronJob.
func Batch(t testing.TB, kind, metadata, spec string) manifest.Object {
	t.Helper()
	return Parse(t, "apiVersion: batch/v1\nkind: "+kind+"\nmetadata: {name: train, "+metadata+"}\nspec: {"+spec+"}")
}

// Workers returns a replicatedJobs field with one entry, of the given Job spec.
func Workers(jobSpec string) string {
	return "replicatedJobs: [{name: workers, template: {spec: {" + jobSpec + "}}}]"
}
