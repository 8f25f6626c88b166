package mapfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Labels says which parts of a table name its columns and rows, and are not cells.
type Labels string

// The choices of Labels. Left empty, they are told from the table.
const (
	NoLabels     Labels = "none"
	HeaderLabels Labels = "header" // the first row
	IndexLabels  Labels = "index"  // the first column
	BothLabels   Labels = "both"
)

func (l Labels) hasHeader() bool { return l == HeaderLabels || l == BothLabels }
func (l Labels) hasIndex() bool  { return l == IndexLabels || l == BothLabels }

// Cells count 0, 1, 2 by chance, but hardly as far as 9.
const (
	leastRun = 3
	longRun  = 10
)

const alphabet = "abcdefghijklmnopqrstuvwxyz"

var indexName = regexp.MustCompile(`(?i)^(|index|id|rows?|y|unnamed: 0)$`)

// countsUp reports whether fields are consecutive whole numbers.
func countsUp(fields []string) bool {
	first := 0
	for i, field := range fields {
		number, isWhole := wholeNumber(field)
		if i == 0 {
			first = number
		}
		if !isWhole || number != first+i {
			return false
		}
	}
	return len(fields) > 0
}

// isBareNumbering recognises 0,1,2,…, which pandas writes above a table with no index.
func isBareNumbering(line record) bool {
	return line.filled >= leastRun && line.fields[0] == "0" && countsUp(line.entries())
}

// isNumberingWithCorner recognises ,0,1,2,…, which it writes above one with an index.
func (t *tableReader) isNumberingWithCorner(line record) bool {
	if line.filled < 2 {
		return false
	}
	corner, numbers := line.fields[0], line.entries()[1:]
	isCorner := corner == "" || !t.isCell(corner) && !missingValue.MatchString(corner)
	return isCorner && countsUp(numbers) && (numbers[0] == "0" || len(numbers) >= leastRun)
}

// belongsToHeading reports whether a line with no row above it is a title or a header.
func (t *tableReader) belongsToHeading(line record) bool {
	if len(t.heading) == maxHeadingLines {
		return false
	}
	if len(t.heading) > 0 && t.endsHeading(t.heading[len(t.heading)-1], line) {
		return false
	}
	labels := t.options.Labels
	return line.isWordy(t.isCell) || labels.hasHeader() || labels == "" && (isBareNumbering(line) || t.isNumberingWithCorner(line))
}

// endsHeading reports whether last is a header, and line the first row under it.
func (t *tableReader) endsHeading(last, line record) bool {
	words, values := record{fields: line.fields[1:]}.count(t.isCell)
	isUnderNames := last.fits(line) || t.options.Labels.hasIndex() && last.lacksCorner(line) && !t.isNumberingWithCorner(line)
	return !last.isWordy(t.isCell) || isUnderNames && words == 0 && values > 0
}

// lacksCorner reports whether the line could be a header with nothing above the
// index, as R and a printed data frame have it.
func (r record) lacksCorner(row record) bool {
	return r.separator == row.separator && r.filled+1 == row.filled
}

// readHeading settles what the lines above the first row are. One that could be a
// damaged row is read as a row, so that its fault is reported.
func (t *tableReader) readHeading(first record) error {
	t.index = rowLabels{present: t.options.Labels.hasIndex(), suspect: t.options.Labels == ""}
	for i, line := range t.heading {
		_, values := line.count(t.isCell)
		isLast, isWordy := i == len(t.heading)-1, line.isWordy(t.isCell)
		var err error
		switch {
		case isLast && line.lacksCorner(first) && (isWordy || first.fields[0] == "0"):
			t.index.present = t.index.present || isBareNumbering(line)
			t.index.mustCount, t.index.underHeader = isBareNumbering(line), true
		case isWordy && (!line.fits(first) || !isLast && values == 0): // a title
		case isLast && line.fits(first) && t.isHeader(line, first):
			err = t.readHeader(line, first)
		default:
			err = t.addRecords(line)
		}
		if err != nil {
			return atLine(line.Number, err)
		}
	}
	return nil
}

func (t *tableReader) isHeader(line, first record) bool {
	return t.options.Labels.hasHeader() || isBareNumbering(line) || t.isNumberingWithCorner(line) || t.namesColumns(line, first)
}

// namesColumns tells a header of names from a row of symbols that the legend lacks.
func (t *tableReader) namesColumns(line, first record) bool {
	_, values := line.count(t.isCell)
	names := slices.Compact(slices.Sorted(slices.Values(line.entries())))
	if values > 0 || len(names) < line.filled {
		return false
	}
	if letters := strings.ToLower(strings.Join(line.entries(), "")); !slices.ContainsFunc(names, isWord) {
		return strings.Contains(alphabet, letters) // as in A,B,C
	}
	return !slices.ContainsFunc(first.entries(), func(field string) bool { return isWord(field) && t.isCell(field) })
}

func isWord(field string) bool {
	return utf8.RuneCountInString(field) > 1 && !isNumber(field)
}

func (t *tableReader) readHeader(header, first record) error {
	if label := header.summaryLabel(); label != "" && header.filled > 1 {
		return fmt.Errorf("the column %s is no part of a map: remove it", quote(label))
	}
	if t.options.Labels == "" {
		if isBareNumbering(header) && (header.filled < longRun || countsUp(first.entries())) {
			return fmt.Errorf("the row counts 0, 1, 2 like a header, and %w", ErrWhichLabels)
		}
		t.index.mustCount, t.index.underHeader = t.isNumberingWithCorner(header), true
		t.index.present = t.index.mustCount || header.filled > 1 && indexName.MatchString(header.fields[0])
	}
	t.width, t.widthIsProven = header.filled, true
	if t.index.present {
		t.width--
	}
	return nil
}

// rowLabels follows a table's first column, which may be an index.
type rowLabels struct {
	present     bool // it is an index
	mustCount   bool // or else the header that promised an index was a damaged row
	suspect     bool // nothing has yet shown that it is not an index
	underHeader bool // so an index could also count from 1
	rows, next  int
}

// take returns a row's fields, less its label.
func (l *rowLabels) take(row record) ([]string, error) {
	number, isWhole := wholeNumber(row.fields[0])
	counts := isWhole && (number == l.next || l.rows == 0 && (l.present || l.underHeader && number == 1))
	l.rows, l.next = l.rows+1, number+1
	l.suspect = l.suspect && counts && !l.present && row.filled > 1
	if !l.present {
		return row.fields, l.doubt(longRun)
	}
	if summaryLabel.MatchString(row.fields[0]) {
		return nil, fmt.Errorf("the row %s is no part of a map: remove it", quote(row.fields[0]))
	}
	if l.mustCount && isWhole && !counts {
		return nil, fmt.Errorf("the header numbers the columns but %s does not number this row, and %w", quote(row.fields[0]), ErrWhichLabels)
	}
	return row.fields[1:], nil
}

func (l *rowLabels) doubt(run int) error {
	if l.suspect && l.rows >= run {
		return fmt.Errorf("the first column counts the rows like an index, and %w", ErrWhichLabels)
	}
	return nil
}
