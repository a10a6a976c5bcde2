package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/report"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/walk"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/webhook"
)

func reviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review FILE",
		Short: "Print the AdmissionReview for a manifest, to pipe into curl",
		Long:  "Prints the request body for the Job, CronJob or JobSet in FILE. A FILE of - is standard input.",
		Args:  arguments(cobra.ExactArgs(1)),
	}
	oldPath := cmd.Flags().String("old", "", "make it an update from the object in this `FILE`")
	name := cmd.Flags().String("name", "", "which workload to take from a file that has several, as `NAME` or KIND/[NAMESPACE/]NAME")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if args[0] == walk.Stdin && *oldPath == walk.Stdin {
			return errors.New("standard input can be either FILE or --old")
		}
		object, err := readOne(cmd, args[0], *name)
		if err != nil {
			return err
		}
		var stored manifest.Object
		if *oldPath != "" {
			if stored, err = readOne(cmd, *oldPath, *name); err != nil {
				return err
			}
			if stored.Kind != object.Kind {
				return fmt.Errorf("--old is a %s, but the update is of a %s", stored.Kind, object.Kind)
			}
		}
		review, err := json.Marshal(webhook.NewReview(object.Workload, object.Namespace, object.Name, object.JSON, stored.JSON))
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), report.PrintableJSON(review))
		}
		return err
	}
	return cmd
}

func readOne(cmd *cobra.Command, path, name string) (manifest.Object, error) {
	var all []manifest.Object
	for object, err := range readObjects([]string{path}, cmd.InOrStdin()) {
		if err != nil {
			return object, err
		} else if object.IsWorkload() {
			all = append(all, object)
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(all), func(o manifest.Object) bool {
		return name != "" && name != o.Name && !strings.EqualFold(name, o.ShortName()) && !strings.EqualFold(name, o.String())
	})
	switch {
	case len(chosen) == 1:
		return chosen[0], nil
	case len(all) == 0:
		return manifest.Object{}, fmt.Errorf("%s has no Job, CronJob or JobSet", path)
	case len(chosen) == 0:
		return manifest.Object{}, fmt.Errorf("%s has no %s, only %s", path, text.Quote(name), text.List("%s", all))
	case name != "":
		return manifest.Object{}, fmt.Errorf("%s has %s more than once, as %s; give its kind and namespace too, or a file that has only it", path, text.Quote(name), text.List("%s", chosen))
	default:
		return manifest.Object{}, fmt.Errorf("%s has %s; a review is of one, so choose it with --name", path, text.List("%s", all))
	}
}
