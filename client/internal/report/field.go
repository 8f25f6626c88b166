package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// FieldRows writes a band's costs as CSV of the map's shape.
func FieldRows(w io.Writer, band *pb.SolveFieldResponse) error {
	return writeRows(w, band.GetCosts(), int(band.GetWidth()), ",", wording.Number)
}

// FieldList writes a line of CSV for each cell that has a cost. An origin's move is 0,0.
func FieldList(w io.Writer, u notation.Units, band *pb.SolveFieldResponse) error {
	var lines strings.Builder
	withMoves := len(band.GetMoves()) > 0
	if band.GetFirstRow() == 0 {
		header := append(u.Axes(""), "cost")
		if withMoves {
			header = append(header, "d_row", "d_col")
		}
		fmt.Fprintln(&lines, strings.Join(header, ","))
	}
	width := int(band.GetWidth())
	for i, cost := range band.GetCosts() {
		if math.IsInf(cost, 1) {
			continue
		}
		fmt.Fprintf(&lines, "%s,%s", u.Format(client.Cell(int(band.GetFirstRow())+i/width, i%width)), wording.Number(cost))
		if withMoves {
			var move *pb.Offset
			if index := band.GetMoves()[i]; index >= 0 {
				move = band.GetMoveList()[index]
			}
			fmt.Fprintf(&lines, ",%d,%d", move.GetDRow(), move.GetDCol())
		}
		fmt.Fprintln(&lines)
	}
	_, err := io.WriteString(w, lines.String())
	return err
}
