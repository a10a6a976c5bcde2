package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/walk"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// example is a check's failing manifest, what jobgate says about it, and the change that mends it.
type example struct {
	manifest, finding, fix string
}

func runExample(judge *engine.Engine, check *validation.Check) (example, error) {
	failing, fixed := check.Example()
	around := &cluster.Files{}
	object, err := readExample(failing, around)
	if err != nil {
		return example{}, err
	}
	request := engine.Request{Kind: object.Workload, Object: object.JSON, Source: validation.FromFile}
	switch check.Reads {
	case validation.StoredObject:
		if object, err = readExample(fixed, around); err != nil {
			return example{}, err
		}
		request.Stored, request.Source = object.JSON, validation.FromClient
	case validation.ClusterView:
		judge = judge.WithCluster(&cluster.Viewer{Stored: around})
	case validation.DryRuns:
		judge = judge.WithCluster(refusingCluster{&cluster.Viewer{Stored: around}, check.ExampleRefusal()})
	}
	_, verdict := judge.Check(context.Background(), request)
	for _, f := range slices.Concat(verdict.Denied, verdict.Warned) {
		if f.Check == check.ID {
			lines := strings.Split(strings.TrimRight(udiff.Unified("", "", string(failing), string(fixed)), "\n"), "\n")
			// The first three lines are file names and a line range.
			return example{strings.TrimSpace(string(failing)), f.String(), strings.Join(lines[3:], "\n")}, nil
		}
	}
	return example{}, fmt.Errorf("the example of %s does not fail it", check.ID)
}

// readExample returns the last document, which is the workload, and adds the others to around.
func readExample(stream []byte, around *cluster.Files) (last manifest.Object, err error) {
	for last, err = range readObjects([]string{walk.Stdin}, bytes.NewReader(stream)) {
		if err = cmp.Or(err, around.Add(last.GroupVersionKind(), "", last.JSON)); err != nil {
			break
		}
	}
	return last, err
}

// refusingCluster answers each Job's dry run in the words that the API server has for an example.
type refusingCluster struct {
	*cluster.Viewer
	refusal string
}

func (c refusingCluster) View(ctx context.Context, w *workload.Workload) *validation.View {
	view := c.Viewer.View(ctx, w)
	view.DryRuns = map[*workload.Template]validation.DryRun{w.Templates[0]: {Step: validation.JobCreation, Refusal: c.refusal}}
	return view
}
