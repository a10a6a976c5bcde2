package cli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jobgate/jobgate/test/testkit"
)

func object(kind, metadata, rest string) string {
	return "---\napiVersion: v1\nkind: " + kind + "\nmetadata: {" + metadata + "}\n" + rest + "\n"
}

// needyJob names the account "runner", and the key "token" of the Secret "keys".
func needyJob(metadata string) string {
	return "---\napiVersion: batch/v1\nkind: Job\nmetadata: {name: train, " + metadata + "}\nspec: {template: {spec: {serviceAccountName: runner, restartPolicy: Never, " +
		"containers: [{name: main, image: trainer, env: [{name: A, valueFrom: {secretKeyRef: {name: keys, key: token}}}]}]}}}\n"
}

const (
	inTeam  = "namespace: team"
	asHook  = "annotations: {helm.sh/hook: pre-install}"
	noPods  = "spec: {hard: {pods: 0}}"
	tenPods = "spec: {hard: {pods: 10}}"
)

// findingsIn returns "FILE ID" for each finding, and then the notes.
func findingsIn(t *testing.T, stdin string, args ...string) (found []string) {
	t.Helper()
	code, printed := run(t, stdin, append([]string{"check", "-o", "json"}, args...)...)
	var result struct {
		Findings []struct{ File, ID string }
		Summary  struct{ Notes []string }
	}
	if json.Unmarshal([]byte(printed), &result) != nil {
		t.Fatalf("got exit %d: %s", code, printed)
	}
	for _, f := range result.Findings {
		found = append(found, filepath.ToSlash(f.File)+" "+f.ID)
	}
	return append(found, result.Summary.Notes...)
}

func inFolderWith(t testing.TB, files map[string]string) {
	t.Chdir(t.TempDir())
	for path, content := range files {
		testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		testkit.Must(t, os.WriteFile(path, []byte(content), 0o600))
	}
}

