// Package validation holds the checks. Each is a value in a file of its own, with a line in the
// catalogue and two manifests in testdata.
package validation

import (
	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/workload"
)

// Level is what a finding does to a request.
type Level string

// The levels.
const (
	Deny Level = "deny"
	Warn Level = "warn"
	Off  Level = "off"
)

// Check finds one kind of fault. It sets whichever of the four functions it needs.
type Check struct {
	ID    string
	Level Level
	// Summary is one line. Doc adds the why and the exceptions, in Markdown.
	Summary, Doc string

	// Workload runs once.
	Workload func(*Pass)
	// Template runs for each template that has replicas.
	Template func(*Pass, *workload.Template)
	// Job is Template for a check that asks the failure model.
	Job func(*Pass, *failure.Job)
	// JobSet runs once for a JobSet, with the failure model.
	JobSet func(*Pass, *failure.JobSet)
}

// Finding is one fault.
type Finding struct {
	Check string
	// Level is the check's default. A likely fault is a warning even if the check denies.
	Level Level
	// Path is the field in the user's document.
	Path string
	// Message says what will happen, and what to write instead.
	Message string
	// Likely marks a case that may be meant, of a check that otherwise denies.
	Likely bool
	// Doubt says why nothing may be denied for this fault, if the proof does not hold.
	Doubt string

	// Template is the name of the replicatedJobs entry that Path lies in, and Root its path.
	Template, Root string
}

// Text returns the finding without its path.
func (f *Finding) Text() string {
	return "[" + f.Check + "] " + f.Message
}

func (f *Finding) String() string {
	return f.Path + ": " + f.Text()
}

// Field returns Path within its replicatedJobs entry, if it is in one.
func (f *Finding) Field() string {
	return f.Path[len(f.Root):]
}

// Identity is equal for two findings of the same fault, in one object or in two versions of it.
type Identity struct {
	check, template, field string
}

// Shape is what stays of a fault when the list that it is in is reordered.
type Shape struct {
	Identity
	message string
}

// Shape returns the identity and the message, without their list indexes.
func (f *Finding) Shape() Shape {
	return Shape{Identity{f.Check, f.Template, workload.ListIndex.ReplaceAllString(f.Field(), "")}, workload.ListIndex.ReplaceAllString(f.Message, "")}
}

// Identity returns the check, the template and the field.
func (f *Finding) Identity() Identity {
	return Identity{f.Check, f.Template, f.Field()}
}
