package text

import "testing"

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{Printable("é 日本"), "é 日本"},
		{Printable("a\n\t\x1b[0m\u202e\u0085\xff"), `a\n\t\x1b[0m\u202e\u0085` + "\ufffd"},
		{Clip("ééé", 3), "ééé"},
		{Clip("éééé", 3), "éé…"},
		{List("%d", []int{1}), "1"},
		{List("%d", []int{1, 2, 3}), "1, 2 and 3"},
		{Nearest("Chekcs", []string{"repairs", "checks"}), "checks"},
		{Nearest("shadow", []string{"show-all", "rule-shadowed"}), "rule-shadowed"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
