package manifest_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/test/testkit"
)

func pending(object manifest.Entry) []defaulting.Change {
	decoded, err := defaulting.Decode(object.JSON)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(defaulting.Patch(object.Workload, decoded, nil, defaulting.Options{}), func(c defaulting.Change) bool { return c.Repair.Notice == "" })
}

// Each file of testdata/fix has lines that start with "-" before the fix, "+" after it, and " " in both.
func fixCases(t testing.TB) map[string][2]string {
	paths, err := filepath.Glob("testdata/fix/*.diff")
	testkit.Must(t, err)
	cases := map[string][2]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		testkit.Must(t, err)
		var sides [2]string
		for line := range strings.Lines(string(content)) {
			for side, other := range "+-" {
				if rune(line[0]) != other {
					sides[side] += line[1:]
				}
			}
		}
		cases[filepath.Base(path)] = sides
	}
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	return cases
}

func TestFix(t *testing.T) {
	savings := map[string]func(string) string{
		"Unix":             func(s string) string { return s },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"Windows":          func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16": func(s string) string {
			encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			testkit.Must(t, err)
			return encoded
		},
	}
	for name, sides := range fixCases(t) {
		for saving, save := range savings {
			if got, count := manifest.Fix([]byte(save(sides[0])), pending); string(got) != save(sides[1]) || (count > 0) != (sides[0] != sides[1]) {
				t.Errorf("%s, saved as %s: %d changes give\n%s", name, saving, count, got)
			}
		}
	}
}

func FuzzReadAndFix(f *testing.F) {
	for _, sides := range fixCases(f) {
		f.Add([]byte(sides[0]))
	}
	f.Add([]byte("apiVersion: v1\nitems:\n# jobgate: ignore a\n- &a {apiVersion: batch/v1, kind: Job}\n- *a\n- a: b: c\nkind: List\n"))
	f.Add([]byte(`{"items":[{"metadata":{},"spec":{"podFailurePolicy":null}}],"kind":"JobList","apiVersion":"batch/v1"}` + "\nerror\n{\"items\":[1,"))
	f.Fuzz(func(t *testing.T, file []byte) {
		for document := range manifest.Split(bytes.NewReader(file), manifest.Source{}) {
			for _, entry := range document.Read() {
				if entry.Err != nil {
					continue
				}
				path := fieldpath.ReplicatedJobs.Index(0).Field("template", "spec", "missing")
				entry.Repeats()
				entry.IgnoreComments()
				entry.Ignores("completions", path)
				if at := entry.Locate(path); at.Line < 1 || at.Line > len(file) {
					t.Fatalf("%+v is outside the file", at)
				}
			}
		}
		before, err := workloadsIn(bytes.NewReader(file))
		fixed, count := manifest.Fix(file, pending)
		if after, errAfter := workloadsIn(bytes.NewReader(fixed)); count == 0 && !bytes.Equal(fixed, file) || (err == nil) != (errAfter == nil) || len(after) != len(before) {
			t.Fatalf("%d changes turned\n%s\ninto\n%s", count, file, fixed)
		}
	})
}

func TestFixOfWhatIsReadInPieces(t *testing.T) {
	const item, fixedItem = `{"apiVersion":"batch/v1","kind":"Job","spec":{"a":2.0,"podFailurePolicy":null}}`, `{"apiVersion":"batch/v1","kind":"Job","spec":{"a":2.0}}`
	filler := strings.Repeat("x", 1<<20)
	for name, file := range map[string]string{
		"a large JSON list": `{"a":"` + filler + `","kind":"List","items":[ITEM,ITEM]}`,
		"a large YAML list": "kind: List\nitems:\n#" + filler + "\n- ITEM\n- ITEM\n",
		"a damaged list":    "kind: List\nitems:\n- ITEM\n- a: b: c\n- ITEM\n",
		"a bad separator":   "ITEM\n--- a\nITEM",
		"carriage returns":  "a: b\rkind: List\ritems:\r- ITEM\r- ITEM\r",
		"Windows-1252":      "# caf\xe9\nITEM\n---\nITEM",
	} {
		if got, count := manifest.Fix([]byte(strings.ReplaceAll(file, "ITEM", item)), pending); count != 2 || string(got) != strings.ReplaceAll(file, "ITEM", fixedItem) {
			t.Errorf("%s: %d changes give %s", name, count, bytes.ReplaceAll(got, []byte(filler), nil))
		}
	}
}
