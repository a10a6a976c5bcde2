package cli

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/report"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
)

// listed is a stored workload and what was made of it, or else an error.
type listed struct {
	stored  *cluster.StoredWorkload
	outcome outcome
	err     error
}

// audit checks the workloads that are stored in the target's namespace.
func (c *checkRun) audit(ctx context.Context) {
	collectLessOften()
	workloads := func(yield func(listed) bool) {
		for stored, err := range c.snapshot.Workloads(ctx, c.namespace) {
			if !yield(listed{stored: stored, err: err}) {
				return
			}
		}
	}
	for l := range inParallel(c.workers(), workloads, func(l listed) listed {
		if l.err == nil {
			l.outcome = c.checkStored(ctx, l.stored)
		}
		return l
	}) {
		if l.err != nil {
			c.reportError(&manifest.Error{Err: l.err})
		} else {
			c.reportWorkload(l.outcome)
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
	return checkObject(ctx, judge, engine.Request{Source: validation.FromStorage}, object, noText{})
}

// noText is the source of a stored workload, which has no lines and no comments.
type noText struct{}

func (noText) Locate(fieldpath.Path) manifest.Position { return manifest.Position{} }
func (noText) Ignores(string, fieldpath.Path) bool     { return false }
