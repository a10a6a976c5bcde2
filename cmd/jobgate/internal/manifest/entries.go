package manifest

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// maxListDepth is more than lists of lists ever have. Each level reads the levels below it again.
const maxListDepth = 4

var errNoObject = errors.New("this is not a Kubernetes object: a mapping with an apiVersion and a kind")

// Read returns the document's object or the items of its list, with an error for each part that it cannot read.
func (d *Document) Read() []Entry {
	if d.err != nil {
		return []Entry{{Err: d.err}}
	}
	converted, err := d.toJSON()
	if stray := d.strayText(converted); stray != nil {
		converted, err = nil, stray
	}
	if err != nil && !d.isPiece {
		return d.salvage(err)
	}

	c := collector{document: d}
	switch {
	case converted == nil:
	case !d.isItem:
		c.value(converted, nil, nil)
	case d.isJSON:
		c.value(converted, nil, &d.listType)
	default:
		c.items(converted, nil, d.listType)
	}
	if err != nil {
		c.entries = append(c.entries, Entry{Err: err})
	}
	return c.entries
}

// strayText fails for a document that is a mere string, and for text among JSON values that is no
// manifest. A line of another program's errors often parses as YAML.
func (d *Document) strayText(converted jsontext.Value) *Error {
	if d.isJSON || d.isItem || converted.Kind() == 'n' {
		return nil
	}
	number, line := d.firstContent()
	line = bytes.TrimSpace(line)
	if d.amidJSON && !startsJSON(line) {
		if h, _ := readHeader(converted); h.Kind == "" {
			return d.errorAt(number, fmt.Errorf("this text among JSON values is not JSON: %s", text.Quote(string(line))))
		}
	}
	if converted != nil && converted.Kind() != '{' && converted.Kind() != '[' {
		return d.errorAt(number, errNoObject)
	}
	return nil
}

// salvage reads the items or JSON values of a document that does not parse as a whole.
func (d *Document) salvage(err *Error) (entries []Entry) {
	for piece := range splitText(d.text, d.start, Source{File: d.file}, true) {
		piece.amidJSON = piece.amidJSON || d.amidJSON
		entries = append(entries, piece.Read()...)
	}
	if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Err != nil }) {
		entries = append(entries, Entry{Err: err})
	}
	return entries
}

// header is the top level of an object.
type header struct {
	metav1.TypeMeta
	Metadata jsontext.Value  `json:"metadata"`
	Spec     apijson.Skipped `json:"spec"`
	Items    jsontext.Value  `json:"items"`
}

func readHeader(raw jsontext.Value, options ...json.Options) (h header, err error) {
	err = json.Unmarshal(raw, &h, append(options, apijson.Options)...)
	return h, err
}

// firstHeader returns what can be read of the document's header, or of its first item's.
func (d *Document) firstHeader() header {
	converted, _ := d.toJSON()
	var items []jsontext.Value
	if json.Unmarshal(converted, &items, apijson.Options) == nil && len(items) > 0 {
		converted = items[0]
	}
	h, _ := readHeader(converted)
	return h
}

// lacksOnlyType reports whether this is like an item of a typed list, as the API returns them.
func (h header) lacksOnlyType() bool {
	return h.TypeMeta == metav1.TypeMeta{} && h.Metadata != nil
}

// collector gathers the entries of a document.
type collector struct {
	document *Document
	entries  []Entry
}

func (c *collector) fail(at fieldpath.Path, relevance Relevance, err error) {
	failure := c.document.errorAt(Entry{document: c.document}.Locate(at).Line, err)
	failure.Relevance = relevance
	c.entries = append(c.entries, Entry{Err: failure})
}

func (c *collector) add(object Object, within fieldpath.Path) {
	object.File = c.document.file
	c.entries = append(c.entries, Entry{Object: object, document: c.document, within: within})
}

