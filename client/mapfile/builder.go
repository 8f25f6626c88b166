package mapfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/raster"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
)

// commonSymbols holds in every format that has no symbols of its own. It is the
// API's legend, and the marks.
var commonSymbols = asciiSymbols(pathfind.Legend{'S': 1, 'G': 1, 'E': 1})

// asciiSymbols spells a legend out, with the characters that it knows by default.
// The keys are strings, because a table's entry may be a word.
func asciiSymbols(legend pathfind.Legend) map[string]int32 {
	symbols := map[string]int32{}
	for char := range rune(utf8.RuneSelf) {
		if value, known := legend.Value(char); known {
			symbols[string(char)] = int32(value)
		}
	}
	return symbols
}

// A builder collects the cells of a text format, and is the one place that
// decides what a symbol or a number means.
type builder struct {
	format  Format
	options Options
	legend  map[string]int32
	// settled remembers the value of single bytes that need no more thought.
	settled       [256]meaning
	values        []byte
	width, height int
	rowStart      int // where the unfinished row begins in values
	marks         map[string][]*pb.Cell
	bare          tally
	// weights has every cell too, from the first that no byte stands for.
	weights []float64
	// A 0 that no option speaks of is in doubt beside no-data or real weights.
	hasLooseZero, hasNoData bool
	reserved                int64 // bytes, from the guard
}

// A meaning is what a symbol stands for.
type meaning struct {
	value   byte
	isBare  bool // it is a number that no option speaks of
	isKnown bool
	isReal  bool // it is weight, and no value
	weight  float64
}

func newBuilder(format Format, symbols map[string]int32, options Options) *builder {
	legend := map[string]int32{}
	if !options.areHeights {
		legend = maps.Clone(symbols)
	}
	maps.Copy(legend, options.Legend)
	return &builder{format: format, options: options, legend: legend, marks: map[string][]*pb.Cell{}}
}

// add appends a cell to the current row.
func (b *builder) add(symbol string) error {
	if len(b.values)-b.rowStart == MaxSide {
		return fmt.Errorf("the row is past the limit of %d cells", MaxSide)
	}
	if len(symbol) == 1 && b.settled[symbol[0]].isKnown {
		b.put(b.settled[symbol[0]])
		return nil
	}
	col := len(b.values) - b.rowStart
	m, err := b.meaningOf(symbol)
	if err != nil {
		return fmt.Errorf("column %d: %w", col+1, err)
	}
	b.put(m)
	if b.format != MovingAI && (symbol == "S" || symbol == "G" || symbol == "E") {
		if len(b.marks[symbol]) <= MaxListCells {
			b.marks[symbol] = append(b.marks[symbol], client.Cell(b.height, col))
		}
	} else if len(symbol) == 1 && symbol[0] < utf8.RuneSelf {
		m.isKnown = true
		b.settled[symbol[0]] = m
	}
	return nil
}

func (b *builder) put(m meaning) {
	if m.isReal && b.weights == nil {
		b.weights = make([]float64, len(b.values))
		for i, value := range b.values {
			b.weights[i] = weightOf(value)
		}
	}
	if m.isReal {
		b.weights = append(b.weights, m.weight)
	} else if b.weights != nil {
		b.weights = append(b.weights, weightOf(m.value))
	}
	b.values = append(b.values, m.value)
	if m.isBare {
		b.bare[m.value]++
	}
}

func (b *builder) meaningOf(symbol string) (meaning, error) {
	if len(symbol) == 1 || len(b.options.Legend) > 0 { // a format's own symbols are single bytes
		if value, ok := b.legend[symbol]; ok {
			return meaning{value: byte(value)}, nil
		}
	}
	if symbol == "" {
		return meaning{}, ErrEmptyCell
	}
	if b.format != Table && b.format != JSON {
		digit, isDigit := wholeNumber(symbol)
		if !isDigit || digit > 1 && b.options.Wall == nil {
			return meaning{}, fmt.Errorf("%s %w", quote(symbol), ErrNotInLegend)
		}
		return b.meaningOfNumber(float64(digit))
	}
	number, ok := parseNumber(symbol)
	if symbol == "NA" || symbol == "null" && b.format == JSON { // no-data, as R and JSON write it
		number, ok = math.NaN(), true
	}
	switch {
	case !ok:
		return meaning{}, fmt.Errorf("%s is not a number, and %w", quote(symbol), ErrNotInLegend)
	case b.options.areHeights:
		return meaning{isReal: true, weight: number}, nil
	}
	return b.meaningOfNumber(number)
}

