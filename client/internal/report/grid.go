package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// DescribeMap says how a map was read. Only a named one has a revision.
func DescribeMap(m *mapfile.Map, revision uint64) string {
	var text strings.Builder
	line := func(name, format string, args ...any) {
		fmt.Fprintf(&text, "%-11s %s\n", name, fmt.Sprintf(format, args...))
	}
	if m.Format != "" {
		line("format", "%s", m.Format)
	}
	if revision > 0 {
		line("revision", "%d", revision)
	}
	line("size", "%dx%d", m.Grid.GetWidth(), m.Grid.GetHeight())
	line("cells", "%s", describeCells(m.Grid))
	describeShape(m.Grid, line)
	if len(m.Starts) > 0 {
		line("start", "%s", listPath(notation.Units{}, m.Starts[:min(len(m.Starts), maxListed)], false))
	}
	if len(m.Goals) > 0 {
		line("goal", "%s", listPath(notation.Units{}, m.Goals[:min(len(m.Goals), maxListed)], false))
	}
	if o := m.Occupancy; o != nil {
		line("occupancy", "%d free, %d occupied, %d unknown, %d between", o.Free, o.Occupied, o.Unknown, o.Between)
	}
	describePlace(m, line)
	return text.String()
}

// Grid writes values in the format that path names. It prefers text,
// as a table of 0s and 1s does not say which is the wall,
// and then JSON, in which a first row of 0,1,2 cannot be a header.
func Grid(w io.Writer, grid *pb.Grid, path string) error {
	values, width := grid.GetCells(), int(grid.GetWidth())
	if weights := grid.GetWeights(); len(weights) > 0 {
		return writeWeights(w, weights, width, outfile.HasEnding(path, ".json"))
	}
	number := func(b []byte, value byte) []byte { return strconv.AppendInt(b, int64(value), 10) }
	if outfile.HasEnding(path, ".csv") {
		return writeRows(w, values, width, ",", number)
	}
	if !outfile.HasEnding(path, ".json") && !slices.ContainsFunc(values, func(value byte) bool { return value > 1 }) {
		return writeRows(w, values, width, "", func(b []byte, value byte) []byte { return append(b, "#."[value]) })
	}
	return writeJSONRows(w, values, width, number)
}

// writeWeights writes every digit, as CSV in which a wall is inf, or JSON in which it is null.
func writeWeights(w io.Writer, weights []float64, width int, asJSON bool) error {
	number := func(b []byte, weight float64) []byte {
		switch {
		case weight < math.Inf(1):
			return strconv.AppendFloat(b, weight, 'g', -1, 64)
		case asJSON:
			return append(b, "null"...)
		}
		return append(b, "inf"...)
	}
	if asJSON {
		return writeJSONRows(w, weights, width, number)
	}
	return writeRows(w, weights, width, ",", number)
}

func writeJSONRows[T any](w io.Writer, values []T, width int, number func([]byte, T) []byte) error {
	before := "[["
	for row := range slices.Chunk(values, width) {
		fmt.Fprintf(w, "%s%s", before, appendRow(nil, row, ",", number))
		before = "],\n ["
	}
	_, err := io.WriteString(w, "]]\n")
	return err
}

// writeRows writes values as lines of this width.
func writeRows[T any](w io.Writer, values []T, width int, separator string, add func([]byte, T) []byte) error {
	var line []byte
	for row := range slices.Chunk(values, max(width, 1)) {
		line = append(appendRow(line[:0], row, separator, add), '\n')
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}

func appendRow[T any](line []byte, row []T, separator string, add func([]byte, T) []byte) []byte {
	for col, value := range row {
		if col > 0 {
			line = append(line, separator...)
		}
		line = add(line, value)
	}
	return line
}
