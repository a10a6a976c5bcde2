package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/jobgate/jobgate/cmd/jobgate/internal/cli"
	"github.com/jobgate/jobgate/test/testkit"
)

const cases = "../../../../test/testdata/cases/"

// run returns both output streams.
func run(t testing.TB, stdin string, args ...string) (code int, printed string) {
	var out strings.Builder
	code = cli.Run(t.Context(), args, strings.NewReader(stdin), &out, &out)
	return code, out.String()
}

func TestCommands(t *testing.T) {
	dir := t.TempDir()
	lenient, misspelt := filepath.Join(dir, "lenient"), filepath.Join(dir, "misspelt")
	testkit.Must(t, os.WriteFile(lenient, []byte("checks: {invalid-job: warn}"), 0o600))
	testkit.Must(t, os.WriteFile(misspelt, []byte("checks: {invalid-jobs: warn}"), 0o600))
	const two = "kind: Job\napiVersion: batch/v1\nmetadata: {name: a}\n---\nkind: Job\napiVersion: batch/v1\nmetadata: {name: \"b\\e\"}\n"

	for _, c := range []struct {
		args, stdin string
		code        int
		want        string
	}{
		{"check " + cases + "clean", "", 0, "Checked 9 workloads: 1 warning.\n"},
		{"check " + cases + "warn", "", 0, "Checked 25 workloads: 25 warnings.\n"},
		{"check --strict " + cases + "warn", "", 1, "25 warnings"},
		{"check " + cases + "repair", "", 1, "Checked 5 workloads: 7 pending repairs.\n"},
		{"check " + cases + "deny", "", 1, "Checked 14 workloads: 14 denials"},
		{"check ../../../../examples/denied.yaml --config " + lenient, "", 0, "denied.yaml:14:27: warn [invalid-job] in JobSet/train"},
		{"check -", two, 1, `-:7:12: deny [invalid-job] in Job/b\x1b`},
		{"check -", "kind: Pod\napiVersion: v1\n---\n- a list", 0, "Found no Job, CronJob or JobSet, and skipped 2 other objects.\n"},
		{"check -", "", 2, "it is empty, as when the command that feeds it has failed"},
		{"check -", "\n", 0, "Found no Job, CronJob or JobSet.\n"},
		{"check - --strict", "\n", 1, "Found no Job, CronJob or JobSet.\n"},
		{"check - -o json", "\n", 0, "jobgate: Found no Job"},
		{"check missing.yaml ../../../../examples/denied.yaml", "", 2, "Checked 1 workload: 1 read error, 1 denial."},
		{"check - --fix", "", 2, "cannot take standard input"},
		{"check - --output xml", "", 2, "it must be one of github, json, sarif, text"},
		{"check - --config " + misspelt, "", 2, `did you mean "invalid-job"?`},
		{"check", "", 2, "usage: jobgate check PATH..."},

		{"review -", two, 2, `has Job/a and Job/b\x1b; a review is of one`},
		{"review - --name Job/a", two, 0, `"name":"a"`},
		{"review -", "kind: Pod\napiVersion: v1", 2, "has no Job, CronJob or JobSet"},
		{"review ../../../../examples/denied.yaml --old " + cases + "clean/two-containers.yaml", "", 2, "--old is a Job"},

		{"review - --old -", two, 2, "standard input can be either"},
		{"review ../../../../examples --name JobSet/train", "", 2, "more than once"},
		{"review - --name c", two, 2, `has no "c", only Job/a and`},

		{"--version", "", 0, "jobgate version"},
		{"completion bash", "", 0, "bash completion"},
		{"checks", "", 0, "rule-shadowed "},
		{"checks rule-shadowed", "", 0, "[rule-shadowed] this rule never acts"},
		{"checks reapply", "", 0, "gives the stored value"},
		{"checks shadowed", "", 2, `did you mean "rule-shadowed"?`},

		{"serve", "", 2, `"cert-dir" not set`},
		{"serve --cert-dir . --config " + misspelt, "", 2, `did you mean "invalid-job"?`},
		{"serve --cert-dir " + dir + " --listen 127.0.0.1:1 --metrics-listen 127.0.0.1:0", "", 2, "tls.crt: no such file"},
	} {
		if code, printed := run(t, c.stdin, strings.Fields(c.args)...); code != c.code || !strings.Contains(printed, c.want) {
			t.Errorf("jobgate %s: want exit %d with %q, got %d:\n%s", c.args, c.code, c.want, code, printed)
		}
	}
}

func TestReviewOfAnUpdate(t *testing.T) {
	_, printed := run(t, "", "review", "../../../../examples/repaired.yaml", "--old", "../../../../examples/denied.yaml")
	var review admissionv1.AdmissionReview
	testkit.Must(t, json.Unmarshal([]byte(printed), &review))
	if r := review.Request; r.Operation != admissionv1.Update || r.Resource.Resource != "jobsets" || r.UID == "" ||
		!strings.Contains(string(r.Object.Raw), `"onPodConditions":null`) || !strings.Contains(string(r.OldObject.Raw), "mian") {
		t.Errorf("got %s", printed)
	}
}

func TestChecksPageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/checks.md")
	testkit.Must(t, err)
	if code, generated := run(t, "", "checks", "--markdown"); code != 0 || generated != string(page) {
		t.Error("docs/checks.md is stale: run make generate")
	}
}
