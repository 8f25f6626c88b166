package report

import (
	"fmt"
	"io"
	"slices"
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

// CroppedFieldRows is FieldRows with each row's number before it and, over the first band, each
// column's. That says where on the map the cells lie.
func CroppedFieldRows(w io.Writer, band *pb.SolveFieldResponse, isFirst bool) error {
	var lines strings.Builder
	if isFirst {
		lines.WriteString("row")
		for col := range band.GetWidth() {
			fmt.Fprintf(&lines, ",%d", band.GetFirstCol()+col)
		}
		lines.WriteString("\n")
	}
	row := band.GetFirstRow()
	for costs := range slices.Chunk(band.GetCosts(), max(int(band.GetWidth()), 1)) {
		fmt.Fprintf(&lines, "%d,", row)
		_ = writeRows(&lines, costs, len(costs), ",", wording.Number) // a builder cannot fail
		row++
	}
	_, err := io.WriteString(w, lines.String())
	return err
}

// A FieldList is a line of CSV for each cell that has a cost. An origin's move is 0,0. If the
// grid has links, a column numbers the one that takes the place of a move.
type FieldList struct {
	Units    notation.Units
	Request  *pb.SolveFieldRequest
	HasLinks bool
}

// Header returns the first line.
func (l FieldList) Header() string {
	names := append(l.Units.Axes(""), "cost")
	if l.Request.GetIncludeMoves() {
		names = append(names, "d_row", "d_col")
	}
	if l.Request.GetIncludeMoves() && l.HasLinks {
		names = append(names, "link")
	}
	if len(l.Request.GetHeadings()) > 0 {
		names = append(names, "facing_d_row", "facing_d_col")
	}
	return strings.Join(names, ",") + "\n"
}

// Lines returns those of a band.
func (l FieldList) Lines(band *pb.SolveFieldResponse) string {
	var lines strings.Builder
	for i, cell := range client.Reached(band) {
		fmt.Fprintf(&lines, "%s,%s", l.Units.Format(cell), wording.Number(band.GetCosts()[i]))
		if i < len(band.GetMoves()) {
			lines.WriteString(moveColumns(int(band.GetMoves()[i]), band.GetMoveList(), l.HasLinks))
		}
		if facing := band.GetHeading(); facing != nil {
			fmt.Fprintf(&lines, ",%d,%d", facing.GetDRow(), facing.GetDCol())
		}
		fmt.Fprintln(&lines)
	}
	return lines.String()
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
