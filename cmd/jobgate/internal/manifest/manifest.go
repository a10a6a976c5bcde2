// Package manifest reads Kubernetes objects from YAML or JSON as kubectl does, finds the line that
// a field is on, and writes repairs into the text.
//
// Split cuts a stream into documents without parsing any YAML, so that Document.Read can do that on
// all cores. kubectl's own splitter is not used: it holds a whole List in memory, keeps no
// positions, and stops at the first error. A test compares the two.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// maxName is the length of the longest valid name.
const maxName = 253

// Object is one Kubernetes object in a file.
type Object struct {
	// The Kind is empty for a value that is no Kubernetes object, such as a tool's settings.
	metav1.TypeMeta
	// Workload is the kind of a Job, CronJob or JobSet, and empty for any other object.
	Workload workload.Kind
	// Name is empty for an object with a generateName, and so is Namespace if the manifest has none.
	Name, Namespace string
	File            string
	// JSON is what kubectl would send.
	JSON []byte

	generateName string
}

// IsWorkload reports whether the object is a Job, CronJob or JobSet.
func (o Object) IsWorkload() bool {
	return o.Workload != ""
}

// String names the object as KIND/NAMESPACE/NAME, or KIND/NAME if the manifest has no namespace.
func (o Object) String() string {
	name := printableName(cmp.Or(o.Name, o.generateName, "(unnamed)"))
	if o.Namespace != "" {
		name = printableName(o.Namespace) + "/" + name
	}
	return printableName(o.Kind) + "/" + name
}

// ShortName names the object as KIND/NAME.
func (o Object) ShortName() string {
	o.Namespace = ""
	return o.String()
}

func printableName(name string) string {
	return text.Printable(text.Clip(name, maxName))
}

// Entry is an object with the text that it came from, if any, or else an error.
// The entries of one Document are not safe for concurrent use.
type Entry struct {
	Object
	Err *Error

	document *Document
	// within is the object's path in its document. Only an item of a list has one.
	within fieldpath.Path
}

// Relevance says whether an error matters to someone who looks only for workloads.
type Relevance int

// The degrees of relevance. MentionsWorkload can settle an Unclear one.
const (
	Unclear Relevance = iota
	Relevant
	Irrelevant
)

// Error is a part of a file that could not be read.
type Error struct {
	File string
	// Line is 0 for an error about the whole file.
	Line      int
	Err       error
	Relevance Relevance
}

func (e *Error) Error() string {
	message := e.Err.Error()
	if e.Line > 0 {
		message = fmt.Sprintf("line %d: %s", e.Line, message)
	}
	if _, namesFile := errors.AsType[*fs.PathError](e.Err); e.File != "" && !namesFile {
		message = e.File + ": " + message
	}
	return text.Printable(message)
}

func (e *Error) Unwrap() error { return e.Err }
