package manifest

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/jobgate/jobgate/internal/fieldpath"
)

// ignoreComment is "# jobgate: ignore ID, ID -- reason".
var ignoreComment = regexp.MustCompile(`#[ \t]*jobgate:[ \t]*ignore\b[=:]?(.*?)(?:[ \t](?:--|#).*)?\s*$`)

// identifying are the fields at which a comment covers the whole object.
var identifying = []fieldpath.Path{fieldpath.New("apiVersion"), fieldpath.New("kind"), fieldpath.New("metadata", "name")}

// IgnoreComment exempts the findings with these ids in one field, and in all below that.
type IgnoreComment struct {
	IDs []string
	Position

	// target is the field's line in the document: the comment's own, or the next if it stands alone.
	target int
}

// IgnoreComments returns the comments in the object, and those right above it.
func (e Entry) IgnoreComments() []IgnoreComment {
	if len(e.document.ignoreComments()) == 0 {
		return nil
	}
	first := e.node()
	last := first
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	return e.document.commentsFor(first.Line, last.Line)
}

// Ignores reports whether a comment exempts a finding.
func (e Entry) Ignores(id string, path fieldpath.Path) bool {
	if e.document == nil || len(e.document.ignoreComments()) == 0 {
		return false
	}
	object := e.node()
	covering, _ := follow(object, path)
	for _, field := range identifying {
		keys, _ := follow(object, field)
		covering = append(covering, keys...)
	}
	return slices.ContainsFunc(append(covering, object), func(node *yamlv3.Node) bool {
		return slices.ContainsFunc(e.document.commentsFor(node.Line, node.Line), func(c IgnoreComment) bool { return slices.Contains(c.IDs, id) })
	})
}

// commentsFor returns the comments that are about the lines from first to last.
func (d *Document) commentsFor(first, last int) []IgnoreComment {
	byTarget := func(c IgnoreComment, line int) int { return cmp.Compare(c.target, line) }
	from, _ := slices.BinarySearchFunc(d.comments, first, byTarget)
	to, _ := slices.BinarySearchFunc(d.comments, last+1, byTarget)
	return d.comments[from:to]
}

func (d *Document) ignoreComments() []IgnoreComment {
	if d.comments != nil {
		return d.comments
	}
	if d.comments = []IgnoreComment{}; d.isJSON || !bytes.Contains(d.text, []byte("jobgate:")) {
		return d.comments
	}
	// The parser knows what is a comment and what is part of a string, but not which line a comment is on.
	isComment := map[string]bool{}
	visit(d.tree(), func(node *yamlv3.Node) {
		for line := range strings.Lines(node.HeadComment + "\n" + node.LineComment + "\n" + node.FootComment) {
			isComment[strings.TrimSpace(ignoreComment.FindString(line))] = true
		}
	})
	placed := 0
	for number := 1; len(d.line(number)) > 0; number++ {
		line := d.line(number)
		if match := ignoreComment.FindSubmatchIndex(line); match != nil && isComment[string(bytes.TrimSpace(line[match[0]:]))] {
			d.comments = append(d.comments, IgnoreComment{
				IDs:      strings.FieldsFunc(string(line[match[2]:match[3]]), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }),
				Position: d.position(&yamlv3.Node{Line: number, Column: utf8.RuneCount(line[:match[0]]) + 1}),
			})
		}
		for ; hasContent(bytes.TrimLeft(line, " -")) && placed < len(d.comments); placed++ {
			d.comments[placed].target = number
		}
	}
	d.comments = d.comments[:placed]
	return d.comments
}
