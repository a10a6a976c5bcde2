package validation_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/randfill"

	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

var (
	pathStep        = regexp.MustCompile(`\[[^\]]*\]|[^.\[]+`)
	goSyntax        = regexp.MustCompile(`(core|batch|v1|resource|field)\.[A-Z]|[&\]]\{|\{"|\["|map\[|0x[0-9a-f]{6}|<nil>|%!|regex used|0{8}-`)
	replacedPhrases = regexp.MustCompile(`RFC 1123|DNS-1035|will not able|alphanumeric|supported values|is not defined|is invalid|a value is required|overcommitable|` +
		`error converting|error parsing|fully qualified|must be unique|must be ordered|indexed completion|auto-generated|does not appear|matching volumeMount|another webhook`)
)

// inSchema reports whether a JobSet can have a field at the path.
func inSchema(schema apiextensionsv1.JSONSchemaProps, path string) bool {
	for _, step := range pathStep.FindAllString(path, -1) {
		property, known := schema.Properties[step]
		switch {
		case known && step == "metadata" && property.Properties == nil:
			return true
		case known:
			schema = property
		case step[0] == '[' && schema.Items != nil:
			schema = *schema.Items.Schema
		case step[0] == '[' && schema.AdditionalProperties != nil:
			schema = *schema.AdditionalProperties.Schema
		default:
			return false
		}
	}
	return true
}

func TestFindingsNameRealFieldsInPlainWords(t *testing.T) {
	content, err := os.ReadFile("../internal/jobsetapi/jobset_schema.json")
	testkit.Must(t, err)
	var schema apiextensionsv1.JSONSchemaProps
	testkit.Must(t, json.Unmarshal(content, &schema))

	judge := testkit.Engine(t, "")
	var refusals, verbatim int
	for number := range testkit.Cases(4000) {
		manifest := testkit.JSON(t, testkit.RandomJobSet(testkit.Rand(number), "train"))
		source := []validation.Source{validation.FromClient, validation.FromFile}[number%2]
		said := map[string]bool{}
		for _, f := range findings(judge.Validate(t.Context(), engine.Request{Kind: workload.JobSet, Object: manifest, Source: source})) {
			if !inSchema(schema, f.Field()) || goSyntax.MatchString(f.Message) || text.Printable(f.String()) != f.String() || !strings.HasSuffix(f.Message, ".") {
				t.Errorf("case %d: %v", number, f)
			}
			if phrase := replacedPhrases.FindString(f.Message); phrase != "" {
				t.Errorf("case %d says %q: %v", number, phrase, f)
			}
			if !strings.HasPrefix(f.Check, "invalid-") {
				continue
			}
			if refusals++; strings.Contains(f.Message, fault.Verbatim) {
				verbatim++
			}
			// An AppArmor annotation can be wrong in both its key and its value.
			if said[f.Field()] && !strings.Contains(f.Field(), "[container.apparmor.") {
				t.Errorf("case %d has a second refusal of one field: %v", number, f)
			}
			said[f.Field()] = true
		}
	}
	t.Logf("%d of %d refusals keep the cluster's own words", verbatim, refusals)
	if refusals == 0 || verbatim*20 > refusals {
		t.Error("at least 95% should be in ours")
	}
}

// Each file in testdata/messages has manifests with mistakes, and a golden file with all that is said of them.
func TestMessages(t *testing.T) {
	files, err := filepath.Glob("testdata/messages/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no files: %v", err)
	}
	judge := testkit.Engine(t, "")
	for _, file := range files {
		var said strings.Builder
		for _, fixture := range testkit.Fixtures(t, file) {
			_, verdict := judge.Check(t.Context(), fixture.InFile())
			fmt.Fprintln(&said, fixture.Object)
			for i, f := range findings(verdict) {
				level := validation.Warn
				if i < len(verdict.Denied) {
					level = validation.Deny
				}
				fmt.Fprintf(&said, "  %s %s\n    %s\n", level, f.Field(), f.Text())
			}
		}
		testkit.Golden(t, strings.TrimSuffix(file, ".yaml")+".golden", said.String())
	}
}

// A consequence is left out only while its cause does as much to the request.
func TestAConsequenceStandsInForAnExemptedCause(t *testing.T) {
	const tooLong = "replicatedJobs: [{name: wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww, template: {spec: {" + testkit.Pod + "}}}]"
	for _, c := range []struct{ config, metadata, want string }{
		{"", "", "invalid-jobset"},
		{"", "annotations: {jobgate.dev/ignore: invalid-jobset}", "invalid-job"},
		{"checks: {invalid-jobset: warn}", "", "invalid-job"},
		{`checks: {invalid-jobset: "off"}`, "", "invalid-job"},
	} {
		if denied := testkit.Engine(t, c.config).Validate(t.Context(), testkit.JobSet(t, c.metadata, tooLong).InFile()).Denied; len(denied) != 1 || denied[0].Check != c.want {
			t.Errorf("%+v: got %v", c, denied)
		}
	}
}

