package explain

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mitchellh/go-wordwrap"

	"github.com/jobgate/jobgate/internal/text"
)

const (
	pageWidth = 80
	columnGap = 2
)

// page lays text out for a terminal. All that it is given passes through wrap, which makes it inert.
type page struct {
	strings.Builder
}

// wrap breaks at spaces, and inside a word that is wider than a line.
func wrap(s string, width int) (lines []string) {
	for line := range strings.SplitSeq(wordwrap.WrapString(text.Printable(s), uint(width)), "\n") {
		for piece := range slices.Chunk([]rune(line), width) {
			lines = append(lines, string(piece))
		}
	}
	return lines
}

// paragraph hangs its lines from the end of lead.
func (p *page) paragraph(lead, format string, args ...any) {
	for _, line := range wrap(fmt.Sprintf(format, args...), pageWidth-len(lead)) {
		p.WriteString(lead + line + "\n")
		lead = strings.Repeat(" ", len(lead))
	}
}

// gap leaves an empty line, unless nothing is written yet.
func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
}

// table wraps each cell to its column's width. The first row is the heading.
func (p *page) table(widths []int, rows [][]string) {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, columnGap, ' ', 0)
	for number, row := range rows {
		cells, height := make([][]string, len(row)), 0
		for i, cell := range row {
			cells[i] = wrap(cell, widths[i])
			height = max(height, len(cells[i]))
		}
		if number > 0 && number < len(rows)-1 {
			height++
		}
		for line := range height {
			for _, cell := range cells {
				if line < len(cell) {
					fmt.Fprint(w, cell[line])
				}
				fmt.Fprint(w, "\t")
			}
			fmt.Fprintln(w)
		}
	}
	w.Flush()
	for line := range strings.Lines(aligned.String()) {
		p.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
}
