package workload_test

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	"sigs.k8s.io/randfill"

	"github.com/jobgate/jobgate/internal/testkit"
	"github.com/jobgate/jobgate/workload"
)

// Both ways of decoding give what apimachinery's decoder does, down to nil against empty.
func TestDecodingIsApimachinerys(t *testing.T) {
	for number := range testkit.Cases(1000) {
		r := testkit.Rand(number)
		document := testkit.RandomJobSet(r, "train")
		if number%2 == 0 {
			// Every field of a Job's spec, not only those that the generator knows.
			var spec batchv1.JobSpec
			randfill.NewWithSeed(r.Int64()).NilChance(0.5).NumElements(0, 1).SkipFieldsWithPattern(managedFields).Fill(&spec)
			document["spec"].(testkit.Node)["replicatedJobs"].([]any)[0].(testkit.Node)["template"] = testkit.Node{"spec": spec}
		}
		raw := testkit.JSON(t, document)
		var want jobset.JobSet
		testkit.Must(t, utiljson.Unmarshal(raw, &want))

		whole, err := workload.Decode(workload.JobSet, raw, "")
		testkit.Must(t, err)
		decoded := []*workload.Workload{whole}
		if len(whole.UnknownFields) == 0 {
			streamed, err := workload.DecodeFrom(workload.JobSet, jsontext.NewDecoder(bytes.NewReader(raw)), "")
			testkit.Must(t, err)
			decoded = append(decoded, streamed)
		}
		for _, w := range decoded {
			if got := w.JobSet.Spec; !reflect.DeepEqual(got.ReplicatedJobs, want.Spec.ReplicatedJobs) || !reflect.DeepEqual(got.VolumeClaimPolicies, want.Spec.VolumeClaimPolicies) {
				t.Fatalf("case %d is decoded differently: %s", number, raw)
			}
		}
	}
}

var managedFields = regexp.MustCompile("^ManagedFields$")

func TestSizeLimits(t *testing.T) {
	list := func(n int, item string) string {
		return "[" + strings.TrimSuffix(strings.Repeat(item+",", n), ",") + "]"
	}
	templates := func(n int, item string) string { return `{"spec": {"replicatedJobs": ` + list(n, item) + `}}` }
	for name, c := range map[string]struct{ raw, want string }{
		"many templates":    {templates(workload.MaxTemplates, `{"a": `+list(20, "1")+`}`), "<nil>"},
		"managed fields":    {`{"metadata": {"managedFields": ` + list(2*workload.MaxValues, "{}") + `}}`, "<nil>"},
		"commas in a text":  {`{"spec": "` + strings.Repeat(",", 2*workload.MaxValues) + `"}`, "<nil>"},
		"too many":          {templates(workload.MaxTemplates+1, `{"a": `+list(20, "1")+`}`), "templates"},
		"one heavy":         {templates(1, `{"a": `+list(workload.MaxValues, "1")+`}`), "values in one template"},
		"a heavy Job":       {`{"spec": {"template": ` + list(workload.MaxValues, "1") + `}}`, "values in one template"},
		"too many mappings": {templates(100, `{"a": `+list(2000, "{}")+`}`), "mappings"},
	} {
		if got := fmt.Sprint(workload.CheckSize([]byte(c.raw))); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