var shortenBy = regexp.MustCompile(`Shorten (?:the (JobSet|template)'s (?:name|generateName)|it) by (\d+) characters?\.`)

// The stated cut is enough, and one character less is not.
func TestShorteningANameAsToldIsExactlyEnough(t *testing.T) {
	judge, tried := testkit.Engine(t, ""), 0
	for number := range testkit.Cases(200) {
		r := testkit.Rand(number)
		setLength, templateLength := 1+r.IntN(70), 1+r.IntN(12)
		if r.IntN(2) == 0 {
			setLength, templateLength = templateLength, setLength
		}
		nameField, replicas := testkit.Pick(r, "name", "generateName"), testkit.Pick(r, 1, 11)
		coordinator := testkit.Pick(r, "", "", "coordinator: {replicatedJob: TEMPLATE},")
		jobSpec := testkit.Pick(r, "completions: 1", "completions: 101, parallelism: 101", "completionMode: NonIndexed", "backoffLimit: 0")
		if coordinator != "" {
			jobSpec = "completions: 1"
		}
		denials := func(set, template int) []engine.Remark {
			manifest := fmt.Sprintf("{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {%s: %s}, spec: {%s replicatedJobs: [{name: TEMPLATE, replicas: %d, template: {spec: {%s, %s}}}]}}",
				nameField, strings.Repeat("s", set), coordinator, replicas, jobSpec, testkit.Pod)
			return judge.Validate(t.Context(), testkit.Parse(t, strings.ReplaceAll(manifest, "TEMPLATE", strings.Repeat("t", template))).InFile()).Denied
		}
		denied := denials(setLength, templateLength)
		if len(denied) == 0 {
			continue
		}
		advice := shortenBy.FindStringSubmatch(denied[0].Message)
		if len(denied) != 1 || advice == nil {
			t.Fatalf("case %d: got %v", number, denied)
		}
		cut, err := strconv.Atoi(advice[2])
		testkit.Must(t, err)
		shortened := func(by int) []engine.Remark {
			if advice[1] == "template" {
				return denials(setLength, templateLength-by)
			}
			return denials(setLength-by, templateLength)
		}
		if tried++; len(shortened(cut)) > 0 || len(shortened(cut-1)) == 0 {
			t.Errorf("case %d: %v, and then %v", number, denied, shortened(cut))
		}
	}
	if tried == 0 {
		t.Error("no name was too long")
	}
}

// A rule on the reason alone would also fail the JobSet on each eviction.
func TestAdviceLeavesDisruptionsRestartable(t *testing.T) {
	js := testkit.JobSet(t, "", "failurePolicy: {maxRestarts: 5}, "+testkit.Workers(testkit.Pod+`, podFailurePolicy: {rules: [
		{action: FailJob, onPodConditions: [{type: DisruptionTarget}]}, {action: FailJob, onExitCodes: {operator: In, values: [42]}}]}`))
	got := findings(testkit.Engine(t, "").Validate(t.Context(), engine.Request{Kind: js.Kind, Object: js.JSON}))
	if len(got) != 1 || !strings.HasSuffix(got[0].Message, `onJobFailureMessagePatterns: ["failed with exit code"].`) {
		t.Errorf("got %v", got)
	}
}

// Wording reads the object around each fault, so it must cope with any value in any field.
func TestAnyFaultyObjectIsWorded(t *testing.T) {
	judge, denials := testkit.Engine(t, ""), 0
	for number := range testkit.Cases(50) {
		var cronJob batchv1.CronJobSpec
		randfill.NewWithSeed(testkit.Rand(number).Int64()).NilChance(0.5).NumElements(0, 2).SkipFieldsWithPattern(regexp.MustCompile("^ManagedFields$")).Fill(&cronJob)
		for kind, spec := range map[workload.Kind]any{workload.CronJob: cronJob, workload.Job: cronJob.JobTemplate.Spec} {
			manifest := testkit.JSON(t, testkit.Node{"metadata": testkit.Node{"name": "train"}, "spec": spec})
			for _, f := range judge.Validate(t.Context(), engine.Request{Kind: kind, Object: manifest}).Denied {
				// Random text may look like a formatting error.
				misformatted := strings.Contains(f.Message, "%!(") && !strings.Contains(string(manifest), "%!(")
				if denials++; misformatted || strings.Contains(f.Message, "<nil>") || strings.Contains(f.Message, "regex used") {
					t.Errorf("case %d: %v", number, f)
				}
			}
		}
	}
	if denials == 0 {
		t.Error("nothing was denied")
	}
}
