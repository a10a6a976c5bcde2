package manifest

import (
	"bytes"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/jobgate/jobgate/internal/fieldpath"
)

const (
	// maxExcerptBytes is how much of a line a Position keeps on each side.
	maxExcerptBytes = 1024
	// maxRepeats bounds the repeated keys that are reported for one object.
	maxRepeats = 1000
)

// Position is a place in a file. Lines and columns count from 1, and columns in characters.
type Position struct {
	Line, Column int
	// Before and After are the nearest text of the line on each side.
	Before, After string
}

// node returns the top of the object.
func (e Entry) node() *yamlv3.Node {
	_, node := follow(e.document.tree(), e.within)
	return node
}

// Locate finds a field of the object, or for one that is absent the nearest that is there above it.
func (e Entry) Locate(path fieldpath.Path) Position {
	if e.document == nil {
		return Position{}
	}
	root := e.document.tree()
	keys, _ := follow(root, e.within.Join(path))
	if len(keys) == 0 {
		return e.document.position(root)
	}
	return e.document.position(keys[len(keys)-1])
}

// Spelling returns the text of a scalar before YAML gives it a type. It is empty if the object has none at path.
func (e Entry) Spelling(path fieldpath.Path) string {
	if keys, node := follow(e.node(), path); len(keys) == len(path) {
		return resolve(node).Value
	}
	return ""
}

func (d *Document) position(node *yamlv3.Node) Position {
	at := d.offset(node)
	from, to := min(max(d.lineStart(node.Line), at-maxExcerptBytes), at), max(min(d.lineStart(node.Line+1), at+maxExcerptBytes), at)
	unicodeBreaks, _ := slices.BinarySearch(d.indexed().unicodeBreaks, at)
	position := Position{
		Line: d.start.line + node.Line - 1 - unicodeBreaks, Column: node.Column,
		Before: strings.ToValidUTF8(string(d.text[from:at]), ""),
		After:  strings.ToValidUTF8(string(bytes.TrimRight(d.text[at:to], "\r\n")), ""),
	}
	if node.Line == 1 {
		position.Column += d.start.column - 1
	}
	return position
}

// Repeat is a key that a mapping has again.
type Repeat struct {
	Path fieldpath.Path
	Position
	// Earlier is the line of the value that it replaces.
	Earlier int
}

// Repeats returns the object's repeated keys.
func (e Entry) Repeats() []Repeat {
	if !e.document.mayRepeat {
		return nil
	}
	return e.document.appendRepeats(nil, e.node(), nil)
}

// appendRepeats reuses the array of path for each step down.
func (d *Document) appendRepeats(found []Repeat, node *yamlv3.Node, path fieldpath.Path) []Repeat {
	if node.Kind == yamlv3.SequenceNode {
		for i, item := range node.Content {
			found = d.appendRepeats(found, item, append(path, fieldpath.Step{Kind: fieldpath.Item, Index: i}))
		}
		return found
	}
	seen := map[string]*yamlv3.Node{}
	for key, value := range pairs(node) {
		below := append(path, fieldpath.Step{Name: key.Value}) //nolint:gocritic // A Repeat gets a copy.
		if earlier := seen[key.Value]; earlier != nil && key.Tag != "!!merge" && len(found) < maxRepeats {
			found = append(found, Repeat{slices.Clone(below), d.position(key), d.position(earlier).Line})
		}
		seen[key.Value] = key
		found = d.appendRepeats(found, value, below)
	}
	return found
}
