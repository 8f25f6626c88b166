package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/internal/wording"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// FieldRows writes a band's costs as CSV of the map's shape.
func FieldRows(w io.Writer, band *pb.SolveFieldResponse) error {
	return writeRows(w, band.GetCosts(), int(band.GetWidth()), ",", wording.AppendNumber)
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
		_ = writeRows(&lines, costs, len(costs), ",", wording.AppendNumber) // a builder cannot fail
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

// AppendLines adds those of a band.
func (l FieldList) AppendLines(b []byte, band *pb.SolveFieldResponse) []byte {
	ending := "\n"
	if facing := band.GetHeading(); facing != nil {
		ending = string(appendOffset([]byte{','}, facing)) + "\n"
	}
	for i, cell := range client.Reached(band) {
		b = wording.AppendNumber(append(l.Units.Append(b, cell), ','), band.GetCosts()[i])
		if i < len(band.GetMoves()) {
			b = l.appendMove(b, int(band.GetMoves()[i]), band.GetMoveList())
		}
		b = append(b, ending...)
	}
	return b
}

func (l FieldList) appendMove(b []byte, number int, moves []*pb.Offset) []byte {
	var move *pb.Offset
	switch {
	case number >= len(moves):
		return fmt.Appendf(b, ",,,%d", number-len(moves))
	case number >= 0:
		move = moves[number]
	}
	if b = appendOffset(append(b, ','), move); l.HasLinks {
		b = append(b, ',')
	}
	return b
}

func appendOffset(b []byte, o *pb.Offset) []byte {
	return strconv.AppendInt(append(strconv.AppendInt(b, int64(o.GetDRow()), 10), ','), int64(o.GetDCol()), 10)
}
