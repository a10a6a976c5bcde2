package manifest

import (
	"bytes"
	"cmp"
	"encoding/json/v2"
	"reflect"
	"slices"
	"unicode/utf8"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/internal/lists"
)

// Fix returns a file with each workload's changes written into its text, and their number. All
// else stays byte for byte. A document is left as it is unless the result means exactly what the
// changes ask for, which can fail where an anchor is shared.
func Fix(file []byte, changesFor func(Entry) []defaulting.Change) (fixed []byte, count int) {
	saved := encodingOf(file)
	decoded, err := saved.NewDecoder().Bytes(file)
	if again, _ := saved.NewEncoder().Bytes(decoded); err != nil || !bytes.Equal(again, file) {
		return file, 0
	}

	var edits []edit
	for document := range splitText(decoded, place{line: 1, column: 1}, Source{}, false) {
		// The entries of a damaged document come from its pieces.
		changes := map[*Document][]defaulting.Change{}
		for _, entry := range document.Read() {
			if !entry.IsWorkload() || entry.document.isFrame {
				continue
			}
			for _, change := range changesFor(entry) {
				change.Path = entry.within.Join(change.Path)
				change.Pointer = change.Path.Pointer()
				changes[entry.document] = append(changes[entry.document], change)
			}
		}
		for d, changes := range changes {
			if text, done := d.fix(changes); done {
				edits, count = append(edits, edit{d.start.offset, d.start.offset + len(d.text), string(text)}), count+len(changes)
			}
		}
	}
	slices.SortFunc(edits, byStart)
	if fixed, err = saved.NewEncoder().Bytes(splice(decoded, edits)); err != nil {
		return file, 0
	}
	return fixed, count
}

// encodingOf returns an encoding that gives the file's bytes back.
func encodingOf(file []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(file, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(file, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(file, []byte(byteOrderMark)):
		return unicode.UTF8BOM
	case utf8.Valid(file):
		return encoding.Nop
	default:
		return charmap.Windows1252
	}
}

// maxRounds is for changes that touch the same text, such as two nulls that share a comma.
const maxRounds = 8

// fix returns the document's text with the changes, if it can make them all.
func (d *Document) fix(changes []defaulting.Change) ([]byte, bool) {
	current := d
	for range maxRounds {
		edits := disjoint(lists.Map(changes, current.editsFor))
		if len(edits) == 0 {
			break
		}
		current = &Document{text: splice(current.text, edits), isJSON: d.isJSON}
	}
	return current.text, d.becomes(current, changes)
}

// becomes reports whether edited is the document with the changes applied, and nothing else.
func (d *Document) becomes(edited *Document, changes []defaulting.Change) bool {
	before, _ := d.toJSON()
	encoded, _ := json.Marshal(changes)
	patch, err := jsonpatch.DecodePatch(encoded)
	if err != nil {
		return false
	}
	want, err := patch.Apply(before)
	got, unreadable := edited.toJSON()
	// jsonpatch.Equal panics on a null in a list.
	var gotValue, wantValue any
	return err == nil && unreadable == nil && json.Unmarshal(got, &gotValue) == nil && json.Unmarshal(want, &wantValue) == nil && reflect.DeepEqual(gotValue, wantValue)
}

// edit replaces a span of bytes.
type edit struct {
	start, end int
	text       string
}

func byStart(a, b edit) int {
	return cmp.Compare(a.start, b.start)
}

// disjoint takes each change's edits whole, unless they touch those of one that starts earlier.
func disjoint(batches [][]edit) (taken []edit) {
	batches = slices.DeleteFunc(batches, func(batch []edit) bool { return len(batch) == 0 })
	for _, batch := range batches {
		slices.SortStableFunc(batch, byStart)
	}
	slices.SortStableFunc(batches, func(a, b []edit) int { return byStart(a[0], b[0]) })
	for _, batch := range batches {
		if len(taken) == 0 || batch[0].start > taken[len(taken)-1].end {
			taken = append(taken, batch...)
		}
	}
	return taken
}

// splice applies edits that are in order, but for any that overlaps the one before it.
func splice(text []byte, edits []edit) []byte {
	var result []byte
	done := 0
	for _, e := range edits {
		if e.start >= done {
			result, done = append(append(result, text[done:e.start]...), e.text...), e.end
		}
	}
	return append(result, text[done:]...)
}
