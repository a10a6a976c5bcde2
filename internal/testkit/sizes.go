package testkit

import (
	_ "embed"
	"strconv"
	"strings"
	"testing"
)

//go:embed trainer.yaml
var trainer string

// Size is a JobSet for benchmarks.
type Size struct {
	Name     string
	Manifest []byte
}

// Sizes returns valid JobSets from the smallest to far beyond ordinary use.
func Sizes(t testing.TB) []Size {
	sizes := []Size{{"minimal", JobSet(t, "", Workers(Pod)).JSON}}
	for _, templates := range []int{2, 20, 200} {
		var entries []any
		for i := range templates {
			number := strconv.Itoa(i)
			entries = append(entries, Node{"name": "stage-" + number, "replicas": 4, "template": decode(strings.ReplaceAll(trainer, "NUMBER", number))})
		}
		js := decode(`{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: train},
			spec: {failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [PodFailurePolicy]}]}}}`)
		sizes = append(sizes, Size{strconv.Itoa(templates) + "-templates", JSON(t, Merge(js, Node{"spec": Node{"replicatedJobs": entries}}))})
	}
	return sizes
}
