package cluster_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// slowStore answers after a delay, and records what it was asked for.
type slowStore struct {
	cluster.Store
	delay time.Duration

	mutex sync.Mutex
	asked []string
}

func (s *slowStore) ask(ctx context.Context, kind workload.Kind) error {
	s.mutex.Lock()
	s.asked = append(s.asked, string(kind))
	s.mutex.Unlock()
	select {
	case <-time.After(s.delay):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (s *slowStore) Get(ctx context.Context, kind workload.Kind, namespace, name string) (*cluster.Entry, error) {
	if err := s.ask(ctx, kind); err != nil {
		return nil, err
	}
	return s.Store.Get(ctx, kind, namespace, name)
}

func (s *slowStore) List(ctx context.Context, kind workload.Kind, namespace string) ([]*cluster.Entry, error) {
	if err := s.ask(ctx, kind); err != nil {
		return nil, err
	}
	return s.Store.List(ctx, kind, namespace)
}

const (
	openNamespace       = "{apiVersion: v1, kind: Namespace, metadata: {name: default}}\n"
	restrictedNamespace = "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}\n"
	noPods              = "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: 0}}}\n"
	oneCPU              = "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {cpu: 1}}}\n"
	defaultCPU          = "---\n{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, default: {cpu: 1}}]}}\n"
	firstClaim          = "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c0}}\n"
	heavyRuntime        = "---\n{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, overhead: {podFixed: {cpu: 1}}}\n"
)

// confirming returns an engine whose cache holds one scene, and whose API server another.
func confirming(t *testing.T, cached, fresh string, delay time.Duration) (*engine.Engine, *slowStore) {
	live := &slowStore{Store: testkit.ParseScene(t, fresh).Files, delay: delay}
	return testkit.Engine(t, "").WithCluster(&cluster.Viewer{Stored: testkit.ParseScene(t, cached).Files, Fresh: live, Budget: cluster.NewBudget()}), live
}

// jobWith returns a Job with that many claims, and more fields in its pod.
func jobWith(t *testing.T, claims int, fields string) engine.Request {
	volumes := make([]string, claims)
	for i := range volumes {
		volumes[i] = fmt.Sprintf("{name: v%d, persistentVolumeClaim: {claimName: c%[1]d}}", i)
	}
	job := testkit.Batch(t, "Job", "", "template: {spec: {"+fields+"restartPolicy: Never, containers: [{name: a, image: a}], volumes: ["+strings.Join(volumes, ", ")+"]}}")
	return engine.Request{Kind: job.Kind, Object: job.JSON, Source: validation.FromAPIServer}
}

func checks(remarks []engine.Remark) (ids []string) {
	for _, remark := range remarks {
		ids = append(ids, remark.Check)
	}
	return ids
}

func TestAConfirmingReadAsksOnlyForWhatAFindingRestsOn(t *testing.T) {
	for name, c := range map[string]struct {
		cached, fresh, fields string
		claims                int
		mode                  engine.Mode
		hangs                 bool
		// want has the checks that deny, those that warn, and the kinds that were read.
		want string
	}{
		"a denial":                  {cached: restrictedNamespace + noPods, fresh: restrictedNamespace, want: "[pod-security] [quota] [Namespace]"},
		"one of two claims missing": {cached: openNamespace + firstClaim, fresh: openNamespace, claims: 2, want: "[] [missing-reference] [PersistentVolumeClaim]"},
		"a quota in strict mode":    {cached: openNamespace + oneCPU, fresh: openNamespace + oneCPU, mode: engine.Strict, want: "[quota] [] [LimitRange ResourceQuota]"},
		"new defaults":              {cached: openNamespace + oneCPU, fresh: openNamespace + oneCPU + defaultCPU, mode: engine.Strict, want: "[] [] [LimitRange ResourceQuota]"},
		"an overhead that has gone": {
			cached: openNamespace + oneCPU + defaultCPU + heavyRuntime, fresh: openNamespace + oneCPU + defaultCPU + strings.Replace(heavyRuntime, "cpu: 1", "", 1),
			fields: "runtimeClassName: a, ", mode: engine.Strict, want: "[] [] [LimitRange ResourceQuota RuntimeClass]",
		},
		"a denial that only the read brings up": {
			cached: openNamespace + oneCPU + defaultCPU, fresh: openNamespace + heavyRuntime, fields: "runtimeClassName: a, ", mode: engine.Strict, want: "[] [] [RuntimeClass]",
		},
		"no answer":                {cached: restrictedNamespace + noPods, fresh: restrictedNamespace, claims: 1, hangs: true, want: "[] [quota] [Namespace PersistentVolumeClaim]"},
		"no answer in strict mode": {cached: openNamespace + noPods, fresh: openNamespace + noPods, mode: engine.Strict, hangs: true, want: "[] [] [LimitRange ResourceQuota]"},
	} {
		synctest.Test(t, func(t *testing.T) {
			judge, live := confirming(t, c.cached, c.fresh, map[bool]time.Duration{true: time.Hour}[c.hangs])
			request := jobWith(t, c.claims, c.fields)
			request.Mode = c.mode
			verdict := judge.Validate(t.Context(), request)
			if got := fmt.Sprint(checks(verdict.Denied), checks(verdict.Warned), slices.Sorted(slices.Values(live.asked))); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		})
	}
}

// The clock in these tests is synctest's, which moves only while everything waits.

func TestAReviewWithThousandsOfReferencesMakesFewReadsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const delay = 300 * time.Millisecond
		judge, live := confirming(t, restrictedNamespace, restrictedNamespace, delay)
		start := time.Now()
		verdict := judge.Validate(t.Context(), jobWith(t, 2000, ""))
		if len(live.asked) != 16 || len(verdict.Denied) != 1 || len(verdict.Warned) != 15 || time.Since(start) != delay {
			t.Errorf("%d reads took %v, and gave %d denials and %d warnings", len(live.asked), time.Since(start), len(verdict.Denied), len(verdict.Warned))
		}
	})
}

