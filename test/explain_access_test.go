package test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/jobgate/jobgate/test/testkit"
)

// requestsOf runs explain through a proxy, and returns its output and its requests. Pages after the first are left out.
func requestsOf(t testing.TB, args ...string) (printed string, requests []string) {
	t.Helper()
	target, err := url.Parse(cluster.config.Host)
	testkit.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(cluster.config)
	testkit.Must(t, err)
	var mutex sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !r.URL.Query().Has("continue") {
			mutex.Lock()
			requests = append(requests, r.Method+" "+r.URL.Path)
			mutex.Unlock()
		}
		proxy.ServeHTTP(w, r)
	}))
	printed, err = output(cluster.path("jobgate"), append([]string{"explain", "--kubeconfig", os.DevNull, "--server", server.URL}, args...)...)
	server.Close()
	testkit.Must(t, err)
	return printed, requests
}

func TestExplainListsAndOnlyReads(t *testing.T) {
	n, other := newNamespace(t, off), newNamespace(t, off)
	const usesSecret = "envFrom: [{secretRef: {name: token}}]"
	n.mustCreate(testkit.Batch(t, "Job", "name: healthy", testkit.Pod).JSON)
	n.run(&n.mustLivePods(1)[0], corev1.PodRunning, nil)
	n.awaitDiagnosis("job/healthy", diagnosis{state: "running"})
	if printed, _ := requestsOf(t, "-n", n.name); printed != "Found 1 workload, and none that is stuck or failed." {
		t.Errorf("got %s", printed)
	}

	for _, namespace := range []namespace{n, other} {
		for i := range 3 {
			namespace.mustCreate(testkit.JobSet(t, fmt.Sprint("name: train-", i), testkit.Workers(podWith("serviceAccountName: absent", usesSecret))).JSON)
		}
		// Its refusal is too long for an event, so only the checks can find it.
		namespace.mustCreate(testkit.JobSet(t, "name: wide", "replicatedJobs: [{name: w, replicas: 12, template: {spec: {backoffLimit: -1, "+podWith("", usesSecret)+"}}}]").JSON)
	}
	n.await(func() error {
		printed, requests := requestsOf(t, "-A")
		if slices.Sort(requests); len(slices.Compact(slices.Clone(requests))) != len(requests) || slices.ContainsFunc(requests, func(request string) bool {
			return !strings.HasPrefix(request, "GET ") || strings.Contains(request, "/namespaces/") || regexp.MustCompile("secrets|configmaps").MatchString(request)
		}) {
			t.Fatalf("each resource should be listed once for the whole cluster, and no Secret read: %q", requests)
		}
		lines := regexp.MustCompile(`(?m)^(` + n.name + `|` + other.name + `) +jobset/(train-\d +stuck .* serviceaccount "absent" not found|wide +stuck .*\[invalid-job\])`)
		if len(lines.FindAllString(printed, -1)) != 8 || regexp.MustCompile(`(?m)^`+n.name+` +job/`).MatchString(printed) {
			return errors.New("8 JobSets should have a line each, and no Job:\n" + printed)
		}
		t.Log("\n"+printed, "\n", len(requests), "requests")
		return nil
	})
}

