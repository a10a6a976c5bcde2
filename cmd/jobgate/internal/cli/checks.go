package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"

	"github.com/jobgate/jobgate/cmd/jobgate/internal/report"
	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
)

func checksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "checks [ID]",
		Short:     "List the checks and repairs, or show one with an example",
		ValidArgs: validation.IDs(),
		Args:      arguments(cobra.MaximumNArgs(1)),
	}
	markdown := cmd.Flags().Bool("markdown", false, "print the whole reference as Markdown")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		out := cmd.OutOrStdout()
		switch {
		case *markdown && len(args) > 0:
			return errors.New("--markdown prints every check, and takes no ID")
		case *markdown:
			return writeChecksPage(out)
		case len(args) == 0:
			return listChecks(out)
		default:
			return showCheck(out, args[0])
		}
	}
	return cmd
}

func listChecks(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, check := range validation.Catalogue {
		fmt.Fprintf(table, "%s\t%s\t%s\n", check.ID, check.Level, check.Summary)
	}
	for _, repair := range defaulting.All {
		fmt.Fprintf(table, "%s\t%s\t%s.\n", repair.ID, report.Repair, plain(repair.When))
	}
	return table.Flush()
}

func showCheck(out io.Writer, id string) error {
	if i := slices.Index(validation.IDs(), id); i >= 0 {
		check := validation.Catalogue[i]
		shown, err := runExample(engine.New(engine.Config{}), check)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(out, "%s (%s): %s\n\n%s\n\nFailing example:\n\n%s\n\njobgate says:\n\n%s\n\nFix:\n\n%s\n",
			id, check.Level, check.Summary, wrap(plain(check.Doc)), indent(shown.manifest), indent(shown.finding), indent(shown.fix))
		return err
	}
	for _, repair := range defaulting.All {
		if repair.ID == id {
			_, err := fmt.Fprintf(out, "%s (repair)\n\n%s\n%s\n", id, wrap(plain("When: "+repair.When+".")), wrap(plain("Patch: "+repair.Does+".")))
			return err
		}
	}
	return text.Unknown("check", id, engine.IDs)
}

func wrap(paragraphs string) string {
	const width = 100
	return wordwrap.WrapString(paragraphs, width)
}

func indent(lines string) string {
	return "    " + strings.ReplaceAll(lines, "\n", "\n    ")
}

// plain drops Markdown's code marks.
func plain(markdown string) string {
	return strings.ReplaceAll(markdown, "`", "")
}
