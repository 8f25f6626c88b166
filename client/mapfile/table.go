package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A tableReader separates a table's cells from its comments, titles and labels.
type tableReader struct {
	*builder
	splitter
	marks   decimalMarks
	heading []record // the lines above the first row
	index   rowLabels
	// hashLed has, by length, the last line such as "# 2 3" that was taken for a comment.
	hashLed       map[int]record
	hashIsWall    bool
	emptyIsCell   bool
	firstRow      int  // its line
	widthIsProven bool // by a header, or by a row that does not end in a separator
}

func readTable(r io.Reader, options Options) (*Map, error) {
	t := &tableReader{builder: newBuilder(Table, commonSymbols, options), hashLed: map[int]record{}, marks: decimalMarks{tabsMayGroup: true}}
	_, t.hashIsWall = options.Legend["#"]
	_, t.emptyIsCell = options.Legend[""]
	err := t.eachRecord(r, t.take)
	if err == nil && t.height == 0 {
		err = t.addRecords(t.heading...) // with nothing below them, they are rows
	}
	if err != nil {
		return nil, cmp.Or(t.marks.doubt(), err)
	}
	if err := cmp.Or(t.marks.doubt(), t.doubtAboutComments(), t.index.doubt(leastRun), t.doubtAboutLastColumn()); err != nil {
		return nil, err
	}
	return t.finish()
}

func (t *tableReader) take(row record) error {
	switch {
	case row.filled == 0 && !t.emptyIsCell, t.isComment(row):
		return nil
	case t.height > 0:
	case t.belongsToHeading(row):
		t.heading = append(t.heading, row)
		return nil
	default:
		if err := t.readHeading(row); err != nil {
			return err
		}
	}
	return t.addRecords(row)
}

func (t *tableReader) isCell(field string) bool {
	_, inLegend := t.legend[field]
	return inLegend || isNumber(field)
}

// isComment tells a comment from a row that starts with a wall.
func (t *tableReader) isComment(row record) bool {
	switch {
	case !row.startsLikeComment():
		return false
	case !t.isCell(row.fields[0]):
		return true
	case len(row.fields) == 1 && t.width != 1:
		return true
	case row.separator != ' ':
		return false
	}
	if words, _ := row.count(t.isCell); words > 0 {
		return true
	}
	if symbols, _ := row.count(isNumber); symbols > 1 || t.hashIsWall {
		return false
	}
	t.hashLed[row.filled] = record{Line: row.Line, fields: row.fields[:min(row.filled, 4)]}
	return true
}

// doubtAboutComments objects to a comment that would do as a row, unless it gives
// the table's size.
func (t *tableReader) doubtAboutComments() error {
	for length, line := range t.hashLed {
		if t.height > 0 && (length != t.width || t.separator != ' ') {
			continue
		}
		size := fmt.Sprint(line.fields[1:])
		if line.Number > t.firstRow || size != fmt.Sprint([]int{t.height, t.width}) && size != fmt.Sprint([]int{t.width, t.height}) {
			return atLine(line.Number, fmt.Errorf(`%s could be a comment or a row: remove it, or put "#" in the legend`, quote(line.Text)))
		}
	}
	return nil
}

func (t *tableReader) doubtAboutLastColumn() error {
	if t.height == 0 || t.widthIsProven || t.emptyIsCell || t.options.IgnoreEmptyEnds {
		return nil
	}
	return atLine(t.firstRow, fmt.Errorf("every row ends in %q, so either that is a stray or in column %d %w", string(t.separator), t.width+1, ErrEmptyCell))
}

func (t *tableReader) addRecords(rows ...record) error {
	for _, row := range rows {
		if err := t.addRecord(row); err != nil {
			return atLine(row.Number, err)
		}
	}
	return nil
}

func (t *tableReader) addRecord(row record) error {
	if t.height == 0 {
		t.separator, t.firstRow = row.separator, row.Number
	}
	cells, err := t.index.take(row)
	if err != nil {
		return err
	}
	if !t.emptyIsCell {
		endsInStrays := row.separator == '\t' && strings.Contains(row.Text[len(strings.TrimRight(row.Text, " \t")):], " ")
		t.widthIsProven = t.widthIsProven || row.filled == len(row.fields) || endsInStrays
		filled := len(cells) - (len(row.fields) - row.filled)
		cells = cells[:min(len(cells), max(filled, t.width))]
	}
	for _, cell := range cells {
		if len(cell) > 1 || !t.marks.sawNoMark {
			t.marks.see(row, cell)
		}
	}
	t.hashIsWall = t.hashIsWall || slices.Contains(cells, "#")
	if len(cells) == 0 {
		return errors.New("the row has a label but no cells")
	}
	return t.addFields(cells)
}
