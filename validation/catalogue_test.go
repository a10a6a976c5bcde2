package validation_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/validation"
)

func findings(verdict engine.Verdict) []engine.Remark {
	return slices.Concat(verdict.Denied, verdict.Spared, verdict.Warned)
}

func TestExamples(t *testing.T) {
	judge := testkit.Engine(t, "")
	for _, check := range validation.Catalogue {
		// Only a real API server answers a dry run, so test/ has this example.
		if check.Reads == validation.DryRuns {
			continue
		}
		t.Run(check.ID, func(t *testing.T) {
			failing, fixed := check.Example()
			request := func(example []byte) engine.Request {
				request := testkit.ParseScene(t, string(example)).Workloads[0].InFile()
				if check.Reads == validation.StoredObject {
					request.Stored, request.Source = testkit.Parse(t, string(fixed)).JSON, validation.FromClient
				}
				return request
			}
			inScene := func(example []byte) *engine.Engine {
				return judge.WithCluster(&cluster.Viewer{Stored: testkit.ParseScene(t, string(example)).Files})
			}
			_, verdict := inScene(failing).Check(t.Context(), request(failing))
			if got := findings(verdict); len(got) != 1 || got[0].Check != check.ID || (len(verdict.Denied) == 1) != (check.Level == validation.Deny) {
				t.Errorf("failing.yaml should give one finding of this check, at level %s; got %v", check.Level, got)
			}
			repairs, verdict := inScene(fixed).Check(t.Context(), request(fixed))
			if got := findings(verdict); len(got) > 0 || len(repairs.Changes) > 0 {
				t.Errorf("fixed.yaml should be clean; got %v and the patch %s", got, repairs.Patch())
			}
		})
	}
}

// Each case lists its check's findings as "# want: LEVEL PATH", or says "# want: nothing".
func TestCases(t *testing.T) {
	for _, fixture := range testkit.Fixtures(t, "testdata/*/cases.yaml") {
		t.Run(fixture.Group+"/"+fixture.Title, func(t *testing.T) {
			checkCase(t, testkit.Engine(t, fixture.Value("config")), fixture)
		})
	}
}

func checkCase(t *testing.T, judge *engine.Engine, fixture testkit.Fixture) {
	_, verdict := judge.Check(t.Context(), fixture.InFile())
	var got []string
	for i, f := range findings(verdict) {
		level := validation.Warn
		if i < len(verdict.Denied) {
			level = validation.Deny
		}
		switch {
		case f.Check == fixture.Group:
			got = append(got, string(level)+" "+f.Field())
		case level == validation.Deny:
			t.Errorf("denied by another check: %v", f)
		}
		if strings.Contains(f.Message, "%!") {
			t.Errorf("a format is wrong: %v", f)
		}
	}
	if len(got) == 0 {
		got = []string{"nothing"}
	}
	slices.Sort(got)
	if want := slices.Sorted(slices.Values(fixture.Values("want"))); !slices.Equal(slices.Compact(got), want) {
		t.Errorf("got %q, want %q\n%v", got, want, findings(verdict))
	}
}
