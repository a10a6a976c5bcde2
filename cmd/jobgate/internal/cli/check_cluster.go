package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/walk"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
)

// clusterFlags say where the view of the cluster comes from.
type clusterFlags struct {
	live  bool
	files []string
	kube  *kubeconfig
}

func addClusterFlags(cmd *cobra.Command) *clusterFlags {
	f := &clusterFlags{kube: kubeconfigFlags(cmd)}
	cmd.Flags().BoolVar(&f.live, "cluster", false, "also check against the cluster, with dry runs")
	cmd.Flags().StringArrayVar(&f.files, "cluster-files", nil, "take the cluster's objects from a `PATH`")
	return f
}

// validate refuses the combinations in which a flag would do nothing.
func (f *clusterFlags) validate(paths []string) (err error) {
	f.kube.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !f.live && flag.Name != "namespace" {
			err = fmt.Errorf("--%s needs --cluster", flag.Name)
		}
	})
	switch {
	case !f.live && len(paths) == 0:
		return errors.New("usage: jobgate check PATH... [flags], or jobgate check --cluster [flags]")
	case f.live && len(f.files) > 0:
		return errors.New("give either --cluster or --cluster-files")
	case f.live && f.kube.allNamespaces && len(paths) > 0:
		return errors.New("-A checks the workloads that are stored in the cluster, and takes no PATH")
	case slices.Contains(f.files, walk.Stdin) && slices.Contains(paths, walk.Stdin):
		return errors.New("standard input can be either a PATH or the --cluster-files")
	default:
		return err
	}
}

// target is the cluster that a run checks against, as far as anything is known of it.
type target struct {
	engine *engine.Engine
	// namespace is for the objects that name none. It is empty if it is not known, and for all namespaces.
	namespace string
	// stored is the snapshot or the files, and nil if there is neither.
	stored    cluster.Store
	snapshot  *cluster.Snapshot
	files     *cluster.Files
	unchecked *cluster.Unchecked
	// dryRunner is nil if no dry runs are made.
	dryRunner *cluster.DryRunner
}

// open reads the cluster files or reaches the cluster. audit is true if the workloads are the stored ones.
func (f *clusterFlags) open(ctx context.Context, judge *engine.Engine, audit bool, stdin io.Reader) (t *target, err error) {
	t = &target{engine: judge, namespace: f.kube.overrides.Context.Namespace, unchecked: &cluster.Unchecked{}}
	switch {
	case f.live:
		err = t.connect(ctx, f.kube, audit)
	case len(f.files) > 0:
		if err = t.readFiles(f.files, stdin); err != nil {
			err = fmt.Errorf("--cluster-files: %w", err)
		}
	}
	return t, err
}

func (t *target) connect(ctx context.Context, kube *kubeconfig, audit bool) error {
	client, namespace, err := kube.connect()
	if err != nil {
		return err
	}
	reach := cluster.SomeWorkloads
	if audit {
		reach = cluster.ReachOf(namespace)
	}
	snapshot, release, err := cluster.NewSnapshot(ctx, client, reach)
	if err != nil {
		return fmt.Errorf("cannot use the cluster at %s: %s", client.Host, text.Clip(err.Error(), maxErrorMessage))
	}
	t.engine.Follow(release)
	t.namespace, t.stored, t.snapshot, t.unchecked = namespace, snapshot, snapshot, &snapshot.Unchecked
	if t.engine.Reads(validation.DryRuns) {
		t.dryRunner = cluster.NewDryRunner(snapshot, t.engine.API())
	}
	if reach == cluster.OneNamespace {
		return client.RequireNamespace(ctx, namespace)
	}
	return nil
}

func (t *target) readFiles(paths []string, stdin io.Reader) error {
	t.namespace, t.files = cmp.Or(t.namespace, metav1.NamespaceDefault), &cluster.Files{}
	t.stored = t.files
	found := false
	for object, err := range readObjects(paths, stdin) {
		if err != nil {
			return err
		}
		if err := t.files.Add(object.GroupVersionKind(), t.namespace, object.JSON); err != nil {
			return fmt.Errorf("%s: %s cannot be read: %s", object.File, object, text.Clip(err.Error(), maxErrorMessage))
		}
		t.files.AddMade(object.GroupVersionKind(), cmp.Or(object.Namespace, t.namespace), object.Name, object.JSON)
		_, viewed := cluster.Viewed(object.GroupVersionKind())
		found = found || viewed
	}
	if !found {
		return errors.New("there is no Namespace, ResourceQuota or other object that jobgate reads")
	}
	t.unchecked.NoteDisputed(t.files.Disputed())
	return nil
}

// engineFor returns the engine for one workload. stored is nil for one from a file.
func (t *target) engineFor(viewer *cluster.Viewer, stored *cluster.StoredWorkload) *engine.Engine {
	viewer.Harmless = t.engine.HarmlessWebhooks()
	if t.dryRunner == nil {
		return t.engine.WithCluster(viewer)
	}
	return t.engine.WithCluster(t.dryRunner.With(viewer, stored))
}

// workers is how many workloads are checked at once. With a cluster they mostly wait for its answers.
func (t *target) workers() int {
	if t.snapshot == nil {
		return cores()
	}
	return max(cores(), cluster.MaxDryRuns)
}
