package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/walk"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/explain"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// explainRun gathers one report from files and from a cluster. It goes on past what it cannot read.
type explainRun struct {
	engine   *engine.Engine
	question explain.Question
	tables   bool
	at       time.Time

	report explain.Report
	errs   []error
}

func (r *explainRun) tracing() bool {
	return r.question.ExitCode != 0 || r.question.Disrupted
}

func (r *explainRun) explainFiles(cmd *cobra.Command, paths []string) {
	input, view := explain.NewInput(), &cluster.Dump{}
	files := map[string]bool{}
	for object, err := range readObjects(paths, cmd.InOrStdin()) {
		if err != nil {
			r.errs = append(r.errs, err)
			continue
		}
		files[object.File] = true
		gvk := object.GroupVersionKind()
		if err = r.add(input, object.File, gvk, object.JSON); err == nil {
			err = view.Add(gvk, object.JSON)
		}
		if err != nil {
			r.errs = append(r.errs, fmt.Errorf("%s: %s: %s", text.Printable(object.File), object.ShortName(), text.Printable(err.Error())))
		}
	}
	r.answer(cmd.Context(), input, view, explain.Options{Now: savedAt(files)})
}

// savedAt dates a dump by its newest file. By the clock, a pod that was starting then would seem stuck by now.
func savedAt(files map[string]bool) (saved time.Time) {
	for file := range files {
		info, err := os.Stat(file)
		if file == walk.Stdin || err != nil || !info.Mode().IsRegular() {
			return time.Now()
		}
		if info.ModTime().After(saved) {
			saved = info.ModTime()
		}
	}
	return saved
}

func (r *explainRun) explainCluster(ctx context.Context, kube *kubeconfig, selections []cluster.Selection) {
	if kube.allNamespaces && selections[0].Name != "" {
		r.errs = append(r.errs, errors.New("a name needs one namespace: give -n in place of -A"))
		return
	}
	client, namespace, err := kube.connect()
	if err != nil {
		r.errs = append(r.errs, err)
		return
	}
	view := cluster.NewAdmissionStore(client, namespace)
	for _, selection := range selections {
		input := explain.NewInput()
		selection.Namespace = namespace
		unseen, err := client.Fetch(ctx, selection, func(t cluster.Type, raw []byte) {
			if err := r.add(input, "", t.GroupVersionKind(), raw); err != nil {
				r.errs = append(r.errs, fmt.Errorf("one of the %s cannot be read: %w", t.Resource.Resource, err))
			}
		})
		if err != nil {
			r.errs = append(r.errs, err)
			continue
		}
		r.answer(ctx, input, view, explain.Options{Now: time.Now(), Kind: selection.Type.Kind, Name: selection.Name, Incomplete: len(unseen) > 0})
		r.report.Note(unseen...)
	}
	r.report.Note(view.Notes()...)
}

func (r *explainRun) add(input *explain.Input, file string, gvk schema.GroupVersionKind, raw []byte) error {
	kind, isWorkload := workload.KindOf(gvk)
	if !isWorkload {
		return input.Add(file, gvk.GroupKind(), raw)
	}
	effective, err := r.engine.Effective(kind, raw)
	if err != nil {
		return err
	}
	effective.File = file
	return input.AddWorkload(effective)
}

func (r *explainRun) answer(ctx context.Context, input *explain.Input, view cluster.Store, options explain.Options) {
	checks := r.engine.WithCluster(&cluster.Viewer{Stored: view})
	options.Refusals = func(w *workload.Workload) []explain.Refusal { return checks.Refusals(ctx, w) }
	options.Now, options.Tables = cmp.Or(r.at, options.Now), r.tables
	if !r.tracing() {
		r.report.Merge(input.Explain(options))
		return
	}
	report, err := input.Trace(options, r.question)
	if r.report.Merge(report); err != nil {
		r.errs = append(r.errs, err)
	}
}
