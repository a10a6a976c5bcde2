package engine

import (
	"cmp"
	jsonv1 "encoding/json"
	"encoding/json/v2"
	"strings"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
)

// outline is the part of an object that has names. It is read from the JSON, since an object with a
// value of the wrong type has no typed form.
type outline struct {
	Name     string `json:"name"`
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`

	Spec          *outline `json:"spec"`
	Template      *outline `json:"template"`
	JobTemplate   *outline `json:"jobTemplate"`
	FailurePolicy *outline `json:"failurePolicy"`

	ReplicatedJobs      []*outline `json:"replicatedJobs"`
	Containers          []*outline `json:"containers"`
	InitContainers      []*outline `json:"initContainers"`
	Env                 []*outline `json:"env"`
	Volumes             []*outline `json:"volumes"`
	Rules               []*outline `json:"rules"`
	VolumeClaimPolicies []*outline `json:"volumeClaimPolicies"`
	Templates           []*outline `json:"templates"`
}

// outlineOptions make the decoder go on past a value of the wrong type.
var outlineOptions = json.JoinOptions(apijson.Options, jsonv1.ReportErrorsWithLegacySemantics(true))

// places words where a path lies in an object. It reads the object on first use.
type places struct {
	object []byte
	top    *outline
}

// of returns the named things that path leads through, as in `template "workers", container "main"`.
func (p *places) of(path fieldpath.Path) string {
	if p.top == nil {
		p.top = &outline{}
		_ = json.Unmarshal(p.object, p.top, outlineOptions) // What cannot be read has no name.
	}
	var names []string
	for node := p.top; node != nil && len(path) > 0; path = path[1:] {
		noun, items := node.list(path[0].Name)
		if len(path) < 2 || path[1].Kind != fieldpath.Item || path[1].Index >= len(items) {
			node = node.member(path[0].Name)
			continue
		}
		node, path = items[path[1].Index], path[1:]
		if node != nil && noun != "" && node.Name+node.Metadata.Name != "" {
			names = append(names, noun+" "+text.Quote(cmp.Or(node.Name, node.Metadata.Name)))
		}
	}
	return strings.Join(names, ", ")
}

func (o *outline) member(name string) *outline {
	switch name {
	case "spec":
		return o.Spec
	case "template":
		return o.Template
	case "jobTemplate":
		return o.JobTemplate
	case "failurePolicy":
		return o.FailurePolicy
	default:
		return nil
	}
}

// list returns a list's items, and the word for one of them.
func (o *outline) list(name string) (noun string, items []*outline) {
	switch name {
	case "replicatedJobs":
		return "template", o.ReplicatedJobs
	case "containers":
		return "container", o.Containers
	case "initContainers":
		return "init container", o.InitContainers
	case "env":
		return "variable", o.Env
	case "volumes":
		return "volume", o.Volumes
	case "rules":
		return "rule", o.Rules
	case "volumeClaimPolicies":
		return "", o.VolumeClaimPolicies
	case "templates":
		return "claim", o.Templates
	default:
		return "", nil
	}
}