func (b *builder) meaningOfNumber(number float64) (meaning, error) {
	if len(b.options.Legend) > 0 {
		if value, ok := b.legend[strconv.FormatFloat(cmp.Or(number, 0), 'f', -1, 64)]; ok {
			return meaning{value: byte(value)}, nil
		}
	}
	wall := b.options.Wall
	switch {
	case wall != nil && number == float64(*wall), number == 0 && b.options.Zero == ZeroIsWall:
		return meaning{value: 0}, nil
	case math.IsNaN(number) || math.IsInf(number, 1):
		b.hasNoData = true
		return meaning{value: 0}, nil
	case number == 0 && b.options.Zero == "":
		b.hasLooseZero = true
	case !isValue(number):
		return meaning{isReal: true, weight: math.Abs(number)}, checkWeight(number) // Abs is for -0
	}
	if wall != nil {
		return meaning{value: byte(max(number, 1))}, nil
	}
	return meaning{value: byte(number), isBare: true}, nil
}

// addSettled is add for the bytes that text starts with, as long as each is a settled
// symbol. Nearly all the cells of a large map come this way.
func (b *builder) addSettled(text string) (added int) {
	if b.weights != nil {
		return 0
	}
	text = text[:min(len(text), MaxSide-(len(b.values)-b.rowStart))]
	values := b.values
	for ; added < len(text); added++ {
		m := &b.settled[text[added]]
		if !m.isKnown {
			break
		}
		if values = append(values, m.value); m.isBare {
			b.bare[m.value]++
		}
	}
	b.values = values
	return added
}

func (b *builder) addFields(fields []string) error {
	for _, symbol := range fields {
		if err := b.add(symbol); err != nil {
			return err
		}
	}
	return b.endRow()
}

// addCharacters adds a row with a cell for each of [builder.characters].
func (b *builder) addCharacters(line string) error {
	for line = line[b.addSettled(line):]; line != ""; line = line[b.addSettled(line):] {
		var symbol string
		if symbol, line = b.cutCharacter(line); symbol == "" {
			continue
		}
		if err := b.add(symbol); err != nil {
			return err
		}
	}
	return b.endRow()
}

func (b *builder) endRow() error {
	width := len(b.values) - b.rowStart
	if b.width == 0 {
		b.width = width
	}
	if width != b.width {
		return fmt.Errorf("the row has %d cells, but the map is %d wide", width, b.width)
	}
	b.height++
	b.rowStart = len(b.values)
	b.values, b.weights = withRoom(b.values, width), withRoom(b.weights, width)
	return cmp.Or(raster.Admit(b.options.Guard, int64(b.width), int64(b.height), 0), b.reserve())
}

// reserve covers the lists as they now are, and the copies that they grew from.
func (b *builder) reserve() error {
	held := b.reserved
	b.reserved = 2 * int64(cap(b.values)+8*cap(b.weights))
	return raster.Reserve(b.options.Guard, b.reserved-held)
}

// withRoom doubles a list that has no room for another row. Append's smaller steps would copy
// it four times over, and are left for a list so large that memory matters more.
func withRoom[T any](list []T, width int) []T {
	const mostToDouble = 8 << 20
	if cap(list)-len(list) >= width || len(list) > mostToDouble {
		return list
	}
	return slices.Grow(list, len(list))
}

func (b *builder) doubt() error {
	switch {
	case b.weights == nil && !b.hasNoData && b.options.Zero == "":
		return b.bare.doubtAboutWall()
	case b.hasLooseZero:
		return ErrWhichZero
	}
	return nil
}

func (b *builder) finish() (*Map, error) {
	if err := CheckSize(int64(b.width), int64(b.height)); err != nil {
		return nil, err
	}
	if err := b.doubt(); err != nil {
		return nil, err
	}
	for letter, cells := range b.marks {
		if _, listed := b.options.Legend[letter]; listed && len(cells) > 1 {
			delete(b.marks, letter) // it is ground, such as G for grass
		} else if len(cells) > MaxListCells {
			return nil, fmt.Errorf("%q marks over %d cells, and %w", letter, MaxListCells, ErrNotInLegend)
		}
	}
	grid := client.Cells(b.width, b.height, b.values)
	if b.weights != nil {
		grid = client.Weights(b.width, b.height, b.weights)
	}
	return &Map{
		Grid:   grid,
		Format: b.format,
		Starts: b.marks["S"],
		Goals:  append(b.marks["G"], b.marks["E"]...),
	}, nil
}
