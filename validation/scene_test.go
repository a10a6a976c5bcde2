package validation_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// In a scene, each workload is a case as in TestCases, and the other objects are the cluster.
func TestScenes(t *testing.T) {
	paths, err := filepath.Glob("testdata/*/scene.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatal("there are no scenes", err)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		testkit.Must(t, err)
		scene := testkit.ParseScene(t, string(content))
		for _, fixture := range scene.Workloads {
			fixture.Group = filepath.Base(filepath.Dir(path))
			t.Run(fixture.Group+"/"+fixture.Title, func(t *testing.T) {
				judge := testkit.Engine(t, fixture.Value("config"))
				checkCase(t, judge.WithCluster(&cluster.Viewer{Stored: scene.Files, Harmless: judge.HarmlessWebhooks()}), fixture)
			})
		}
	}
}

func TestAnObjectThatIsCreatedAfterTheWorkloadThatNeedsIt(t *testing.T) {
	const helm, weight, argo, wave = "helm.sh/hook: ", "helm.sh/hook-weight: ", "argocd.argoproj.io/hook: ", "argocd.argoproj.io/sync-wave: "
	for _, c := range []struct{ job, account, tool string }{
		{"", "", ""},
		{helm + `"pre-install, pre-upgrade"`, "", "Helm"},
		{helm + "pre-install", helm + "pre-install, " + weight + `"1"`, "Helm"},
		{helm + "pre-install", helm + "pre-install, " + weight + `"-1"`, ""},
		{helm + "pre-install", helm + "pre-install", ""},
		{helm + "pre-upgrade", "", ""},
		{helm + "post-install", "", ""},
		{"", helm + "post-install", ""},
		{argo + "PreSync", "", "Argo CD"},
		{argo + "PreSync", wave + `"-5"`, "Argo CD"},
		{argo + "PreSync", helm + "pre-install", ""},
		{argo + "PostSync", "", ""},
		{wave + `"-1"`, "", "Argo CD"},
		{"", wave + `"1"`, "Argo CD"},
		{wave + `"1"`, "", ""},
	} {
		job := testkit.Batch(t, "Job", "annotations: {"+c.job+"}", "template: {spec: {serviceAccountName: a, restartPolicy: Never, containers: [{name: a, image: a}]}}")
		files := testkit.ParseScene(t, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, annotations: {"+c.account+"}}}").Files
		_, verdict := testkit.Engine(t, "").WithCluster(&cluster.Viewer{Applied: files}).Check(t.Context(), job.InFile())
		if got := findings(verdict); (len(got) == 1) != (c.tool != "") || len(got) > 0 && !strings.Contains(got[0].Message, c.tool+" waits") {
			t.Errorf("%+v: got %v", c, got)
		}
		if _, verdict := testkit.Engine(t, "").WithCluster(&cluster.Viewer{Stored: files, Applied: files}).Check(t.Context(), job.InFile()); len(findings(verdict)) > 0 {
			t.Errorf("%+v: the account is stored already, but got %v", c, findings(verdict))
		}
	}
}

// counting is a cluster that counts its fresh reads.
type counting struct {
	*cluster.Viewer
	freshReads int
}

func (c *counting) Confirm(ctx context.Context, w *workload.Workload, view *validation.View, parts validation.Parts) (*validation.View, validation.Parts) {
	c.freshReads++
	return c.Viewer.Confirm(ctx, w, view, parts)
}

func TestAViewThatIsBehindNeitherDeniesNorCallsAnObjectMissing(t *testing.T) {
	const (
		open       = "{apiVersion: v1, kind: Namespace, metadata: {name: default}}\n"
		restricted = "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}\n"
		account    = "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}\n"
		noPods     = "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: 0}}}\n"
		// Files without the namespace know nothing of it, as a read that fails does not.
		unreachable = "{apiVersion: v1, kind: Namespace, metadata: {name: other}}\n"
	)
	job := testkit.Batch(t, "Job", "", "template: {spec: {serviceAccountName: a, restartPolicy: Never, containers: [{name: a, image: a}]}}")
	stored := testkit.Batch(t, "Job", "", testkit.Pod).JSON
	for name, c := range map[string]struct {
		cached, fresh, want string
		stored              []byte
	}{
		"nothing to report":     {cached: open + account, fresh: restricted, want: "0 denied, 0 warned, 0 reads"},
		"only a warning":        {cached: open + account + noPods, fresh: open, want: "0 denied, 1 warned, 0 reads"},
		"a new account":         {cached: open, fresh: open + account, want: "0 denied, 0 warned, 1 reads"},
		"a missing account":     {cached: open, fresh: open, want: "0 denied, 1 warned, 1 reads"},
		"a lifted level":        {cached: restricted + account, fresh: open + account, want: "0 denied, 0 warned, 1 reads"},
		"a level that stands":   {cached: restricted + account, fresh: restricted + account, want: "1 denied, 0 warned, 1 reads"},
		"a read that fails":     {cached: restricted, fresh: unreachable, want: "0 denied, 0 warned, 1 reads"},
		"an update is not held": {cached: restricted + account, fresh: restricted + account, stored: stored, want: "0 denied, 1 warned, 0 reads"},
	} {
		view := &counting{Viewer: &cluster.Viewer{Stored: testkit.ParseScene(t, c.cached).Files, Fresh: testkit.ParseScene(t, c.fresh).Files, Budget: cluster.NewBudget()}}
		verdict := testkit.Engine(t, "").WithCluster(view).Validate(t.Context(), engine.Request{Kind: job.Kind, Object: job.JSON, Stored: c.stored, Source: validation.FromAPIServer})
		if got := fmt.Sprintf("%d denied, %d warned, %d reads", len(verdict.Denied), len(verdict.Spared)+len(verdict.Warned), view.freshReads); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
