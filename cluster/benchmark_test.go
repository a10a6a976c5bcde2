package cluster_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/kubeapi"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// BenchmarkValidate shows what the checks of a namespace add to a clean review.
func BenchmarkValidate(b *testing.B) {
	namespace := fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: %s}}\n---\n", testkit.JSON(b, testkit.FittingLabels))
	viewer := &cluster.Viewer{Stored: testkit.ParseScene(b, namespace+testkit.FittingObjects("default")).Files}
	for _, size := range testkit.Sizes(b)[testkit.Small:] {
		request := engine.Request{Kind: workload.JobSet, Namespace: "default", Object: size.Manifest, Source: validation.FromAPIServer}
		for _, viewing := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/view=%t", size.Name, viewing), func(b *testing.B) {
				judge := testkit.Engine(b, "")
				if viewing {
					judge = judge.WithCluster(viewer)
					judge.Follow(kubeapi.Release{Version: version.MajorMinor(1, 36)})
				}
				for b.Loop() {
					if verdict := judge.Validate(b.Context(), request); len(verdict.Denied)+len(verdict.Spared)+len(verdict.Warned)+len(verdict.Gaps) > 0 {
						b.Fatalf("%+v", verdict)
					}
				}
			})
		}
	}
}
