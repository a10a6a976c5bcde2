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

func (o *outline) mappings() map[string]*outline {
	return map[string]*outline{"spec": o.Spec, "template": o.Template, "jobTemplate": o.JobTemplate, "failurePolicy": o.FailurePolicy}
}

func (o *outline) lists() map[string][]*outline {
	return map[string][]*outline{
		"replicatedJobs": o.ReplicatedJobs, "containers": o.Containers, "initContainers": o.InitContainers, "env": o.Env,
		"volumes": o.Volumes, "rules": o.Rules, "volumeClaimPolicies": o.VolumeClaimPolicies, "templates": o.Templates,
	}
}

// nouns has the word for one item of a list.
var nouns = map[string]string{
	"replicatedJobs": "template", "containers": "container", "initContainers": "init container", "env": "variable", "volumes": "volume", "rules": "rule", "templates": "claim",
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
		items := node.lists()[path[0].Name]
		if len(path) < 2 || path[1].Kind != fieldpath.Item || path[1].Index >= len(items) {
			node = node.mappings()[path[0].Name]
			continue
		}
		noun := nouns[path[0].Name]
		node, path = items[path[1].Index], path[1:]
		if node != nil && noun != "" && node.Name+node.Metadata.Name != "" {
			names = append(names, noun+" "+text.Quote(cmp.Or(node.Name, node.Metadata.Name)))
		}
	}
	return strings.Join(names, ", ")
}
