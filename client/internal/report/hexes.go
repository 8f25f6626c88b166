package report

import (
	"strings"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// Stagger spreads out a drawing of hexes, so that each lies beside its six neighbours.
func Stagger(drawing string, layout pb.Layout) string {
	rows := strings.Fields(drawing)
	if layout <= pb.Layout_LAYOUT_SQUARE || len(rows) == 0 {
		return drawing
	}
	shiftsRows := layout == pb.Layout_LAYOUT_HEX_ODD_ROWS || layout == pb.Layout_LAYOUT_HEX_EVEN_ROWS
	evenShift := 0
	if layout == pb.Layout_LAYOUT_HEX_EVEN_ROWS || layout == pb.Layout_LAYOUT_HEX_EVEN_COLS {
		evenShift = 1
	}
	lines := make([]string, 2*len(rows))
	for row, marks := range rows {
		for col, mark := range marks {
			y, x := 2*row+(col+evenShift)%2, 3*col
			if shiftsRows {
				y, x = row, 2*col+(row+evenShift)%2
			}
			lines[y] += strings.Repeat(" ", x-len(lines[y])) + string(mark)
		}
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n") + "\n"
}