// value adds an object, or the items of a list. An item comes with the type of its list.
func (c *collector) value(raw jsontext.Value, within fieldpath.Path, list *metav1.TypeMeta) {
	if raw.Kind() == 'n' {
		return
	}
	h, err := readHeader(raw)
	switch {
	case raw.Kind() == '[' && holdsWorkload(raw):
		c.fail(within, Relevant, errors.New("kubectl does not read a bare list of objects; make it the items of a List, or write one document for each"))
		return
	// Other tools' files have lists, and items of any type.
	case raw.Kind() == '[', err != nil && list != nil && list.Kind == "" && raw.Kind() != '{':
		c.add(Object{}, within)
		return
	case err != nil:
		c.fail(within, Unclear, errNoObject)
		return
	}
	if list != nil && h.TypeMeta == (metav1.TypeMeta{}) && strings.TrimSuffix(list.Kind, "List") != "" {
		h.TypeMeta = metav1.TypeMeta{APIVersion: list.APIVersion, Kind: strings.TrimSuffix(list.Kind, "List")}
		raw = withType(raw, h.TypeMeta)
	}
	c.refuseMerged(within)

	_, isWorkload := workload.KindOf(h.GroupVersionKind())
	// kubectl takes anything that has items for a list.
	isList := h.Items.Kind() == '[' || strings.HasSuffix(h.Kind, "List") && h.Items != nil
	if isList {
		c.items(h.Items, within.Field("items"), h.TypeMeta)
	}
	if h.Items != nil && h.Kind == "" && h.APIVersion != "" {
		c.fail(within, Unclear, errors.New("this list has no kind, so it may be cut off"))
	} else if !isList || isWorkload {
		c.object(h, raw, within)
	}
}

func (c *collector) items(raw jsontext.Value, within fieldpath.Path, list metav1.TypeMeta) {
	var items []jsontext.Value
	if json.Unmarshal(raw, &items, apijson.Options) != nil || len(within.Members()) > maxListDepth {
		c.fail(within, Unclear, fmt.Errorf("items must be a list, within at most %d others", maxListDepth))
		return
	}
	for i, item := range items {
		c.value(item, within.Index(i), &list)
	}
}

func (c *collector) object(h header, raw jsontext.Value, within fieldpath.Path) {
	object := Object{TypeMeta: h.TypeMeta, JSON: raw}
	if kind, judged := workload.KindOf(h.GroupVersionKind()); judged {
		object.Workload = kind
	} else if relevance, err := mistyped(h, raw); err != nil {
		c.fail(within.Field("kind"), relevance, err)
		return
	}
	// A name of the wrong type is for validation to report.
	var names struct {
		Name         any `json:"name"`
		Namespace    any `json:"namespace"`
		GenerateName any `json:"generateName"`
	}
	if json.Unmarshal(h.Metadata, &names, apijson.Options) == nil {
		object.Name, _ = names.Name.(string)
		object.Namespace, _ = names.Namespace.(string)
		object.generateName, _ = names.GenerateName.(string)
	}
	c.add(object, within)
}

// withType adds an apiVersion and a kind to a JSON object.
func withType(object jsontext.Value, meta metav1.TypeMeta) jsontext.Value {
	members, _ := json.Marshal(meta, apijson.Options)
	body := bytes.TrimRight(object[:len(object)-1], whiteSpace)
	if len(body) == 1 {
		return members
	}
	return slices.Concat(body, []byte(","), members[1:])
}

// refuseMerged fails for objects that were joined with no separator, of which all but the last would pass unread.
func (c *collector) refuseMerged(within fieldpath.Path) {
	if !c.document.mayRepeat {
		return
	}
	counts, hasWorkload := map[string]int{}, false
	for key, value := range pairs(Entry{document: c.document, within: within}.node()) {
		counts[key.Value]++
		hasWorkload = hasWorkload || key.Value == "kind" && slices.Contains(workloadKinds, value.Value)
	}
	const merged = "several objects are joined here, and kubectl sees only the last; put a line of --- between them"
	if hasWorkload && counts["kind"] > 1 && counts["metadata"] > 1 {
		c.fail(within.Field("kind"), Relevant, errors.New(merged))
	} else if counts["items"] > 1 {
		c.fail(within.Field("items"), Unclear, errors.New(merged))
	}
}