func TestExplainWithAPermissionMissing(t *testing.T) {
	n := newNamespace(t, off)
	n.mustCreate(testkit.JobSet(t, "", testkit.Workers(testkit.Pod)).JSON)
	n.run(&n.mustLivePods(1)[0], corev1.PodPending, map[string]corev1.ContainerState{"main": waitingFor("ErrImagePull", "not found")})
	for user, c := range map[string]struct{ resources, want, unseen string }{
		"no-events": {"jobsets,jobs,pods,pvc", "State stuck Cause Image", "events"},
		"no-jobs":   {"jobsets,events,pods,pvc", "State stuck Cause Image", "jobs.batch"},
		"no-pods":   {"jobsets,jobs,events,pvc", "State unknown Cause Not all of its pods are ready", "pods"},
	} {
		// Only a Job ties a pod to its JobSet, until v0.9 labels the pod with the JobSet's uid.
		if user == "no-jobs" && jobSetBefore("v0.9") {
			c.want = "State unknown Cause Not all of its Jobs are ready"
		}
		n.mustKubectl("", "create", "role", user, "--verb=get,list", "--resource="+c.resources)
		n.mustKubectl("", "create", "rolebinding", user, "--role="+user, "--user="+user)
		n.await(func() error {
			printed, err := n.explainLive("jobset/train", "--as", user)
			if printed = strings.Join(strings.Fields(printed), " "); !strings.Contains(printed, c.want) || !strings.Contains(printed, "Could not see "+c.unseen+": you have no permission") {
				return errors.Join(err, fmt.Errorf("as %s: %s", user, printed))
			}
			return nil
		})
	}
	if printed, err := n.explainLive("--as", "no-jobs"); err != nil || !strings.Contains(printed, "jobset/train") || !strings.Contains(printed, "Could not see cronjobs.batch") {
		t.Errorf("the list should have what could be seen: %v\n%s", err, printed)
	}
	for args, want := range map[string]string{
		"jobset/train --as nobody": `User "nobody" cannot get resource "jobsets"`,
		"--as nobody":              `User "nobody" cannot list resource "jobs"`,
		"jobset/absent":            `has no JobSet "absent"`,
		"job/a -n absent":          `the cluster has no namespace "absent"`,
		"-n absent":                `the cluster has no namespace "absent"`,
	} {
		if _, err := n.explainLive(strings.Fields(args)...); !strings.Contains(fmt.Sprint(err), "exit status 2") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("explain %s: got %v, want %s", args, err, want)
		}
	}
}

func TestExplainAsAKubectlPlugin(t *testing.T) {
	n, dir := newNamespace(t, off), t.TempDir()
	testkit.Must(t, os.Symlink(cluster.path("jobgate"), filepath.Join(dir, "kubectl-jobgate")))
	n.mustCreate(testkit.Batch(t, "Job", "", "suspend: true, "+testkit.Pod).JSON)
	for args, want := range map[string]string{
		"explain --help":                 "Usage:\n  kubectl jobgate explain PATH",
		"explain -h":                     "\n  kubectl jobgate explain jobset/train",
		"explain job/train -n " + n.name: "Its spec.suspend is true",
	} {
		command := exec.Command(cluster.binary("kubectl"), strings.Fields("jobgate "+args)...)
		command.Env = append(os.Environ(), "PATH="+dir, "KUBECONFIG="+cluster.path("admin.kubeconfig"))
		if printed, err := command.CombinedOutput(); err != nil || !strings.Contains(string(printed), want) {
			t.Errorf("kubectl jobgate %s: %v\n%s", args, err, printed)
		}
	}
}

// BenchmarkExplainByName has a JobSet with a tenth of its namespace's pods. -cases sets their number.
func BenchmarkExplainByName(b *testing.B) {
	const jobs, runs = 10, 5
	n, pods := newNamespace(b, off), testkit.Cases(20000)
	perJob := pods / 10 / jobs
	b.Cleanup(func() {
		// So many pods may take the API server more than one request to delete.
		n.await(func() error {
			_, err := n.kubectl("", "delete", "--raw", "/api/v1/namespaces/"+n.name+"/pods?labelSelector=bystander")
			return err
		})
	})
	n.mustCreate(testkit.JobSet(b, "", fmt.Sprintf("replicatedJobs: [{name: workers, replicas: %d, template: {spec: {parallelism: %d, completions: %[2]d, %s}}}]",
		jobs, perJob, podWith("schedulingGates: [{name: example.com/budget}]", eightGPUs))).JSON)
	own := n.mustLivePods(jobs * perJob)
	var creators errgroup.Group
	creators.SetLimit(16)
	for i := range pods - len(own) {
		creators.Go(func() error {
			meta := metav1.ObjectMeta{Name: fmt.Sprint("bystander-", i), Namespace: n.name, Labels: client.MatchingLabels{"bystander": "true"}}
			return cluster.client.Create(b.Context(), &corev1.Pod{ObjectMeta: meta, Spec: *own[0].Spec.DeepCopy()})
		})
	}
	testkit.Must(b, creators.Wait())

	var took []time.Duration
	for b.Loop() {
		for range runs {
			start := time.Now()
			printed, err := n.explainLive("jobset/train")
			if took = append(took, time.Since(start)); err != nil || !strings.Contains(printed, fmt.Sprint(len(own)-1, " more")) {
				b.Fatal(err, printed)
			}
		}
	}
	slices.Sort(took)
	_, requests := requestsOf(b, "-n", n.name, "jobset/train")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[len(took)/2].Seconds(), "s/explain")
	b.ReportMetric(float64(len(requests)), "resources-read")
}
