package test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/diff"
	"sigs.k8s.io/controller-runtime/pkg/client"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	"sigs.k8s.io/jobset/pkg/constants"

	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/gates"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// tally counts a property test's cases by what happened in them.
type tally struct {
	mutex  sync.Mutex
	counts map[string]int
}

func (t *tally) add(outcome string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[outcome]++
}

// require fails a run whose generator never produced one of the outcomes.
func (t *tally) require(test *testing.T, outcomes ...string) {
	test.Helper()
	test.Logf("outcomes: %v", t.counts)
	for _, outcome := range outcomes {
		if t.counts[outcome] == 0 {
			test.Errorf("no case had the outcome %q", outcome)
		}
	}
}

// inParallel runs numbered cases, and reports each one's error as a disagreement.
func inParallel(t testing.TB, cases, width int, run func(number int) error) {
	var group errgroup.Group
	group.SetLimit(width)
	for number := range cases {
		group.Go(func() error {
			if err := run(number); err != nil {
				t.Errorf("disagreement in case %d: %v", number, err)
			}
			return nil
		})
	}
	testkit.Must(t, group.Wait())
}

// liveGates returns the feature gates that the API server reports.
func liveGates(n namespace) map[string]bool {
	enabled, known := map[string]bool{}, gates.Names()
	metric := regexp.MustCompile(`(?m)^kubernetes_feature_enabled\{name="(\w+)".*\} ([01])$`)
	for _, match := range metric.FindAllStringSubmatch(n.mustKubectl("", "get", "--raw", "/metrics"), -1) {
		if slices.Contains(known, match[1]) {
			enabled[match[1]] = match[2] == "1"
		}
	}
	if len(enabled) == 0 {
		n.Fatal("the API server reports no feature gates")
	}
	return enabled
}

var defaultConfig = flag.Bool("default-config", false, "compare with the API server without telling jobgate its version and gates")

// On the same feature gates, invalid-job and invalid-claim deny exactly what the API server refuses
// the real controller, and invalid-jobset exactly what the cluster refuses the author.
func TestValidationAgreesWithTheAPIServer(t *testing.T) {
	// Each case reads its namespace's whole audit trail, so there are many.
	const casesPerNamespace = 50
	cases := testkit.Cases(400)
	spaces := make([]namespace, cases/casesPerNamespace+1)
	for i := range spaces {
		spaces[i] = newNamespace(t, off)
	}
	judge := engine.New(engine.Config{})
	if !*defaultConfig {
		judge = engine.New(engine.Config{KubernetesVersion: kubernetesVersion(t), FeatureGates: liveGates(spaces[0])})
	}

	var outcomes tally
	inParallel(t, cases, 8, func(number int) error {
		n := spaces[number/casesPerNamespace]
		manifest := testkit.JSON(t, testkit.RandomJobSet(testkit.Rand(number), fmt.Sprintf("case%05d", number)))
		if prunedByCRD(testkit.Object{JSON: manifest}) {
			outcomes.add("needs a newer cluster")
			return nil
		}
		outcome, err := compareChildren(n, judge, manifest)
		outcomes.add(outcome)
		if err != nil {
			return fmt.Errorf("%w\n%s", err, manifest)
		}
		return nil
	})
	outcomes.require(t, "started", "jobs refused", "jobset refused")
	if !jobSetLacks("volumeClaimPolicies") {
		outcomes.require(t, "persistentvolumeclaims refused")
	}
}

func compareChildren(n namespace, judge *engine.Engine, manifest []byte) (outcome string, err error) {
	a := n.create(manifest)
	offline := judge.Validate(n.Context(), engine.Request{Kind: workload.JobSet, Namespace: n.name, Object: manifest, Source: validation.FromFile})
	if denied := of(offline.Denied, "invalid-jobset"); (a.err != nil) != (len(denied) > 0) {
		return "jobset refused", fmt.Errorf("the cluster said %v, and jobgate %v", errorText(a.err), denied)
	}
	if a.err != nil {
		return "jobset refused", nil
	}
	defer func() { err = errors.Join(err, cluster.client.Delete(context.Background(), a.object)) }()

	stored := testkit.JSON(n, a.object)
	verdict := judge.Validate(n.Context(), engine.Request{Kind: workload.JobSet, Object: stored, Source: validation.FromAPIServer})
	w := testkit.Expand(n, workload.JobSet, stored)
	refusal, err := awaitChildren(n, w)
	if err != nil {
		return "undecided", err
	}

	// The controller creates claims first and templates in order, and stops at the first refusal.
	var predicted refused
	if len(of(verdict.Denied, "invalid-claim")) > 0 {
		predicted.resource = "persistentvolumeclaims"
	} else if denied := of(verdict.Denied, "invalid-job"); len(denied) > 0 {
		predicted = refused{resource: "jobs", template: w.TemplateAt(denied[0].Path).Name}
	}
	warnedOf := refusal.resource == "persistentvolumeclaims" && len(of(verdict.Spared, "invalid-claim")) > 0 ||
		refusal.resource == "jobs" && slices.ContainsFunc(of(verdict.Spared, "invalid-job"), func(f engine.Remark) bool {
			template := w.TemplateAt(f.Path)
			return template != nil && template.Name == refusal.template
		})
	agreed := refusal.resource == predicted.resource && refusal.template == predicted.template
	switch {
	// The Service comes before all else. A port that it refuses is refused in a Job too, or else warned of.
	case refusal.resource == "services":
		if predicted.resource == "" && len(of(verdict.Warned, "never-starts")) == 0 {
			err = fmt.Errorf("jobgate missed: %s", refusal.message)
		}
	// Without the gates, a fault that depends on one must be a warning.
	case *defaultConfig && !agreed && warnedOf:
		return "refused, and warned of", nil
	case !agreed:
		err = fmt.Errorf("the API server said %+v, and jobgate %v", refusal, verdict.Denied)
	case refusal.resource == "":
		return "started", nil
	}
	return refusal.resource + " refused", err
}

