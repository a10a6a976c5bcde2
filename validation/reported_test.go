package validation_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/cmdline"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// conventionChecks are the checks that rest on how other tools behave.
var conventionChecks = []string{
	"arguments-ignored", "container-cannot-start", "gang-size-mismatch", "job-warning", "rendezvous-never-forms", "resource-typo",
	"schedule-never-fires", "setting-misplaced", "sidecar-never-exits", "ttl-fights-manager", "variable-not-expanded",
}

func checksOf(verdict engine.Verdict) (ids []string) {
	for _, f := range findings(verdict) {
		ids = append(ids, f.Check)
	}
	return ids
}

func TestWarnedCasesGiveExactlyTheirFinding(t *testing.T) {
	judge := testkit.Engine(t, "")
	for _, c := range testkit.Fixtures(t, "../test/testdata/cases/[cw]*/*.yaml") {
		if c.Group != "warn" && c.Group != "clean" {
			continue
		}
		_, verdict := judge.Check(t.Context(), c.InFile())
		got := findings(verdict)
		if c.Group == "clean" && len(got) > 0 || c.Group == "warn" && (len(got) != 1 || got[0].Check != c.Value("check") || !strings.HasPrefix(got[0].Field(), c.Value("at"))) {
			t.Errorf("%s\nwant %q at %q, got %v", c.Title, c.Value("check"), c.Value("at"), got)
		}
	}
}

// A case names under "# also:" the one other check that may speak.
func TestOneFaultGivesOneFinding(t *testing.T) {
	judge := testkit.Engine(t, "")
	for _, id := range conventionChecks {
		for _, c := range testkit.Fixtures(t, "testdata/"+id+"/cases.yaml") {
			want := c.Values("also")
			if c.Value("want") != "nothing" {
				want = slices.Repeat([]string{id}, len(c.Values("want")))
			}
			if _, verdict := judge.Check(t.Context(), c.InFile()); !slices.Equal(checksOf(verdict), want) {
				t.Errorf("%s: %s\nwant %q, got %v", id, c.Title, want, findings(verdict))
			}
		}
	}
}

func TestEveryScriptIsReadOrTooLongToRun(t *testing.T) {
	for size, want := range map[int]string{cmdline.MaxWordBytes: "gang-size-mismatch", cmdline.MaxWordBytes + 1: "container-cannot-start"} {
		const call = "torchrun --nnodes=8 a.py # "
		job := testkit.Batch(t, "Job", "", "parallelism: 2, "+podWith(`command: [sh, -c], args: ["`+call+strings.Repeat("(", size-len(call))+`"]`))
		if _, verdict := testkit.Engine(t, "").Check(t.Context(), job.InFile()); !slices.Equal(checksOf(verdict), []string{want}) {
			t.Errorf("a script of %d bytes: want %s, got %v", size, want, findings(verdict))
		}
	}
}

func TestAVariableCountsWithItsName(t *testing.T) {
	for size, want := range map[int][]string{cmdline.MaxWordBytes: nil, cmdline.MaxWordBytes + 1: {"container-cannot-start"}} {
		job := testkit.Batch(t, "Job", "", podWith("env: [{name: AB, value: "+strings.Repeat("a", size-len("AB="))+"}]"))
		if _, verdict := testkit.Engine(t, "").Check(t.Context(), job.InFile()); !slices.Equal(checksOf(verdict), want) {
			t.Errorf("a variable of %d bytes: want %q, got %v", size, want, findings(verdict))
		}
	}
}

func podWith(container string) string {
	return "template: {spec: {restartPolicy: Never, containers: [{name: main, image: a, " + container + "}]}}"
}

func TestJobWarningIsSilentOnlyWhereTheAPIServerSpeaks(t *testing.T) {
	pod := podWith("resources: {limits: {memory: 512m}}")
	for _, object := range []testkit.Object{
		testkit.Batch(t, "Job", "", pod),
		testkit.Batch(t, "CronJob", "", `schedule: "@daily", jobTemplate: {spec: {`+pod+"}}"),
		testkit.JobSet(t, "", testkit.Workers(pod)),
	} {
		for _, source := range []validation.Source{validation.FromAPIServer, validation.FromClient, validation.FromFile} {
			want := []string{"job-warning"}
			if source == validation.FromAPIServer && object.Kind != workload.JobSet {
				want = nil
			}
			verdict := testkit.Engine(t, "").Validate(t.Context(), engine.Request{Kind: object.Kind, Object: object.JSON, Source: source})
			if !slices.Equal(checksOf(verdict), want) {
				t.Errorf("%s from source %d: want %q, got %v", object, source, want, findings(verdict))
			}
		}
	}
}

