package mapfile

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ListRow is a line of numbers, in the order that [ReadList] was asked for.
type ListRow struct {
	Line    int
	Numbers []float64
}

var (
	// The space keeps a spreadsheet's #N/A from passing for a comment.
	commentLine = regexp.MustCompile(`(?m)^[ \t]*#( .*)?$`)
	// Thousands to some people, and a fraction to others.
	groupedNumber = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)
)

// ReadList reads a table that goes with a map, such as cells or queries. Its
// columns are separated as in a [Table]. They are in the order given, unless a
// header names them among any others. Blank lines and "# comments" are skipped.
func ReadList(r io.Reader, columns ...string) ([]ListRow, error) {
	text, err := ReadText(r)
	if err != nil {
		return nil, inFile("", err)
	}
	var rows []ListRow
	header, isFirst := columns, true
	for row, err := range records(commentLine.ReplaceAllString(text, "")) {
		if err != nil {
			return nil, err
		}
		if isFirst && !slices.ContainsFunc(row.fields, isNumber) {
			header, err = readHeader(row.fields, columns)
		} else {
			var numbers []float64
			numbers, err = pickNumbers(row.fields, header, columns)
			rows = append(rows, ListRow{row.line, numbers})
		}
		if err != nil {
			return nil, atLine(row.line, err)
		}
		isFirst = false
	}
	return rows, nil
}

func pickNumbers(fields, header, columns []string) (numbers []float64, err error) {
	numbers = make([]float64, len(columns))
	for i, name := range columns {
		index := slices.Index(header, name)
		if index >= len(fields) || len(fields) > len(header) {
			return nil, fmt.Errorf("the line has %d columns, not %d: %s", len(fields), len(header), quote(strings.Join(header, ",")))
		}
		if numbers[i], err = parseNumber(fields[index]); err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

// readHeader insists on the expected names, as others could mean another order.
func readHeader(fields, columns []string) ([]string, error) {
	var header []string
	for _, field := range fields {
		header = append(header, strings.ReplaceAll(strings.ToLower(field), " ", "_"))
	}
	for _, name := range columns {
		if !slices.Contains(header, name) {
			return nil, fmt.Errorf("the header has no column %q: name them %s, or leave it out", name, strings.Join(columns, ","))
		}
	}
	return header, nil
}

func parseNumber(field string) (float64, error) {
	if groupedNumber.MatchString(field) {
		return 0, fmt.Errorf("%s could be thousands or a fraction: write it with no comma", quote(field))
	}
	number, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
	if err != nil || !isFinite(number) {
		return 0, fmt.Errorf("%s is not a number", quote(field))
	}
	return number, nil
}

func isNumber(field string) bool {
	_, err := parseNumber(field)
	return err == nil || groupedNumber.MatchString(field)
}