func errorText(err error) string {
	if err == nil {
		return "nothing"
	}
	return err.Error()
}

func of(findings []engine.Remark, check string) []engine.Remark {
	return slices.DeleteFunc(slices.Clone(findings), func(f engine.Remark) bool { return f.Check != check })
}

// refused is the first creation that the controller was refused. Its zero value means none.
type refused struct{ resource, template, message string }

// awaitChildren waits until the controller has created the JobSet's claims and Jobs, or was refused one.
func awaitChildren(n namespace, w *workload.Workload) (refusal refused, err error) {
	wanted := len(w.Claims)
	for _, t := range w.Templates {
		wanted += int(t.Replicas)
	}
	err = poll(func() error {
		events, err := cluster.audit.events(n.name)
		created := 0
		for _, e := range events {
			resource, status := e.ObjectRef.Resource, e.ResponseStatus
			switch {
			case e.User.Username != controllerUser || !strings.Contains(e.ObjectRef.Name, w.Meta.Name) || status.Code == http.StatusConflict:
			case status.Code >= http.StatusBadRequest:
				refusal = refused{resource: resource, message: status.Message}
				if name, isJob := strings.CutPrefix(e.ObjectRef.Name, w.Meta.Name+"-"); isJob {
					refusal.template = name[:strings.LastIndex(name, "-")]
				}
				return nil
			case resource != "services":
				created++
			}
		}
		if created < wanted {
			return errors.Join(err, fmt.Errorf("the controller created %d of %d objects, and was refused none", created, wanted))
		}
		return nil
	})
	return refusal, err
}

func TestChildIsWhatTheControllerBuilds(t *testing.T) {
	n := newNamespace(t, enforce)
	const claim = `spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`
	claims := `volumeClaimPolicies: [{templates: [{metadata: {name: a}, ` + claim + `}, {metadata: {name: b}, ` + claim + `}]}],`
	mounts := `, volumeMounts: [{name: b, mountPath: /b}, {name: a, mountPath: /a}]`
	if jobSetLacks("volumeClaimPolicies") {
		claims, mounts = "", ""
	}
	mounting := `template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: trainer` + mounts + `}]}}`
	manifest := testkit.JobSet(t, `annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: pool, alpha.jobset.sigs.k8s.io/node-selector: "true"}`, `
		suspend: true, coordinator: {replicatedJob: leader}, `+claims+`
		replicatedJobs: [
			{name: leader, template: {metadata: {annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack}}, spec: {completions: 1, `+testkit.Pod+`}}},
			{name: other, groupName: apart, replicas: 2, template: {spec: {`+testkit.Pod+`}}},
			{name: workers, replicas: 3, template: {metadata: {labels: {c: d}}, spec: {`+mounting+`}}}]`)
	stored := n.mustCreate(manifest.JSON).object
	n.awaitJobs(6)

	// From the manifest as written, so that our copy of JobSet's defaults is compared too.
	written := testkit.Apply(t, manifest.JSON, fmt.Appendf(nil,
		`[{"op": "add", "path": "/metadata/uid", "value": %q}, {"op": "add", "path": "/metadata/namespace", "value": %q}]`, stored.GetUID(), n.name))
	for _, template := range testkit.Expand(t, workload.JobSet, written).Templates {
		got, want := template.Child(), &batchv1.Job{}
		testkit.Must(t, cluster.client.Get(t.Context(), client.ObjectKeyFromObject(got), want))
		// These come from the API server, and from a JobSet feature gate.
		want.Spec.Selector = nil
		for _, keys := range []map[string]string{want.Labels, want.Annotations, want.Spec.Template.Labels, want.Spec.Template.Annotations} {
			for _, key := range []string{"job-name", "controller-uid", batchv1.JobNameLabel, batchv1.ControllerUidLabel, constants.JobRestartAttemptKey} {
				delete(keys, key)
			}
		}
		if jobSetLacks("groupName") {
			for _, keys := range []map[string]string{got.Labels, got.Annotations, got.Spec.Template.Labels, got.Spec.Template.Annotations} {
				for _, key := range []string{jobset.GroupNameKey, jobset.GroupReplicasKey, jobset.JobGroupIndexKey, jobset.JobSetUIDKey} {
					delete(keys, key)
				}
			}
		}
		if ours, theirs := []any{got.Labels, got.Annotations, got.Spec}, []any{want.Labels, want.Annotations, want.Spec}; !equality.Semantic.DeepEqual(ours, theirs) {
			t.Errorf("%s differs from the controller's:\n%s", got.Name, diff.Diff(theirs, ours))
		}
	}
}