func TestWhatMakesAJobInvalidIsNoSecondFault(t *testing.T) {
	for _, resources := range []string{
		"{requests: {memory: 1Gi}, limits: {memory: 512m}}", "{requests: {memory: 1Gi}, limits: {memory: 512}}", "{requests: {cpu: 500M}, limits: {cpu: 1}}",
	} {
		js := testkit.JobSet(t, "", testkit.Workers(podWith("resources: "+resources)))
		if verdict := testkit.Engine(t, "").Validate(t.Context(), js.InFile()); !slices.Equal(checksOf(verdict), []string{"invalid-job"}) {
			t.Errorf("%s: got %v", resources, findings(verdict))
		}
	}
}

func TestWarningsSayWhatToWrite(t *testing.T) {
	for container, want := range map[string]string{
		"resources: {limits: {memory: 512m}}":            "Write 512Mi.",
		"resources: {limits: {memory: 1.1Gi}}":           "1100Mi in place of 1.1Gi.",
		"resources: {requests: {cpu: 500M}}":             "Write 500m,",
		"resources: {limits: {nvidia.com/gpus: 1}}":      "Write nvidia.com/gpu.",
		"env: [{name: A, value: $(B)}, {name: B}]":       `Move "B" above "A".`,
		"env: [{name: HOST, value: train-0.train}]":      `Write "train-0.peers".`,
		"env: [{name: A}, {name: A}]":                    `"A" is defined twice`,
		"ports: [{containerPort: 80, hostIP: 10.0.0.1}]": "Add hostPort, or remove hostIP.",
	} {
		job := testkit.Batch(t, "Job", "", "completionMode: Indexed, completions: 1, "+strings.Replace(podWith(container), "Never", "Never, subdomain: peers", 1))
		if got := findings(testkit.Engine(t, "").Validate(t.Context(), job.InFile())); len(got) != 1 || !strings.Contains(got[0].Message, want) {
			t.Errorf("%s: want %q, got %v", container, want, got)
		}
	}
}

