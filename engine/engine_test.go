package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/validation"
)

func summary(verdict engine.Verdict) string {
	var words []string
	for outcome, findings := range map[string][]engine.Remark{"denied": verdict.Denied, "spared": verdict.Spared, "warned": verdict.Warned, "exempted": verdict.Exempted} {
		for _, f := range findings {
			words = append(words, outcome+" "+f.Check)
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Concat(words, verdict.Gaps, verdict.Notes), ", ")
}

func TestVerdicts(t *testing.T) {
	const (
		invalid    = "backoffLimit: -1, " + testkit.Pod
		serial     = "completions: 2, " + testkit.Pod
		unsorted   = "podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [3, 2]}}]}, " + testkit.Pod
		redundant  = "podFailurePolicy: {rules: [&r {action: FailJob, onExitCodes: {operator: In, values: [2]}}, *r]}, " + testkit.Pod
		shadowed   = "podFailurePolicy: {rules: [{action: FailJob, onExitCodes: &c {operator: In, values: [2]}}, {action: Ignore, onExitCodes: *c}]}, " + testkit.Pod
		milliBytes = "template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, resources: {requests: {memory: 512m}}}]}}"
		multiKueue = "managedBy: kueue.x-k8s.io/multikueue, "
	)
	cronJob := func(metadata, schedule, spec string) testkit.Object {
		return testkit.Batch(t, "CronJob", metadata, "schedule: '"+schedule+"', jobTemplate: {spec: {"+spec+"}}")
	}
	jobSet := func(metadata, spec string) testkit.Object { return testkit.JobSet(t, metadata, testkit.Workers(spec)) }
	job := func(metadata, spec string) testkit.Object { return testkit.Batch(t, "Job", metadata, spec) }
	tolerating := func(list string) string {
		return "template: {spec: {containers: [{name: a, image: a}], tolerations: [" + list + "]}}"
	}
	owner := func(apiVersion, kind string) string {
		return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: a, uid: b, controller: true}]", apiVersion, kind)
	}
	trainJob := owner("trainer.kubeflow.org/v1alpha1", "TrainJob")
	pair := func(first, second string) testkit.Object {
		entry := map[string]string{"good": testkit.Pod, "bad": invalid, "also-bad": invalid}
		return testkit.JobSet(t, "", fmt.Sprintf("replicatedJobs: [{name: %s, template: {spec: {%s}}}, {name: %s, template: {spec: {%s}}}]", first, entry[first], second, entry[second]))
	}

	for name, c := range map[string]struct {
		object, stored testkit.Object
		config, want   string
		mode           engine.Mode
		source         validation.Source
	}{
		"a repair is never assumed": {object: jobSet("", unsorted), want: "denied invalid-job"},
		"a lowered check":           {object: jobSet("", invalid), config: "checks: {invalid-job: warn}", want: "warned invalid-job"},
		"a raised check":            {object: jobSet("", serial), config: "checks: {gang-not-parallel: deny}", want: "denied gang-not-parallel"},
		"off, even in strict mode":  {object: jobSet("", serial), config: "checks: {gang-not-parallel: off}", mode: engine.Strict},
		"deny keeps a likely fault": {object: job("", redundant), config: "checks: {rule-shadowed: deny}", want: "warned rule-shadowed"},
		"warn mode":                 {object: jobSet("", invalid), mode: engine.Warn, want: "spared invalid-job"},
		"strict mode":               {object: job("", redundant), mode: engine.Strict, want: "denied rule-shadowed"},
		"strict keeps a doubt":      {object: job(owner("example.com/v1", "Pipeline"), redundant), mode: engine.Strict, want: "spared rule-shadowed"},

		"an exemption":         {object: jobSet(`annotations: {jobgate.dev/ignore: " invalid-job ,completions,"}`, invalid), mode: engine.Strict, want: "exempted invalid-job"},
		"a misspelt exemption": {object: jobSet(`annotations: {jobgate.dev/ignore: invalid-jbo}`, invalid), want: `denied invalid-job, metadata.annotations[jobgate.dev/ignore]: unknown id "invalid-jbo"; did you mean "invalid-job"?`},

		"a JobSet's Job":          {object: job(owner("jobset.x-k8s.io/v1alpha2", "JobSet"), invalid)},
		"a CronJob's Job":         {object: job(owner("batch/v1", "CronJob"), invalid)},
		"another group's CronJob": {object: job(owner("example.com/v1", "CronJob"), invalid), want: "spared invalid-job"},
		"a Job that was accepted": {object: job("", invalid), source: validation.FromAPIServer},
		"a CronJob that was":      {object: testkit.Batch(t, "CronJob", "", "jobTemplate: {spec: {"+invalid+"}}"), source: validation.FromAPIServer},
		"a generated name":        {object: job(`name: "", generateName: train-`, testkit.Pod)},

		"an owned JobSet that would run":  {object: jobSet(trainJob, shadowed), want: "spared rule-shadowed"},
		"an owned JobSet that would not":  {object: jobSet(trainJob, invalid), want: "denied invalid-job"},
		"an owned JobSet in strict mode":  {object: jobSet(trainJob, serial), mode: engine.Strict, want: "spared gang-not-parallel"},
		"an owned CronJob that would run": {object: cronJob(owner("example.com/v1", "Backup"), "0 1 * * *", shadowed), want: "spared rule-shadowed"},
		"MultiKueue's manager":            {object: testkit.JobSet(t, "", multiKueue+testkit.Workers(shadowed)), want: "denied rule-shadowed"},
		"a Job on MultiKueue's manager":   {object: job("", multiKueue+shadowed), want: "denied rule-shadowed"},
		"MultiKueue's worker":             {object: jobSet("labels: {kueue.x-k8s.io/multikueue-origin: multikueue}", shadowed), want: "spared rule-shadowed"},

		"what the API server warns of":   {object: job("", milliBytes), source: validation.FromAPIServer},
		"the same in an audit":           {object: job("", milliBytes), source: validation.FromStorage, want: "warned job-warning"},
		"a uid in a file":                {object: job("uid: a", invalid), source: validation.FromFile, want: "denied invalid-job"},
		"a uid in a JobSet's file":       {object: testkit.JobSet(t, "uid: a", "successPolicy: {operator: Some}, "+testkit.Workers(testkit.Pod)), source: validation.FromFile, want: "denied invalid-jobset"},
		"a child Job in a file":          {object: job(owner("batch/v1", "CronJob"), invalid), source: validation.FromFile, want: "denied invalid-job"},
		"its parent's fault in a file":   {object: job(owner("batch/v1", "CronJob"), shadowed), source: validation.FromFile},
		"what only a new one may not do": {object: cronJob("", "CRON_TZ=UTC 0 1 * * *", testkit.Pod), source: validation.FromFile, want: "denied invalid-job"},
		"what a stored one may keep":     {object: cronJob("uid: a", "CRON_TZ=UTC 0 1 * * *", testkit.Pod), source: validation.FromFile, want: "warned invalid-job"},
		"a misplaced field":              {object: job("", "hostIPC: true, "+testkit.Pod), source: validation.FromFile, want: "denied invalid-job"},
		"one that a cluster has stored":  {object: job("uid: a", "hostIPC: true, "+testkit.Pod), source: validation.FromFile, want: "warned invalid-job"},
		"a typo in an exported Job":      {object: job("uid: a", "backofLimit: 1, "+testkit.Pod), source: validation.FromFile, want: "denied invalid-job"},
		"a field that the cluster knows": {object: jobSet("", "newField: 1, "+invalid), source: validation.FromAPIServer, want: "spared invalid-job"},
		"a new field in another template": {
			object: testkit.JobSet(t, "", "replicatedJobs: [{name: a, template: {spec: {newField: 1, "+testkit.Pod+"}}}, {name: b, template: {spec: {"+invalid+"}}}]"),
			source: validation.FromAPIServer, want: "denied invalid-job",
		},
		"a new field in a file": {object: jobSet("", "newField: 1, "+shadowed), source: validation.FromFile, want: "denied rule-shadowed, warned invalid-jobset"},

		"between two suspended states": {object: job("", "suspend: true, parallelism: 0, "+testkit.Pod), stored: job("", "suspend: true, "+testkit.Pod), mode: engine.Strict, want: "spared never-finishes"},
		"between two running states":   {object: job("", "parallelism: 0, "+testkit.Pod), stored: job("", testkit.Pod), mode: engine.Strict, want: "denied never-finishes"},
		"a network that went":          {object: jobSet(trainJob, "newField: 1, "+testkit.Pod), stored: testkit.JobSet(t, "", "network: {}, "+testkit.Workers(testkit.Pod)), want: "denied create-default-removed"},
		"a stored fault":               {object: jobSet("annotations: {a: b}", invalid), stored: jobSet("", invalid), want: "spared invalid-job"},
		"only labels change":           {object: jobSet("labels: {a: b}", invalid), stored: jobSet("", invalid)},
		"a fault that moved":           {object: jobSet("", tolerating("{key: a}, {key: a b}")), stored: jobSet("", tolerating("{key: a b}")), want: "spared invalid-job"},
		"another at a new place":       {object: jobSet("", tolerating("{key: a}, {key: c d}")), stored: jobSet("", tolerating("{key: a b}")), want: "denied invalid-job"},
		"a second of the same":         {object: jobSet("", tolerating("{key: a b}, {key: a b}")), stored: jobSet("", tolerating("{key: a b}")), want: "denied invalid-job, spared invalid-job"},
		"a stored warning":             {object: jobSet("annotations: {a: b}", serial), stored: jobSet("", serial), mode: engine.Strict, want: "spared gang-not-parallel"},
		"a new fault beside it":        {object: jobSet("", "activeDeadlineSeconds: -1, "+invalid), stored: jobSet("", invalid), want: "denied invalid-job, spared invalid-job"},
		"the same in another":          {object: pair("bad", "also-bad"), stored: pair("bad", "good"), want: "denied invalid-job, spared invalid-job"},
		"a template that moved":        {object: pair("good", "bad"), stored: pair("bad", "good"), want: "spared invalid-job"},
		"an exemption that went":       {object: jobSet("", invalid), stored: jobSet("annotations: {jobgate.dev/ignore: invalid-job}", invalid), want: "spared invalid-job"},
		"a warning on suspending":      {object: job("", "suspend: true, parallelism: 0, "+testkit.Pod), stored: job("", testkit.Pod), mode: engine.Strict, want: "spared never-finishes"},
		"a new fault on resuming":      {object: job("", invalid), stored: job("", "suspend: true, "+testkit.Pod), want: "denied invalid-job"},
		"a terminating object":         {object: jobSet(`deletionTimestamp: "2027-01-01T00:00:00Z"`, invalid), stored: jobSet("", testkit.Pod)},
		"an unreadable stored one":     {object: jobSet("", invalid), stored: jobSet("", "backoffLimit: many"), want: "spared invalid-job"},

		"a wrong type":                   {object: job("", "backoffLimit: many"), want: "denied invalid-job"},
		"a wrong type outside templates": {object: testkit.JobSet(t, "", "replicatedJobs: {}"), want: "denied invalid-jobset"},
		"a type that a server accepted":  {object: job("", "backoffLimit: many"), source: validation.FromAPIServer, want: "jobgate did not check this object: spec.backoffLimit must be a whole number, not the string \"many\""},
		"past the size limit":            {object: job("", "template: {spec: {containers: ["+strings.Repeat("{},", 25_000)+"]}}"), want: "jobgate did not check this object: it has more than 25000 values in one template, or outside the templates"},
		"past the model's limits": {
			object: testkit.JobSet(t, "", testkit.Workers(invalid)+", failurePolicy: {rules: ["+strings.Repeat("{action: FailJobSet},", 300)+"]}"),
			want:   "denied invalid-job, jobgate did not check the failure policies: spec.failurePolicy has more than 256 rules",
		},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := testkit.Engine(t, c.config).Validate(t.Context(), engine.Request{Kind: c.object.Kind, Object: c.object.JSON, Stored: c.stored.JSON, Mode: c.mode, Source: c.source})
			if got := summary(verdict); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestRepairsCanBeTurnedOff(t *testing.T) {
	const spec = "completionMode: Indexed, parallelism: 2, podFailurePolicy: null"
	for _, c := range []struct{ config, metadata, want string }{
		{"", "", "[null-field completions] []"},
		{"repairs: {completions: off}", "", "[null-field] []"},
		{"", "annotations: {jobgate.dev/ignore: null-field}", "[completions] [null-field]"},
		{"", "ownerReferences: [{apiVersion: batch/v1, kind: CronJob, controller: true}]", "[] []"},
	} {
		job := testkit.Batch(t, "Job", c.metadata, spec)
		repairs := testkit.Engine(t, c.config).Repair(engine.Request{Kind: job.Kind, Object: job.JSON})
		var ids []string
		for _, change := range repairs.Changes {
			ids = append(ids, change.Repair.ID)
		}
		if got := fmt.Sprint(ids, repairs.Exempted); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestWorkDoesNotGrowWithReplicas(t *testing.T) {
	judge := testkit.Engine(t, "")
	allocations := func(replicas int) float64 {
		js := testkit.JobSet(t, "", fmt.Sprintf("replicatedJobs: [{name: a, replicas: %d, template: {spec: {%s}}}]", replicas, testkit.Pod))
		return testing.AllocsPerRun(20, func() {
			if got := summary(judge.Validate(t.Context(), engine.Request{Kind: js.Kind, Object: js.JSON})); got != "" {
				t.Fatal(got)
			}
		})
	}
	if one, many := allocations(1), allocations(2_000_000_000); many > 1.2*one {
		t.Errorf("%v allocations for one replica, and %v for many", one, many)
	}
}

// Feature gates are process-wide in Kubernetes, and a fault makes jobgate flip them.
func TestEnginesWithDifferentGatesRunSideBySide(t *testing.T) {
	js := testkit.JobSet(t, "", testkit.Workers(`template: {spec: {resources: {limits: {cpu: "-1"}}, containers: [{name: a, image: a}]}}`))
	var group sync.WaitGroup
	for config, want := range map[string]string{"": "spared invalid-job", "featureGates: {PodLevelResources: true}": "denied invalid-job", "featureGates: {PodLevelResources: false}": ""} {
		judge := testkit.Engine(t, config)
		for range 3 {
			group.Go(func() {
				for range 50 {
					if got := summary(judge.Validate(t.Context(), engine.Request{Kind: js.Kind, Object: js.JSON})); got != want {
						t.Errorf("%q: got %q, want %q", config, got, want)
						return
					}
				}
			})
		}
	}
	group.Wait()
}

func TestNoFixFillsInAFieldThatMayBeMisspelt(t *testing.T) {
	for spec, want := range map[string]int{"parallelism: 4, ": 1, "parallelism: 4, completion: 8, ": 0, "parallelism: 4, completionmode: NonIndexed, ": 0} {
		js := testkit.JobSet(t, "", testkit.Workers(spec+testkit.Pod))
		if got := testkit.Engine(t, "").Fixes(js.Kind, js.JSON); len(got) != want {
			t.Errorf("%s: got %+v", spec, got)
		}
	}
}

func TestOnlyWhatEnforceWouldDenyIsUnenforced(t *testing.T) {
	stored := testkit.JobSet(t, "", testkit.Workers("backoffLimit: -1, "+testkit.Pod))
	js := testkit.JobSet(t, "", testkit.Workers("backoffLimit: -1, activeDeadlineSeconds: -1, "+testkit.Pod))
	verdict := testkit.Engine(t, "").Validate(t.Context(), engine.Request{Kind: js.Kind, Object: js.JSON, Stored: stored.JSON, Mode: engine.Audit})
	if len(verdict.Spared) != 2 || len(verdict.Unenforced) != 1 || !verdict.Unenforced[0].Path.EndsWith("activeDeadlineSeconds") {
		t.Errorf("got %+v", verdict)
	}
}
