package workload_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jobgate/jobgate/workload"
)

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
