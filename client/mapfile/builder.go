package mapfile

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"strconv"
	"strings"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// maxMarks is the API's limit on a list of cells.
const maxMarks = 100_000

// commonSymbols holds in every format that has no symbols of its own.
var commonSymbols = map[string]int32{".": 1, "#": 0, "@": 0, "S": 1, "G": 1, "E": 1}

// A builder collects the cells of a text format, and is the one place that
// decides what a symbol or a number means.
type builder struct {
	format  Format
	options Options
	legend  map[string]int32
	// settled remembers the value of single bytes that need no more thought.
	settled [256]struct {
		value byte
		ok    bool
	}
	values        []byte
	width, height int
	rowStart      int // where the unfinished row begins in values
	lastLine      int // the line of the last finished row
	marks         map[string][]*pb.Cell
	// Of the numbers that the legend does not cover, whether any was 0 or 1, and
	// whether any was more.
	sawBit, sawWeight bool
}

func newBuilder(format Format, symbols map[string]int32, options Options) *builder {
	legend := maps.Clone(symbols)
	maps.Copy(legend, options.Legend)
	return &builder{format: format, options: options, legend: legend, marks: map[string][]*pb.Cell{}}
}

// add appends a cell to the current row.
func (b *builder) add(symbol string) error {
	if len(b.values)-b.rowStart == MaxSide {
		return fmt.Errorf("the row is past the limit of %d cells", MaxSide)
	}
	if len(symbol) == 1 && b.settled[symbol[0]].ok {
		b.values = append(b.values, b.settled[symbol[0]].value)
		return nil
	}
	col := len(b.values) - b.rowStart
	value, err := b.value(symbol)
	if err != nil {
		return fmt.Errorf("column %d: %w", col+1, err)
	}
	b.values = append(b.values, value)
	if b.format != MovingAI && (symbol == "S" || symbol == "G" || symbol == "E") {
		if len(b.marks[symbol]) <= maxMarks {
			b.marks[symbol] = append(b.marks[symbol], client.Cell(b.height, col))
		}
	} else if len(symbol) == 1 {
		b.settled[symbol[0]].value, b.settled[symbol[0]].ok = value, true
	}
	return nil
}

func (b *builder) value(symbol string) (byte, error) {
	if value, ok := b.legend[symbol]; ok {
		return byte(value), nil
	}
	if symbol == "" {
		return 0, errors.New("the cell is empty")
	}
	number, isWhole := wholeNumber(symbol)
	inTable := b.format == Table || b.format == JSON
	switch {
	case !isWhole && inTable:
		return 0, fmt.Errorf("%s is not a whole number, and %w (a table has no title or header)", quote(symbol), ErrNotInLegend)
	case !isWhole, !inTable && number > 1 && b.options.Wall == nil:
		return 0, fmt.Errorf("%s %w", quote(symbol), ErrNotInLegend)
	}
	return b.numberValue(number)
}

func (b *builder) numberValue(number int) (byte, error) {
	if len(b.options.Legend) > 0 {
		if value, ok := b.legend[strconv.Itoa(number)]; ok {
			return byte(value), nil
		}
	}
	wall := b.options.Wall
	switch {
	case wall != nil && number == *wall:
		return 0, nil
	case number < 0 || number > 255:
		return 0, fmt.Errorf("%d is outside 0 to 255, and %w", number, ErrNotInLegend)
	case wall != nil:
		return byte(max(number, 1)), nil
	case number <= 1:
		b.sawBit = true
	default:
		b.sawWeight = true
	}
	return byte(number), nil
}

// wholeNumber reads 3 however a spreadsheet or NumPy spells it: 3.0, 3,0 or 3e+00.
func wholeNumber(text string) (int, bool) {
	if n, err := strconv.Atoi(text); err == nil {
		return n, true
	}
	f, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return int(f), err == nil && f == math.Trunc(f) && math.Abs(f) <= math.MaxInt32
}

// addLine adds a row that is one line of the file. A gap between rows is refused,
// as it could be a lost row or the start of another map.
func (b *builder) addLine(line int, symbols iter.Seq[string]) error {
	if b.height > 0 && line > b.lastLine+1 {
		return atLine(b.lastLine+1, errors.New("a blank line is inside the map"))
	}
	return b.addRow(line, symbols)
}

func (b *builder) addRow(line int, symbols iter.Seq[string]) error {
	for symbol := range symbols {
		if err := b.add(symbol); err != nil {
			return atLine(line, err)
		}
	}
	return b.endRow(line)
}

func (b *builder) endRow(line int) error {
	width := len(b.values) - b.rowStart
	if b.width == 0 {
		b.width = width
	}
	if width != b.width {
		return atLine(line, fmt.Errorf("the row has %d cells, but the map is %d wide", width, b.width))
	}
	b.height++
	b.rowStart, b.lastLine = len(b.values), line
	if err := CheckSize(int64(b.width), int64(b.height)); err != nil {
		return atLine(line, err)
	}
	return nil
}

func (b *builder) finish() (*Map, error) {
	if err := CheckSize(int64(b.width), int64(b.height)); err != nil {
		return nil, err
	}
	if b.sawBit && !b.sawWeight {
		return nil, fmt.Errorf("the numbers are all 0 or 1, and %w", ErrWhichWall)
	}
	for letter, cells := range b.marks {
		if _, listed := b.options.Legend[letter]; listed && len(cells) > 1 {
			delete(b.marks, letter) // it is ground, such as G for grass
		} else if len(cells) > maxMarks {
			return nil, fmt.Errorf("%q marks over %d cells, and %w", letter, maxMarks, ErrNotInLegend)
		}
	}
	return &Map{
		Grid:   client.Cells(b.width, b.height, b.values),
		Format: b.format,
		Starts: b.marks["S"],
		Goals:  append(b.marks["G"], b.marks["E"]...),
	}, nil
}