// fragments are the pieces of shell syntax, references and names that the checks look for.
var fragments = []string{
	" ", " ", "\n", ";", "&", "&&", "||", "|", "(", ")", "{ ", " }", "$", "$(", "${", "$((", "`", `"`, "'", `\`, "<<", "[[ ", " ]]", "! ", "=", ":", ".", "-", "/", "#", "é", "\x1b",
	"while true; do ", "; done", "if a; then ", "; fi", "for i in a; do ", "case a in a) ", ";; esac", "f() ", "exec ", "env ", "exit", "wait", "sleep infinity", "sshd -D",
	"torchrun ", "python -m torch.distributed.run", " --nnodes", " --node-rank=", "0", "4", "99999999999999999999", "train", "train-workers", "-0", ".train", "A", "-c", "sh",
}

// scramble changes some of a document's strings, and of its lists of strings.
func scramble(r *rand.Rand, value any) any {
	switch value := value.(type) {
	case testkit.Node:
		for _, key := range []string{"spec", "replicatedJobs", "jobTemplate", "template", "containers", "initContainers", "env", "command", "args", "value", "image", "schedule"} {
			if inner, found := value[key]; found {
				value[key] = scramble(r, inner)
			}
		}
	case []any:
		for i := range value {
			value[i] = scramble(r, value[i])
		}
		if r.IntN(20) == 0 {
			return value[:r.IntN(len(value)+1)]
		}
	case string:
		for range testkit.Pick(r, 0, 0, 0, 1, 2, 8) {
			at := testkit.Pick(r, 0, len(value), r.IntN(len(value)+1))
			value = value[:at] + testkit.Pick(r, fragments...) + value[min(len(value), at+testkit.Pick(r, 0, 0, 3, 100)):]
		}
		return value
	}
	return value
}

func TestNoInputPanicsTheChecks(t *testing.T) {
	var seeds []testkit.Fixture
	for _, id := range append([]string{"never-finishes", "never-starts", "peers-unreachable"}, conventionChecks...) {
		seeds = append(seeds, testkit.Fixtures(t, "testdata/"+id+"/cases.yaml")...)
	}
	// With invalid-job off, Kubernetes' warnings meet Jobs that its validation would have stopped.
	judges, seen := []*engine.Engine{testkit.Engine(t, ""), testkit.Engine(t, `checks: {invalid-job: "off", invalid-jobset: "off"}`)}, map[string]bool{}
	for number := range testkit.Cases(4000) {
		r := testkit.Rand(number)
		seed := testkit.Pick(r, seeds...)
		var document any
		testkit.Must(t, yaml.Unmarshal(seed.JSON, &document))
		request := engine.Request{Kind: seed.Kind, Object: testkit.JSON(t, testkit.Mutate(r, scramble(r, document), r.IntN(3)))}
		if number%8 == 0 {
			request = engine.Request{Kind: workload.JobSet, Object: testkit.JSON(t, testkit.RandomJobSet(r, "train"))}
		}
		for _, f := range findings(testkit.Pick(r, judges...).Validate(t.Context(), request)) {
			seen[f.Check] = true
			if slices.Contains(conventionChecks, f.Check) && (strings.Contains(f.Message, "%!") || text.Printable(f.String()) != f.String() || !strings.HasSuffix(f.Message, ".")) {
				t.Errorf("case %d: %v", number, f)
			}
		}
	}
	for _, id := range conventionChecks {
		if !seen[id] {
			t.Errorf("no case reached %s", id)
		}
	}
}

// BenchmarkSizes times all checks on valid JobSets.
func BenchmarkSizes(b *testing.B) {
	judge := testkit.Engine(b, "")
	for _, size := range testkit.Sizes(b) {
		request := engine.Request{Kind: workload.JobSet, Object: size.Manifest, Source: validation.FromAPIServer}
		b.Run(size.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if verdict := judge.Validate(b.Context(), request); len(findings(verdict)) > 0 {
					b.Fatal(findings(verdict))
				}
			}
		})
	}
}

// BenchmarkCostlyText shows the growth with the text that the checks parse. The speed should not fall as n rises.
func BenchmarkCostlyText(b *testing.B) {
	judge := testkit.Engine(b, "")
	container := func(name string, more testkit.Node) any {
		return testkit.Merge(testkit.Node{"name": name, "image": "a"}, more)
	}
	many := func(n int, item func(name string) any) (items []any) {
		for i := range n {
			items = append(items, item(fmt.Sprint("a", i)))
		}
		return items
	}
	script := func(start, unit string) func(int) []any {
		return func(n int) []any {
			source := "torchrun --nnodes=1; sleep 1; " + start + strings.Repeat(unit, min(n*4, cmdline.MaxWordBytes-100)/len(unit))
			return many(2, func(name string) any { return container(name, testkit.Node{"command": []string{"sh", "-c", source}}) })
		}
	}
	env := func(entries func(n int) []any) func(int) []any {
		return func(n int) []any { return []any{container("a", testkit.Node{"env": entries(n)})} }
	}
	value := func(unit string) func(int) []any {
		return env(func(n int) []any { return []any{testkit.Node{"name": "A", "value": strings.Repeat(unit, n*10)}} })
	}
	for _, shape := range []struct {
		name       string
		containers func(n int) []any
	}{
		{"chain", script("a", "&&a")},
		{"pipe", script("a", "|a")},
		{"negations", script("echo $((", "!")},
		{"branches", script("", "if ")},
		{"unclosed", value("$(")},
		{"hosts", value("a-0.b ")},
		{"references", env(func(n int) []any {
			return many(n, func(name string) any { return testkit.Node{"name": name, "value": "$(B)"} })
		})},
		{"ports", func(n int) []any {
			return []any{container("a", testkit.Node{"ports": many(n, func(string) any { return testkit.Node{"containerPort": 80} })})}
		}},
		{"containers", func(n int) []any {
			return many(n/2, func(name string) any { return container(name, testkit.Node{"args": []string{"sh", "-c", "sleep 1"}}) })
		}},
	} {
		for _, n := range []int{500, 6000} {
			spec := testkit.Node{"template": testkit.Node{"spec": testkit.Node{"restartPolicy": "Never", "containers": shape.containers(n)}}}
			request := engine.Request{Kind: workload.Job, Object: testkit.JSON(b, testkit.Node{"metadata": testkit.Node{"name": "a"}, "spec": testkit.Merge(spec, testkit.Node{"completionMode": "Indexed", "completions": 1})})}
			b.Run(fmt.Sprintf("%s/n=%d", shape.name, n), func(b *testing.B) {
				b.SetBytes(int64(len(request.Object)))
				for b.Loop() {
					if verdict := judge.Validate(b.Context(), request); len(verdict.Gaps) > 0 {
						b.Fatal(verdict.Gaps)
					}
				}
			})
		}
	}
}
