package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/validation"
)

// The page is not a text/template, which would make the linker keep every method of every Kubernetes type.
const (
	repairsIntro = "<!-- Generated from the checks by `make generate`. Do not edit. -->\n\n# Repairs and checks\n\n" +
		"`jobgate checks ID` prints any entry of this page. [Configuration](configuration.md) covers levels,\n" +
		"exemptions, and the cases in which a denial drops to a warning.\n\n## Repairs\n\n" +
		"A repair has one possible meaning, and never changes a workload that would have run. The last two\n" +
		"are defaults, off until configured. They never override what the author wrote.\n\n" +
		"| Id | When | Patch |\n| --- | --- | --- |\n"
	checksIntro = "\n## Checks\n\n" +
		"Checks read each template as it will run: after JobSet's defaults, the controller's construction of\n" +
		"the Job, and the Job API's defaults. A template without replicas makes no Job, so nothing in it is denied.\n\n" +
		"| Id | Level | Finds |\n| --- | --- | --- |\n"
)

func writeChecksPage(out io.Writer) error {
	var page strings.Builder
	page.WriteString(repairsIntro)
	for _, repair := range defaulting.All {
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", repair.ID, repair.When, repair.Does)
	}
	page.WriteString(checksIntro)
	for _, check := range validation.Catalogue {
		fmt.Fprintf(&page, "| [`%[1]s`](#%[1]s) | %s | %s |\n", check.ID, check.Level, check.Summary)
	}
	judge := engine.New(engine.Config{})
	for _, check := range validation.Catalogue {
		shown, err := runExample(judge, check)
		if err != nil {
			return err
		}
		fmt.Fprintf(&page, "\n### %s\n\n%s Default level: **%s**.\n\n%s\n\n", check.ID, check.Summary, check.Level, wrap(check.Doc))
		fmt.Fprintf(&page, "```yaml\n%s\n```\n\n```text\n%s\n```\n\nFix:\n\n```diff\n%s\n```\n", shown.manifest, shown.finding, shown.fix)
	}
	_, err := io.WriteString(out, page.String())
	return err
}
