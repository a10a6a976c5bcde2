package cluster_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"testing"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/workload"
)

func refuse(w http.ResponseWriter, code int, reason, name string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": %q, "code": %d, "details": {"name": %q}}`, reason, code, name)
}

func TestLiveTellsAMissingObjectFromAMissingResource(t *testing.T) {
	const queues = "/apis/kueue.x-k8s.io/v1beta1/namespaces/research/localqueues"
	live := cluster.Live{Client: clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case queues:
			fmt.Fprint(w, `{"items": [{"metadata": {"name": "main"}}]}`)
		case queues + "/main":
			fmt.Fprint(w, `{"metadata": {"name": "main"}}`)
		case queues + "/other":
			refuse(w, http.StatusNotFound, "NotFound", "other")
		case "/apis/node.k8s.io/v1/runtimeclasses/gvisor":
			refuse(w, http.StatusNotFound, "NotFound", "")
		default:
			http.NotFound(w, r)
		}
	})}
	for _, c := range []struct {
		kind            workload.Kind
		namespace, name string
		found           bool
		err             error
	}{
		{workload.LocalQueue, "research", "main", true, nil},
		{workload.LocalQueue, "research", "other", false, nil},
		{workload.LocalQueue, "research", "a/b", false, nil},
		{workload.RuntimeClass, "", "gvisor", false, cluster.ErrNotServed},
		{workload.PriorityClass, "", "high", false, cluster.ErrNotServed},
	} {
		if entry, err := live.Get(t.Context(), c.kind, c.namespace, c.name); (entry != nil) != c.found || !errors.Is(err, c.err) {
			t.Errorf("%s %s: got %v, %v", c.kind, c.name, entry, err)
		}
	}
	if entries, err := live.List(t.Context(), workload.LocalQueue, "research"); len(entries) != 1 || err != nil {
		t.Errorf("an older version: got %v, %v", entries, err)
	}
	if entries, err := live.List(t.Context(), cluster.MutatingPolicy, ""); entries != nil || !errors.Is(err, cluster.ErrNotServed) {
		t.Errorf("a kind that is not served: got %v, %v", entries, err)
	}
}

func TestReadRelease(t *testing.T) {
	const metrics = `# TYPE kubernetes_feature_enabled gauge
kubernetes_feature_enabled{name="ImageVolume",stage="BETA"} 0
kubernetes_feature_enabled{name="JobManagedBy",stage=""} 1
kubernetes_healthcheck{name="etcd",type="readyz"} 1
`
	for _, c := range []struct {
		info, want string
		gates      map[string]bool
	}{
		{`{"major": "1", "minor": "33+", "gitVersion": "v1.33.5-eks-113cf36"}`, "1.33", map[string]bool{"ImageVolume": false, "JobManagedBy": true}},
		{`{"major": "1", "minor": "36", "emulationMajor": "1", "emulationMinor": "34", "gitVersion": "v1.36.1"}`, "1.34", nil},
		{`{"major": "", "minor": "", "gitVersion": "v1.32.4+k3s1"}`, "1.32", nil},
	} {
		release, err := cluster.ReadRelease(t.Context(), clientOf(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/version":
				fmt.Fprint(w, c.info)
			case c.gates == nil:
				refuse(w, http.StatusForbidden, "Forbidden", "")
			default:
				fmt.Fprint(w, metrics)
			}
		}))
		testkit.Must(t, err)
		if release.Version.String() != c.want || !maps.Equal(release.FeatureGates, c.gates) {
			t.Errorf("%s: got %v", c.info, release)
		}
	}
}