func TestWhichObjectsAreAppliedWithAWorkload(t *testing.T) {
	job, team := needyJob(inTeam), object("Namespace", "name: team", "")
	full, roomy := object("ResourceQuota", "name: q, "+inTeam, noPods), object("ResourceQuota", "name: q, "+inTeam, tenPods)
	account, hookAccount := object("ServiceAccount", "name: runner", ""), object("ServiceAccount", "name: runner, "+asHook, "")
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  []string
	}{
		"later in the file":      {files{"a.yaml": job + full}, []string{"a.yaml quota"}},
		"in another folder":      {files{"apps/a.yaml": job, "platform/q.yaml": full}, []string{"apps/a.yaml quota"}},
		"in a typed list":        {files{"a.yaml": job, "q.json": `{"apiVersion": "v1", "kind": "ResourceQuotaList", "items": [{"metadata": {"name": "q", "namespace": "team"}, "spec": {"hard": {"pods": 0}}}]}`}, []string{"a.yaml quota"}},
		"in another namespace":   {files{"a.yaml": needyJob("namespace: other") + full}, nil},
		"one of two folders":     {files{"dev/a.yaml": job, "dev/q.yaml": roomy, "prod/a.yaml": job, "prod/q.yaml": full, "z/a.yaml": job}, []string{"prod/a.yaml quota"}},
		"one of two files":       {files{"dev.yaml": job + roomy, "prod.yaml": job + full, "z.yaml": job}, []string{"prod.yaml quota"}},
		"twice in one file":      {files{"a.yaml": job + roomy + full}, nil},
		"only in one of rivals":  {files{"dev/a.yaml": team + job, "prod/a.yaml": team + job, "prod/q.yaml": full}, []string{"prod/a.yaml quota"}},
		"in an overlay":          {files{"base/a.yaml": job, "prod/kustomization.yaml": "resources: [../base, more/q.yaml]", "prod/more/q.yaml": full}, nil},
		"in the same overlay":    {files{"prod/a.yaml": job, "prod/kustomization.yaml": "resources: [a.yaml, more/q.yaml]", "prod/more/q.yaml": full}, []string{"prod/a.yaml quota"}},
		"no namespace, one file": {files{"a.yaml": needyJob("") + object("ResourceQuota", "name: q", noPods)}, []string{"a.yaml quota"}},
		"no namespace, two":      {files{"a.yaml": needyJob(""), "q.yaml": object("ResourceQuota", "name: q", noPods)}, nil},
		"none is not default": {files{"a.yaml": needyJob("") + object("ResourceQuota", "name: q, namespace: default", noPods) +
			object("Namespace", "name: default, labels: {pod-security.kubernetes.io/enforce: restricted}", "")}, nil},
		"default is not none":          {files{"a.yaml": needyJob("namespace: default") + object("ResourceQuota", "name: q", noPods)}, nil},
		"nothing is missing":           {files{"a.yaml": team + job + object("Secret", "name: keys, "+inTeam, "data: {other: YQ==}") + needyJob(asHook)}, nil},
		"an object that is malformed":  {files{"a.yaml": job + object("ResourceQuota", "name: q, "+inTeam, "spec: {hard: {pods: many}}")}, nil},
		"a hook before its account":    {files{"a.yaml": needyJob(asHook), "b.yaml": account}, []string{"a.yaml missing-reference"}},
		"the account of another app":   {files{"one/a.yaml": needyJob(asHook), "two/b.yaml": account}, nil},
		"an account that may be early": {files{"a.yaml": needyJob(asHook), "b.yaml": account, "c.yaml": hookAccount}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			inFolderWith(t, c.files)
			if got := findingsIn(t, "", "."); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestObjectsInAStream(t *testing.T) {
	release := strings.ReplaceAll(needyJob(asHook)+object("ServiceAccount", "name: runner", ""), "---\napiVersion: batch", "---\n# Source: chart/templates/job.yaml\napiVersion: batch")
	if got := findingsIn(t, release, "-"); !slices.Equal(got, []string{"chart/templates/job.yaml missing-reference"}) {
		t.Errorf("got %q", got)
	}
	// With -n, an object that names no namespace is in that one.
	if got := findingsIn(t, needyJob("")+object("ResourceQuota", "name: q, "+inTeam, noPods), "-n", "team", "-"); !slices.Equal(got, []string{"- quota"}) {
		t.Errorf("got %q", got)
	}

	// Past the limit, the account might be there again as a hook. Every workload is still checked.
	filler := strings.Repeat("---\n# "+strings.Repeat("x", 1<<19)+"\n", 65)
	got := findingsIn(t, release+filler+strings.Replace(needyJob(""), "Never", "Always", 1), "-")
	if len(got) != 2 || got[0] != "- invalid-job" || !strings.Contains(got[1], "a stream of more than 32 MiB") {
		t.Errorf("got %q", got)
	}
}

func TestClusterFiles(t *testing.T) {
	team, account := object("Namespace", "name: team", ""), object("ServiceAccount", "name: runner, "+inTeam, "")
	secret := object("Secret", "name: keys, "+inTeam, "stringData: {tokn: hunter22}")
	inFolderWith(t, map[string]string{
		"team.yaml": team, "account.yaml": account, "secret.yaml": secret, "job.yaml": needyJob(""),
		"full.yaml": object("ResourceQuota", "name: q", noPods), "roomy.yaml": object("ResourceQuota", "name: q", tenPods),
		"overlay/kustomization.yaml": "resources: [a.yaml]", "overlay/a.yaml": account,
		"overlay2/kustomization.yaml": "secretGenerator: [{name: keys}]", "overlay2/job.yaml": needyJob(""),
		"backup.yaml": "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], " +
			"volumes: [{name: a, persistentVolumeClaim: {claimName: data-pg-1}}]}}}}",
		"one.yaml":    "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: pg}, spec: {volumeClaimTemplates: [{metadata: {name: data}}]}}",
		"two.yaml":    "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: pg}, spec: {replicas: 2, volumeClaimTemplates: [{metadata: {name: data}}]}}",
		"later.yaml":  "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: pg}, spec: {ordinals: {start: 1}, volumeClaimTemplates: [{metadata: {name: data}}]}}",
		"past.yaml":   "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: pg}, spec: {replicas: 2, ordinals: {start: 2}, volumeClaimTemplates: [{metadata: {name: data}}]}}",
		"odd.yaml":    "{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: keys}, spec: {target: []}}",
		"other.yaml":  object("Secret", "name: other", ""),
		"sealed.yaml": "{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {target: {name: keys}}}",
	})
	const known = "--cluster-files team.yaml -n team job.yaml "
	for args, want := range map[string][]string{
		known:                                  {"job.yaml missing-reference"},
		known + "account.yaml":                 nil,
		known + "overlay":                      nil,
		known + "--cluster-files account.yaml": nil,
		known + "account.yaml --cluster-files secret.yaml":                                   {"job.yaml missing-reference"},
		known + "account.yaml --cluster-files other.yaml":                                    {"job.yaml missing-reference"},
		known + "account.yaml --cluster-files other.yaml sealed.yaml":                        nil,
		known + "account.yaml --cluster-files other.yaml --cluster-files sealed.yaml":        nil,
		known + "account.yaml backup.yaml --cluster-files one.yaml":                          {"backup.yaml missing-reference"},
		known + "account.yaml backup.yaml --cluster-files two.yaml":                          nil,
		known + "account.yaml --cluster-files other.yaml odd.yaml":                           nil,
		known + "account.yaml backup.yaml --cluster-files later.yaml":                        nil,
		known + "account.yaml backup.yaml --cluster-files past.yaml":                         {"backup.yaml missing-reference"},
		known + "account.yaml --cluster-files secret.yaml --cluster-files sealed.yaml":       nil,
		known + "account.yaml --cluster-files secret.yaml sealed.yaml":                       nil,
		known + "account.yaml backup.yaml two.yaml":                                          nil,
		"--cluster-files team.yaml --cluster-files other.yaml -n team account.yaml overlay2": nil,
		known + "account.yaml --cluster-files full.yaml":                                     {"job.yaml quota"},
		known + "account.yaml --cluster-files full.yaml roomy.yaml":                          nil,
		known + "account.yaml --cluster-files roomy.yaml --cluster-files full.yaml": {
			"Some objects were not taken into account: the cluster files have differing manifests of ResourceQuota/team/q."},
		"--cluster-files team.yaml job.yaml": {`The cluster's Pod Security level and missing objects were not checked in namespace "default": the cluster files have no such Namespace.`},
	} {
		if got := findingsIn(t, "", strings.Fields(args)...); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
	for _, format := range []string{"text", "json", "sarif", "github"} {
		if code, printed := run(t, "", "check", "-o", format, "--cluster-files", "team.yaml", "job.yaml", "job.yaml"); code != 0 || !strings.Contains(printed, "have no such Namespace") {
			t.Errorf("%s: got exit %d: %s", format, code, printed)
		}
	}
}

func TestMistakesInClusterFlags(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }))
	defer other.Close()
	inFolderWith(t, map[string]string{"job.yaml": needyJob(""), "bad.yaml": object("ResourceQuota", "name: q", "spec: {hard: {pods: many}}"), "empty": ""})
	const live = "--cluster --kubeconfig empty "
	for args, want := range map[string]string{
		"":                                     "usage: jobgate check",
		"--cluster-files job.yaml":             "usage: jobgate check",
		"--context prod job.yaml":              "--context needs --cluster",
		"-A job.yaml":                          "--all-namespaces needs --cluster",
		live + "-A job.yaml":                   "takes no PATH",
		live + "--fix":                         "--fix writes into files",
		live + "--cluster-files bad.yaml -":    "either --cluster or --cluster-files",
		"--cluster-files - -":                  "standard input can be either",
		"--cluster-files absent.yaml job.yaml": "--cluster-files: open absent.yaml",
		"--cluster-files job.yaml job.yaml":    "there is no Namespace",
		"--cluster-files bad.yaml job.yaml":    "bad.yaml: ResourceQuota/q cannot be read",
		live + "-s " + closed.URL:              "cannot use the cluster at " + closed.URL,
		live + "-s " + other.URL:               "is not that of a Kubernetes API server",
	} {
		if code, printed := run(t, "", append([]string{"check"}, strings.Fields(args)...)...); code != 2 || !strings.Contains(printed, want) {
			t.Errorf("%s: want %q, got exit %d: %s", args, want, code, printed)
		}
	}
}

