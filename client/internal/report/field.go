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

// FieldList writes a line of CSV for each cell that has a cost. An origin's move is 0,0. If the
// grid has links, a last column numbers the one that takes the place of a move.
func FieldList(w io.Writer, u notation.Units, band *pb.SolveFieldResponse, links []*pb.Link) error {
	var lines strings.Builder
	withMoves := len(band.GetMoves()) > 0
	if band.GetFirstRow() == 0 {
		header := append(u.Axes(""), "cost")
		if withMoves {
			header = append(header, "d_row", "d_col")
		}
		if withMoves && len(links) > 0 {
			header = append(header, "link")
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
			lines.WriteString(moveColumns(int(band.GetMoves()[i]), band.GetMoveList(), len(links) > 0))
		}
		fmt.Fprintln(&lines)
	}
	_, err := io.WriteString(w, lines.String())
	return err
}

func moveColumns(number int, moves []*pb.Offset, hasLinks bool) string {
	columns := ",0,0"
	switch {
	case number >= len(moves):
		return fmt.Sprintf(",,,%d", number-len(moves))
	case number >= 0:
		columns = fmt.Sprintf(",%d,%d", moves[number].GetDRow(), moves[number].GetDCol())
	}
	if hasLinks {
		columns += ","
	}
	return columns
}
