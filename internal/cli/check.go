package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/jobgate/jobgate/internal/text"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Check manifests without a cluster",
		Long: "Checks each Job, CronJob and JobSet in the files, and in the .yaml, .yml and .json files below\n" +
			"the directories. A PATH of - is standard input.\n\n" +
			"Exits with 0 if all pass, 1 for denials or pending repairs, and 2 if something could not be read.",
		Args: arguments(cobra.MinimumNArgs(1)),
	}
	output := cmd.Flags().StringP("output", "o", "text", "`FORMAT`: text or json")
	newEngine := configFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		write, known := reportFormats[*output]
		if !known {
			return fmt.Errorf("--output must be text or json, not %s", text.Quote(*output))
		}
		judge, err := newEngine()
		if err != nil {
			return err
		}
		// JobSet's webhook code logs through controller-runtime.
		ctrllog.SetLogger(logr.Discard())

		// One bad file does not hide the findings in the others.
		files, errs := listFiles(paths)
		result := report{Findings: []row{}}
		for _, file := range files {
			objects, err := readManifest(cmd, file)
			errs = append(errs, err)
			for _, object := range objects {
				repairs, verdict := judge.Check(object.Kind, object.JSON)
				result.add(file, object, repairs, verdict)
			}
		}
		if err := errors.Join(append(errs, write(cmd.OutOrStdout(), &result))...); err != nil {
			return err
		}
		if result.count(levelDeny)+result.count(levelRepair) > 0 {
			return errFindings
		}
		return nil
	}
	return cmd
}

// listFiles replaces each directory with the manifests below it.
func listFiles(paths []string) (files []string, errs []error) {
	for _, root := range paths {
		if info, err := os.Stat(root); root == stdinPath || err != nil || !info.IsDir() {
			files = append(files, root)
			continue
		}
		// The walk goes on past errors, and so returns none.
		_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				errs = append(errs, fmt.Errorf("%s: %w", root, err))
			case entry.IsDir() && path != "." && entry.Name()[0] == '.':
				return fs.SkipDir
			case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)):
				files = append(files, filepath.Join(root, path))
			}
			return nil
		})
	}
	return files, errs
}