// fakeAPIServer has one Job, no JobSet CRD and no other objects. It leaves the paths that end as given to their handlers.
func fakeAPIServer(t *testing.T, special map[string]http.HandlerFunc) []string {
	job := string(testkit.Batch(t, "Job", inTeam, testkit.Pod).JSON)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		last := filepath.Base(r.URL.Path)
		answers := map[string]string{
			"version": `{"major": "1", "minor": "37"}`, "metrics": `kubernetes_feature_enabled{name="JobManagedBy",stage=""} 1`,
			"jobs": `{"items": [` + job + `]}`, "selfsubjectaccessreviews": `{"status": {"allowed": true}}`,
		}
		switch {
		case special[last] != nil:
			special[last](w, r)
		case strings.Contains(r.URL.Path, "jobset"):
			http.NotFound(w, r)
		default:
			fmt.Fprint(w, cmp.Or(answers[last], "{}"))
		}
	}))
	t.Cleanup(server.Close)
	return []string{"check", "--cluster", "--kubeconfig", os.DevNull, "--server", server.URL, "-n", "team"}
}

func status(code int, reason, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "reason": %q, "message": %q}`, code, reason, message)
	}
}

func TestAnswersThatAreNoVerdict(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for _, c := range []struct {
		path    string
		handler http.HandlerFunc
		code    int
		want    string
	}{
		{"pods", status(400, "BadRequest", `admission webhook "old.example.com" does not support dry run`), 0, "were not checked in namespace \"team\": admission webhook"},
		{"pods", status(500, "", `admission webhook "a.example.com" denied the request: database is down`), 0, "database is down."},
		{"pods", status(403, "Forbidden", `pods "a" is forbidden: status unknown for quota: team, resources: pods`), 0, "no findings.\n"},
		{"pods", status(400, "", `admission webhook "a.example.com" denied the request: exceeded quota: of ours`), 1, "deny [cluster-refuses]"},
		{"pods", status(401, "Unauthorized", "Unauthorized"), 2, "a dry run of pods: Unauthorized"},
		{"pods", hangUp, 2, "a dry run of pods: "},
		{"selfsubjectaccessreviews", status(403, "Forbidden", "read-only"), 0, "a dry run needs permission"},
		{"resourcequotas", status(503, "ServiceUnavailable", "etcd is down"), 2, "reading resourcequotas: etcd is down"},
		{"cronjobs", status(410, "Expired", "the token is too old"), 2, "Checked 1 workload"},
		{"metrics", status(500, "", "no room"), 0, "feature gates were not read: no room"},
	} {
		if code, printed := run(t, "", fakeAPIServer(t, map[string]http.HandlerFunc{c.path: c.handler})...); code != c.code || !strings.Contains(printed, c.want) {
			t.Errorf("want exit %d and %q, got exit %d: %s", c.code, c.want, code, printed)
		}
	}
}

func TestAStoredWorkloadIsNamedInPlaceOfAFile(t *testing.T) {
	args := fakeAPIServer(t, map[string]http.HandlerFunc{"pods": status(403, "Forbidden", `pods "a" is forbidden: not today`)})
	for format, want := range map[string]string{
		"text":   "Job/team/train: deny [cluster-refuses]\n",
		"json":   `{"object":"Job/train","namespace":"team","level":"deny"`,
		"sarif":  `"locations":[{"logicalLocations":[{"fullyQualifiedName":"Job/team/train","kind":"resource"}]}]`,
		"github": "::error title=jobgate cluster-refuses::Job/team/train: ",
	} {
		if code, printed := run(t, "", append(args, "-o", format)...); code != 1 || !strings.Contains(printed, want) {
			t.Errorf("%s: got exit %d: %s", format, code, printed)
		}
	}
}

// BenchmarkCheckAFolder has a ConfigMap and a ServiceAccount beside each workload. Only with hooks are they parsed twice.
func BenchmarkCheckAFolder(b *testing.B) {
	for name, metadata := range map[string]string{"plain": "", "hooks": "annotations: {helm.sh/hook: post-install}"} {
		b.Run(name, func(b *testing.B) {
			files := map[string]string{}
			for i := range 300 {
				files[fmt.Sprint(i, "/job.yaml")] = needyJob(metadata)
				files[fmt.Sprint(i, "/more.yaml")] = object("ServiceAccount", "name: runner", "") + object("ConfigMap", "name: a", "data: {a: "+strings.Repeat("b", 1000)+"}")
			}
			inFolderWith(b, files)
			for b.Loop() {
				if code, printed := run(b, "", "check", "."); code != 0 {
					b.Fatal(printed)
				}
			}
		})
	}
}
