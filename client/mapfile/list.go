package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// ListRow is a line of numbers, in the order that [ReadList] was asked for.
type ListRow struct {
	Line    int
	Numbers []float64
}

// maxHeldRows is how long a row with 1,500 waits for another to show what a comma means.
const maxHeldRows = 1000

// ReadList reads a table that goes with a map, such as cells or queries. Its
// columns are separated as in a [Table]. They are in the order given, unless a
// header names them among any others. Blank lines, "# comments", titles and rows
// of totals are skipped. An error comes last, and may be about a row already yielded.
func ReadList(r io.Reader, columns ...string) iter.Seq2[ListRow, error] {
	return func(yield func(ListRow, error) bool) {
		l := &listReader{columns: columns, sums: make([]float64, len(columns))}
		var held []ListRow
		stopped := errors.New("stopped")
		err := l.eachRecord(r, func(row record) error {
			numbers, err := l.take(row)
			if numbers != nil {
				held = append(held, ListRow{row.Number, numbers})
			}
			switch doubt := l.marks.doubt(); {
			case doubt != nil && len(held) >= maxHeldRows:
				return doubt
			case doubt != nil:
				return err
			}
			for _, row := range held {
				if !yield(row, nil) {
					return stopped
				}
			}
			held = held[:0]
			return err
		})
		if errors.Is(err, stopped) {
			return
		}
		if err == nil && l.positions == nil && len(l.heading) > 0 {
			err = l.misnamed(l.heading[0]) // a file of words is not an empty list
		}
		if err := cmp.Or(l.marks.doubt(), err); err != nil {
			yield(ListRow{}, inFile("", err))
		}
	}
}

type listReader struct {
	splitter
	columns   []string
	heading   []record // the lines above the first row, while no header is found
	header    []string
	positions []int // of each column in the header
	marks     decimalMarks
	started   bool
	sums      []float64
}

// take returns a line's numbers, or nil if it is not a row.
func (l *listReader) take(row record) ([]float64, error) {
	if row.filled == 0 {
		return nil, nil
	}
	if l.positions == nil {
		if isRow, err := l.readHeading(row); !isRow || err != nil {
			return nil, err
		}
	} else if row.startsLikeComment() && !l.startsWithLabel(row) {
		return nil, nil
	}
	if !l.started {
		l.started, l.separator = true, row.separator
	}
	if label := row.summaryLabel(); label != "" {
		return nil, l.checkTotal(row, label)
	}
	return l.numbers(row)
}

// startsWithLabel tells "#1,4,5" under "name,row,col" from a comment.
func (l *listReader) startsWithLabel(row record) bool {
	return !slices.Contains(l.positions, 0) && !strings.HasPrefix(strings.TrimSpace(row.Text), "# ") &&
		row.filled > slices.Max(l.positions) && isNumber(row.fields[l.positions[0]])
}

var axisName = regexp.MustCompile(`^(from|to|start|goal|end)?(x|y|row|col|column)\d?$`)

// readHeading takes a line that has no header or row above it.
func (l *listReader) readHeading(line record) (isRow bool, err error) {
	isComment := line.startsLikeComment()
	if isComment && (line.fields[0] != "#" || line.separator == ' ') { // NumPy writes its header as one
		line = l.split(Line{line.Number, strings.TrimLeft(line.Text, "# \t")})
	}
	names := make([]string, line.filled)
	for i, field := range line.entries() {
		names[i] = plainName(field)
	}
	switch {
	case !slices.ContainsFunc(l.columns, func(column string) bool { return !slices.Contains(names, plainName(column)) }):
		if !isComment {
			l.separator = line.separator
		}
		return false, l.useHeader(line.entries(), names)
	case len(names) > 1 && !slices.ContainsFunc(names, func(name string) bool { return name != "" && !axisName.MatchString(name) }):
		return false, l.misnamed(line)
	case isComment:
		return false, nil
	case line.filled == len(l.columns)+1 && line.fields[0] == "" && line.fields[1] == "0" && countsUp(line.entries()[1:]):
		l.useColumns("") // pandas' own header, above its index
		return false, nil
	case line.isWordy(isNumber) && len(l.heading) < maxHeadingLines:
		l.heading = append(l.heading, line)
		return false, nil
	}
	// Other names could mean another order, and a damaged row must not pass for a title.
	for _, above := range l.heading {
		if above.fits(line) || above.separator == line.separator && above.filled >= len(l.columns) && line.separator != ' ' {
			return false, l.misnamed(above)
		}
	}
	l.useColumns()
	return true, nil
}

// plainName makes "From Row", "fromRow" and "from_row" the same.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (l *listReader) misnamed(line record) error {
	return atLine(line.Number, fmt.Errorf("%s is neither a row of numbers nor a header that names %s",
		quote(strings.TrimSpace(line.Text)), strings.Join(l.columns, ",")))
}

// useColumns expects the columns in the order given, after any others.
func (l *listReader) useColumns(others ...string) {
	l.header = slices.Concat(others, l.columns)
	for i := range l.columns {
		l.positions = append(l.positions, len(others)+i)
	}
}

func (l *listReader) useHeader(header, names []string) error {
	l.header = header
	for _, column := range l.columns {
		at := slices.Index(names, plainName(column))
		if slices.Contains(names[at+1:], names[at]) {
			return fmt.Errorf("the header has %q twice", column)
		}
		l.positions = append(l.positions, at)
	}
	return nil
}

func (l *listReader) numbers(row record) ([]float64, error) {
	if row.filled > len(l.header) || len(row.fields) <= slices.Max(l.positions) {
		return nil, fmt.Errorf("the line has %d columns, not %d: %s", row.filled, len(l.header), quote(strings.Join(l.header, ",")))
	}
	numbers := make([]float64, len(l.columns))
	for i, at := range l.positions {
		number, ok := parseNumber(row.fields[at])
		if !ok || !isFinite(number) {
			return nil, fmt.Errorf("%s is %s, which is not a number", l.columns[i], quote(row.fields[at]))
		}
		l.marks.see(row, row.fields[at])
		numbers[i] = number
		l.sums[i] += number
	}
	return numbers, nil
}

// checkTotal lets a row be skipped only if it is what its label says.
func (l *listReader) checkTotal(row record, label string) error {
	for i, at := range l.positions {
		if at >= row.filled {
			continue
		}
		if number, ok := parseNumber(row.fields[at]); ok && !(math.Abs(number-l.sums[i]) <= 1e-6) {
			return fmt.Errorf("the row is labelled %s, but is not the sum of those above: remove it, or rename it", quote(label))
		}
	}
	return nil
}
