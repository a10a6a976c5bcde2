package validation

import (
	"embed"
	"strings"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/jobgate/jobgate/internal/lists"
)

// Catalogue lists every check, the most important first. Warnings are shown in this order.
var Catalogue = []*Check{
	invalidJob,
	invalidClaim,
	invalidJobSet,
	createDefaultRemoved,
	invalidJobSetUpdate,
	podSecurity,
	neverStarts,
	neverFinishes,
	successSkipsStage,
	exclusivePlacement,
	ruleShadowed,
	messagePatternInvalid,

	missingReference,
	quota,
	limitRange,
	imageUnusable,
	containerCannotStart,
	resourceTypo,
	scheduleNeverFires,
	sidecarNeverExits,
	gangSizeMismatch,
	rendezvousNeverForms,
	argumentsIgnored,
	clusterRefuses,
	unboundedRetries,
	perIndexLimitIgnored,
	childTTLRerunsJob,
	ttlFightsManager,
	failJobIsRestarted,
	restartBudgetZero,
	failureReasonUnreachable,
	messagePatternUnmatchable,
	disruptionRulePreempted,
	exitCodeMatchesSidecar,
	conditionNeverMatches,
	exitCodeOutOfRange,
	restartBypassesPolicy,
	sharedRestartBudget,
	globalLimitFirst,
	gangNotParallel,
	peersUnreachable,
	variableNotExpanded,
	downwardKeyNeverSet,
	settingMisplaced,
	templateFieldIgnored,
	jobWarning,
	modeLabelUnknown,
}

// IDs returns the id of each check in the catalogue.
func IDs() []string {
	return lists.Map(Catalogue, func(check *Check) string { return check.ID })
}

//go:embed testdata/*/failing.yaml testdata/*/fixed.yaml testdata/*/refusal.txt
var examples embed.FS

// Example returns a manifest that fails the check, and the same one mended.
func (c *Check) Example() (failing, fixed []byte) {
	failing, err := examples.ReadFile("testdata/" + c.ID + "/failing.yaml")
	utilruntime.Must(err)
	fixed, err = examples.ReadFile("testdata/" + c.ID + "/fixed.yaml")
	utilruntime.Must(err)
	return failing, fixed
}

// ExampleRefusal returns what the API server says to the failing example of a check that reads dry runs.
func (c *Check) ExampleRefusal() string {
	refusal, err := examples.ReadFile("testdata/" + c.ID + "/refusal.txt")
	utilruntime.Must(err)
	return strings.TrimSpace(string(refusal))
}
