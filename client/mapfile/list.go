package mapfile

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// ListRow is a line of numbers, in the order that [ReadList] was asked for.
type ListRow struct {
	Line    int
	Numbers []float64
}

var (
	commentLine = regexp.MustCompile(`(?m)^[ \t]*#.*$`)
	// Thousands to some people, and a fraction to others.
	groupedNumber = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)
)

// ReadList reads a table that goes with a map, such as cells or queries. Its
// columns are separated as in a [Table], and are in the order given unless a
// header names them in another. Blank lines and # comments are skipped.
func ReadList(r io.Reader, columns ...string) ([]ListRow, error) {
	text, err := readAllText(r)
	if err != nil {
		return nil, inFile("", err)
	}
	var rows []ListRow
	var header []string
	for row, err := range records(commentLine.ReplaceAllString(text, "")) {
		if err != nil {
			return nil, err
		}
		if len(row.fields) != len(columns) {
			return nil, atLine(row.line, fmt.Errorf("the line has %d columns, not %d: %s", len(row.fields), len(columns), strings.Join(columns, ",")))
		}
		if header == nil {
			header = columns
			if strings.IndexFunc(row.fields[0], unicode.IsLetter) == 0 {
				if header, err = readHeader(row.fields, columns); err != nil {
					return nil, atLine(row.line, err)
				}
				continue
			}
		}
		numbers := make([]float64, len(columns))
		for i, name := range columns {
			if numbers[i], err = parseNumber(row.fields[slices.Index(header, name)]); err != nil {
				return nil, atLine(row.line, err)
			}
		}
		rows = append(rows, ListRow{row.line, numbers})
	}
	return rows, nil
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
