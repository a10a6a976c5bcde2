package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/jobgate/jobgate/cmd/jobgate/internal/report"
	"github.com/jobgate/jobgate/explain"
	"github.com/jobgate/jobgate/internal/text"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain PATH... | TYPE/NAME... | -n NAMESPACE | -A",
		Short: "Say why a workload is stuck or has failed, or what each failure would do",
		Long: "Says why a job, cronjob, jobset or trainjob is stuck or has failed, and what to\n" +
			"do. It reads the cluster of your kubeconfig, and changes nothing. With -n or -A\n" +
			"and no name, it lists the workloads that are stuck or failed.\n\n" +
			"A PATH is a file, a directory, or - for standard input, and needs no cluster.\n" +
			"What kubectl get has printed is explained in the same way. For a manifest, it\n" +
			"prints a table of what each class of failure does to each template; --exit-code\n" +
			"and --disrupted trace one failure instead.\n\n" +
			"Exits with 0, or with 2 if a file or a workload could not be read.",
		Example: "  jobgate explain jobset/train -n research\n" +
			"  jobgate explain -A\n" +
			"  kubectl get jobsets,jobs,pods,events -o yaml | jobgate explain -\n" +
			"  jobgate explain train.yaml\n" +
			"  jobgate explain train.yaml --exit-code 42 --container main",
	}
	run, flags := &explainRun{}, cmd.Flags()
	flags.Int32Var(&run.question.ExitCode, "exit-code", 0, "trace a container that exits with code `N`")
	flags.StringVar(&run.question.Container, "container", "", "the `NAME` of that container (default: the first)")
	flags.BoolVar(&run.question.Disrupted, "disrupted", false, "trace an eviction or a preemption")
	flags.BoolVar(&run.tables, "table", false, "print the table for a stored workload too")
	flags.TimeVar(&run.at, "at", time.Time{}, []string{time.RFC3339}, "the RFC 3339 `TIME` at which the objects were read")
	list := flags.Bool("list", false, "print a line for each stuck or failed workload")
	output := flags.StringP("output", "o", "text", "`FORMAT`: text or json")
	newEngine, kube := configFlag(cmd), kubeconfigFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		paths, selections, err := explainArguments(args, kube.scoped())
		if err != nil {
			return err
		}
		listing := *list || len(selections) > 0 && selections[0].Name == ""
		switch {
		case len(paths)+len(selections) == 0:
			return errors.New("usage: " + cmd.UseLine())
		case *output != "text" && *output != "json":
			return fmt.Errorf("--output must be text or json, not %s", text.Quote(*output))
		case flags.Changed("exit-code") && run.question.ExitCode == 0:
			return errors.New("--exit-code 0 is a success, which no failure rule matches")
		case flags.Changed("container") && !run.tracing():
			return errors.New("--container needs --exit-code or --disrupted")
		case listing && (run.tracing() || run.tables):
			return errors.New("a list has no tables or traces; name a workload or a file")
		}
		if run.engine, err = newEngine(); err != nil {
			return err
		}

		run.report.Workloads = []explain.Explanation{}
		if len(paths) > 0 {
			run.explainFiles(cmd, paths)
		}
		if len(selections) > 0 {
			run.explainCluster(cmd.Context(), kube, selections)
		}
		err = errors.Join(append(run.errs, run.report.Omitted...)...)
		switch {
		case len(run.report.Workloads) == 0 && err != nil:
			return err
		case len(run.report.Workloads) == 0 && !listing:
			return errors.New("found no Job, CronJob or JobSet to explain")
		}
		return errors.Join(err, writeExplanation(cmd.OutOrStdout(), run.report, listing, *output == "json"))
	}
	return cmd
}

func writeExplanation(w io.Writer, answer explain.Report, listing, asJSON bool) (err error) {
	layout := explain.Report.Text
	if listing {
		answer, layout = answer.Troubled(), explain.Report.List
	}
	if !asJSON {
		_, err = io.WriteString(w, report.Defuse(layout(answer)))
		return err
	}
	encoded, err := json.MarshalIndent(answer, "", "  ")
	if err == nil {
		_, err = fmt.Fprintln(w, report.PrintableJSON(encoded))
	}
	return err
}