func TestAFloodOfFaultyReviewsIsHeldToTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		judge, live := confirming(t, restrictedNamespace, restrictedNamespace, 0)
		request, denied := jobWith(t, 0, ""), 0
		for range 1000 {
			denied += len(judge.Validate(t.Context(), request).Denied)
			time.Sleep(time.Millisecond)
		}
		if reads := len(live.asked); reads < 190 || reads > 200 || denied != reads {
			t.Errorf("a second of reviews made %d reads and %d denials", reads, denied)
		}
	})
}

func TestReviewsThatWaitForTheAPIServerFillHalfALaneAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		judge, _ := confirming(t, restrictedNamespace, restrictedNamespace, time.Hour)
		request := jobWith(t, 0, "tolerations: ["+strings.Repeat("{operator: Exists}, ", 500)+"], ")
		start, took := time.Now(), make([]time.Duration, 50)
		var reviews sync.WaitGroup
		for i := range took {
			reviews.Go(func() {
				judge.Validate(t.Context(), request)
				took[i] = time.Since(start)
			})
		}
		reviews.Wait()
		waited := slices.DeleteFunc(took, func(d time.Duration) bool { return d <= 20*time.Millisecond })
		if len(waited) == 0 || len(waited)*workload.Values(request.Object) > workload.MaxValues/2 || slices.Max(waited) != 500*time.Millisecond {
			t.Errorf("these reviews waited: %v", waited)
		}
	})
}

func TestAConfirmingReadLeavesTimeToAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		judge, _ := confirming(t, restrictedNamespace+noPods, restrictedNamespace, time.Hour)
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if verdict := judge.Validate(ctx, jobWith(t, 1, "")); ctx.Err() != nil || len(verdict.Gaps) > 0 || len(verdict.Warned) != 1 {
			t.Errorf("got %v and %+v", ctx.Err(), verdict)
		}
	})
}
