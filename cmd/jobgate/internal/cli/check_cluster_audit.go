package cli

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/report"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
)

// audit checks the workloads that are stored in the target's namespace.
func (c *checkRun) audit(ctx context.Context) {
	collectLessOften()
	for r := range inParallel(c.workers(), c.snapshot.Workloads(ctx, c.namespace), func(stored *cluster.StoredWorkload) reading[outcome] {
		if stored.Err != nil {
			return reading[outcome]{err: &manifest.Error{Err: stored.Err}}
		}
		return reading[outcome]{value: c.checkStored(ctx, stored)}
	}) {
		if r.err != nil {
			c.reportError(r.err)
		} else {
			c.reportWorkload(r.value)
		}
	}
}

// checkStored runs on several cores at once.
func (c *checkRun) checkStored(ctx context.Context, stored *cluster.StoredWorkload) (o outcome) {
	object := manifest.Object{TypeMeta: metav1.TypeMeta{Kind: string(stored.Kind)}, Workload: stored.Kind, Namespace: stored.Namespace, Name: stored.Name, JSON: stored.JSON}
	defer func() {
		if cause := recover(); cause != nil {
			o.add(object, report.Unreadable, manifest.Position{}, engine.Remark{Message: text.Printable(fmt.Sprint("jobgate failed on this object: ", cause))})
		}
	}()
	judge := c.engine
	if !stored.Finished {
		judge = c.engineFor(&cluster.Viewer{Stored: c.stored}, stored)
	}
	return checkObject(ctx, judge, engine.Request{Source: validation.FromStorage}, manifest.Entry{Object: object})
}
