package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/jobgate/jobgate/defaulting"
)

var (
	// emptyEntry is a key whose value is null or "", from the key on.
	emptyEntry = regexp.MustCompile(`^(["']?[\w./-]+["']?[ \t]*:)([ \t]*(?:null|Null|NULL|~|""|''))?`)
	commaAfter = regexp.MustCompile(`^[ \t]*,[ \t]*`)
	// commaBefore ends the text before the last item of a flow collection.
	commaBefore = regexp.MustCompile(`,(?:\s|#[^\r\n]*[\r\n])*$`)
	// remark is the comment that ends an item's line.
	remark = regexp.MustCompile(`^,?((?:[ \t]+#[^\r\n]*)?)(?:[\r\n]|$)`)
)

// editsFor returns nothing for a change that is already made, or that it cannot place.
func (d *Document) editsFor(change defaulting.Change) []edit {
	parent, name := change.Path[:len(change.Path)-1], change.Path[len(change.Path)-1].Token()
	keys, mapping := follow(d.tree(), parent)
	if len(keys) < len(parent) {
		return nil
	}
	mapping = resolve(mapping)
	holder, key, value := findKey(mapping, name)
	if _, isList := change.Value.([]any); isList && value != nil && value.Tag != "!!null" {
		return d.sortItems(resolve(value))
	}
	if key == nil {
		if change.Op == "remove" || mapping.Kind != yamlv3.MappingNode {
			return nil
		}
		return d.addEntry(mapping, name, change.Value)
	}

	start := d.offset(key)
	match := emptyEntry.FindSubmatchIndex(d.text[start:])
	switch {
	case match == nil || value.Tag != "!!null" && value.Value != "":
		return nil
	case change.Op == "remove":
		return d.removeItem(holder, start, start+match[1])
	default:
		return []edit{{start + match[3], start + match[1], " " + spell(change.Value, key)}}
	}
}

// spell writes a key or a scalar the way that a key beside it is written: quoted, in JSON.
func spell(value any, beside *yamlv3.Node) string {
	if number, isNumber := value.(*int32); isNumber {
		return fmt.Sprint(*number)
	}
	if _, isList := value.([]any); !isList && (value == "" || beside.Style&yamlv3.DoubleQuotedStyle != 0) {
		return strconv.Quote(fmt.Sprint(value))
	}
	return fmt.Sprint(value)
}

func isFlow(node *yamlv3.Node) bool {
	return node.Style&yamlv3.FlowStyle != 0
}

// addEntry puts a key before the mapping's first, or completions before parallelism.
func (d *Document) addEntry(mapping *yamlv3.Node, name string, value any) []edit {
	holder, next, _ := findKey(mapping, "parallelism")
	if holder != mapping {
		if len(mapping.Content) == 0 {
			inside, style := d.offset(mapping)+len("{"), &yamlv3.Node{}
			if d.isJSON {
				style.Style = yamlv3.DoubleQuotedStyle
			}
			return []edit{{inside, inside, spell(name, style) + ": " + spell(value, style)}}
		}
		next = mapping.Content[0]
	}
	text, at, line := spell(name, next)+": "+spell(value, next), d.offset(next), next.Line
	if isFlow(mapping) {
		text += ","
	}
	indent := d.text[d.lineStart(line):at]
	if len(bytes.TrimSpace(indent)) > 0 {
		return []edit{{at, at, text + " "}}
	}
	above := d.line(max(line-1, 1))
	ending := cmp.Or(string(above[len(bytes.TrimRight(above, "\r\n")):]), "\n")
	// A comment above the next key stays with it.
	line = d.commentsAbove(line)
	return []edit{{d.lineStart(line), d.lineStart(line), string(indent) + text + ending}}
}

// commentsAbove returns the first of the comment lines that lead up to a line, or else that line.
func (d *Document) commentsAbove(line int) int {
	for line > 1 && bytes.HasPrefix(bytes.TrimSpace(d.line(line-1)), []byte("#")) {
		line--
	}
	return line
}

