package mapfile

import (
	"encoding/csv"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func readTable(text string, options Options) (*Map, error) {
	b := newBuilder(Table, commonSymbols, options)
	for row, err := range records(text) {
		if err != nil {
			return nil, err
		}
		if b.height == 0 && options.Wall == nil && countsColumns(row.fields) {
			return nil, atLine(row.line, fmt.Errorf("this looks like a header of column numbers, and if it is not, %w", ErrWhichWall))
		}
		if err := b.addLine(row.line, slices.Values(row.fields)); err != nil {
			return nil, err
		}
	}
	return b.finish()
}

// countsColumns recognises the header 0,1,2,… that pandas writes by default.
func countsColumns(fields []string) bool {
	for col, field := range fields {
		if field != strconv.Itoa(col) {
			return false
		}
	}
	return len(fields) > 2
}

// A record is a line of a table that is not blank.
type record struct {
	line   int
	fields []string
}

// records yields the lines of a table. The first line decides the separator: a
// semicolon, a tab, a comma, or else runs of spaces.
func records(text string) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		var separator rune
		for number, line := range untrimmedLines(text) {
			trimmed := strings.TrimSpace(line)
			if trimmed == "" || separator == 0 && strings.HasPrefix(trimmed, "sep=") {
				continue
			}
			if separator == 0 {
				separator = separatorOf(trimmed)
			}
			fields, err := splitRecord(line, separator)
			if err != nil {
				yield(record{}, atLine(number, err))
				return
			}
			if len(fields) > 0 && !yield(record{number, fields}, nil) {
				return
			}
		}
	}
}

func separatorOf(line string) rune {
	switch {
	case strings.Contains(line, ";"):
		return ';'
	case strings.Contains(line, "\t") && !strings.Contains(line, ",\t"):
		return '\t'
	case strings.Contains(line, ","):
		return ','
	}
	return ' '
}

// splitRecord returns a line's trimmed fields, less the empty ones at its end.
func splitRecord(line string, separator rune) ([]string, error) {
	if separator == ' ' {
		line = strings.Join(strings.Fields(line), " ")
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.LazyQuotes = separator, true
	fields, err := reader.Read()
	for i := range fields {
		fields[i] = strings.TrimFunc(fields[i], func(r rune) bool { return r == '"' || unicode.IsSpace(r) })
	}
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields, err
}
