package manifest

import (
	"bytes"
	"encoding/json/jsontext"
	"iter"
	"slices"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/fieldpath"
)

// tree returns the document's nodes, with their positions. Text that does not parse gives an empty node.
func (d *Document) tree() *yamlv3.Node {
	if d.root != nil {
		return d.root
	}
	var file yamlv3.Node
	switch {
	case d.isJSON:
		builder := jsonTree{jsontext.NewDecoder(bytes.NewBuffer(d.text), apijson.Options), d.text, place{line: 1, column: 1}}
		d.root = builder.node()
	case yamlv3.Unmarshal(d.text, &file) == nil && len(file.Content) > 0:
		d.root = file.Content[0]
		d.root.HeadComment += "\n" + file.HeadComment
	default:
		d.root = &yamlv3.Node{Line: 1, Column: 1}
	}
	return d.root
}

// jsonTree builds YAML's nodes for JSON, not all of which the YAML parser accepts: a surrogate pair, for one.
type jsonTree struct {
	decoder *jsontext.Decoder
	text    []byte
	// at is where the last node starts.
	at place
}

func (t *jsonTree) node() *yamlv3.Node {
	start := len(t.text) - len(trimBeforeValue(t.text[t.decoder.InputOffset():]))
	t.at = t.at.after(t.text[t.at.offset:start])
	node := &yamlv3.Node{Kind: yamlv3.ScalarNode, Line: t.at.line, Column: t.at.column}
	token, err := t.decoder.ReadToken()
	switch kind := token.Kind(); {
	case err != nil:
	case kind == '{' || kind == '[':
		if node.Kind, node.Style = yamlv3.SequenceNode, yamlv3.FlowStyle; kind == '{' {
			node.Kind = yamlv3.MappingNode
		}
		for !slices.Contains([]jsontext.Kind{'}', ']', 0}, t.decoder.PeekKind()) {
			node.Content = append(node.Content, t.node())
		}
		// An error here would come again with the next token.
		_, _ = t.decoder.ReadToken()
	case kind == '"':
		node.Value, node.Style = token.String(), yamlv3.DoubleQuotedStyle
	case kind == 'n':
		node.Value, node.Tag = "null", "!!null"
	default:
		node.Value = token.String()
	}
	return node
}

// trimBeforeValue drops what comes between two JSON tokens.
func trimBeforeValue(text []byte) []byte {
	return bytes.TrimLeft(text, whiteSpace+",:")
}

func resolve(node *yamlv3.Node) *yamlv3.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

// visit calls f for a node and all below it. It does not follow aliases.
func visit(node *yamlv3.Node, f func(*yamlv3.Node)) {
	f(node)
	for _, child := range node.Content {
		visit(child, f)
	}
}

// pairs yields the keys and values that are written in a mapping.
func pairs(node *yamlv3.Node) iter.Seq2[*yamlv3.Node, *yamlv3.Node] {
	return func(yield func(key, value *yamlv3.Node) bool) {
		for i := 0; node.Kind == yamlv3.MappingNode && i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

// follow returns the key of each step of a path, as far as the path exists, and the last one's value.
// An item of a list is its own key.
func follow(node *yamlv3.Node, path fieldpath.Path) (keys []*yamlv3.Node, last *yamlv3.Node) {
	for _, step := range path {
		parent := resolve(node)
		_, key, value := findKey(parent, step.Token())
		if parent.Kind == yamlv3.SequenceNode && step.Kind == fieldpath.Item && step.Index < len(parent.Content) {
			key, value = parent.Content[step.Index], parent.Content[step.Index]
		}
		if key == nil {
			break
		}
		keys, node = append(keys, key), value
	}
	return keys, node
}

// findKey finds a key and the mapping that holds it, which differs for a merged one. The last wins.
func findKey(mapping *yamlv3.Node, name string) (holder, key, value *yamlv3.Node) {
	for i := len(mapping.Content) - 2; i >= 0 && mapping.Kind == yamlv3.MappingNode; i -= 2 {
		key, value = mapping.Content[i], mapping.Content[i+1]
		if key.Value == name {
			return mapping, key, value
		}
		if key.Tag != "!!merge" {
			continue
		}
		sources := []*yamlv3.Node{value}
		if value.Kind == yamlv3.SequenceNode {
			sources = value.Content
		}
		for _, source := range sources {
			if holder, key, value = findKey(resolve(source), name); holder != nil {
				return holder, key, value
			}
		}
	}
	return nil, nil, nil
}