// removeItem takes a span out of a collection, with its comma or dash, and its line if nothing else is on it.
func (d *Document) removeItem(collection *yamlv3.Node, start, end int) (edits []edit) {
	lineStart := d.lineStart(d.lineOf(start))
	switch comma := commaAfter.Find(d.text[end:]); {
	case isFlow(collection) && comma != nil:
		end += len(comma)
	case isFlow(collection):
		// Searching from the collection's start keeps this from reading the whole document.
		from := min(d.offset(collection), start)
		if before := commaBefore.FindIndex(d.text[from:start]); before != nil && from+before[0] >= lineStart {
			start = from + before[0]
		} else if before != nil {
			edits = append(edits, edit{from + before[0], from + before[0] + 1, ""})
		}
	case collection.Kind == yamlv3.SequenceNode:
		start = lineStart + max(bytes.LastIndexByte(d.text[lineStart:start], '-'), 0)
	}

	lineEnd := d.lineStart(d.lineOf(end) + 1)
	rest := d.text[end:lineEnd]
	switch head, tail := d.text[lineStart:start], bytes.TrimLeft(rest, " \t"); {
	case len(bytes.TrimSpace(tail)) > 0 && start > lineStart && bytes.HasSuffix(head, []byte(" ")):
		end += len(rest) - len(tail)
	case len(bytes.TrimSpace(tail)) > 0:
	case len(bytes.TrimSpace(head)) == 0:
		start, end = lineStart, lineEnd
	default:
		start = lineStart + len(bytes.TrimRight(head, " \t"))
	}
	return append(edits, edit{start, end, ""})
}

// number is an item of a list of exit codes, with the comment that ends its line if it has one to itself.
type number struct {
	value      float64
	start, end int
	remark     edit
	// above is the comment lines right above it.
	above edit
}

// sortItems takes one step towards a strictly ascending list: it sorts, or else drops repeats.
// Each number keeps its spelling and its comments.
func (d *Document) sortItems(list *yamlv3.Node) (edits []edit) {
	numbers := make([]number, len(list.Content))
	for i, item := range list.Content {
		n := &numbers[i]
		if n.start = d.offset(item); item.Decode(&n.value) != nil || !bytes.HasPrefix(d.text[n.start:], []byte(item.Value)) {
			return nil
		}
		n.end = n.start + len(item.Value)
		n.remark = edit{start: -1}
		alone := item.Line != list.Line || !isFlow(list)
		if match := remark.FindSubmatchIndex(d.text[n.end:]); match != nil && alone && (i == 0 || list.Content[i-1].Line != item.Line) {
			n.remark = edit{n.end + match[2], n.end + match[3], string(d.text[n.end+match[2] : n.end+match[3]])}
			n.above = edit{start: d.lineStart(d.commentsAbove(item.Line)), end: d.lineStart(item.Line)}
			n.above.text = string(d.text[n.above.start:n.above.end])
		}
	}
	byValue := func(a, b number) int { return cmp.Compare(a.value, b.value) }
	if slices.IsSortedFunc(numbers, byValue) {
		// From the end, and never two neighbours in a round, since they may share a comma.
		for i := len(numbers) - 1; i > 0; i-- {
			if numbers[i].value == numbers[i-1].value {
				edits = append(edits, d.removeItem(list, numbers[i].start, numbers[i].end)...)
				i--
			}
		}
		return edits
	}
	remarksMove := !slices.ContainsFunc(numbers, func(n number) bool { return n.remark.start < 0 })
	for i, n := range slices.SortedStableFunc(slices.Values(numbers), byValue) {
		slot := numbers[i]
		if remarksMove {
			edits = append(edits, edit{slot.above.start, slot.above.end, n.above.text}, edit{slot.start, slot.remark.end, string(d.text[n.start:n.end]) + string(d.text[slot.end:slot.remark.start]) + n.remark.text})
		} else {
			edits = append(edits, edit{slot.start, slot.end, string(d.text[n.start:n.end])})
		}
	}
	return edits
}
