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

// List is a table of numbers that goes with a map, such as cells or queries.
type List struct {
	// Header has the names on the first line, in lower case, if it had no numbers.
	Header []string
	Rows   []ListRow
}

// ListRow is one line of a [List].
type ListRow struct {
	Line    int
	Numbers []float64
}

// ReadList reads a table with this many columns, separated as in a [Table] map.
// It skips blank lines, and those that start with #.
func ReadList(r io.Reader, columns int) (*List, error) {
	text, err := readAllText(r)
	if err != nil {
		return nil, inFile("", err)
	}
	list := &List{}
	for row, err := range records(commentLine.ReplaceAllString(text, "")) {
		if err != nil {
			return nil, err
		}
		if len(row.fields) != columns {
			return nil, atLine(row.line, fmt.Errorf("the line has %d columns, not %d", len(row.fields), columns))
		}
		if list.Header == nil && list.Rows == nil && !slices.ContainsFunc(row.fields, isNotName) {
			for _, name := range row.fields {
				list.Header = append(list.Header, strings.ToLower(name))
			}
			continue
		}
		numbers := make([]float64, columns)
		for i, field := range row.fields {
			if numbers[i], err = parseNumber(field); err != nil {
				return nil, atLine(row.line, err)
			}
		}
		list.Rows = append(list.Rows, ListRow{row.line, numbers})
	}
	return list, nil
}

var (
	commentLine = regexp.MustCompile(`(?m)^[ \t]*#.*$`)
	// Thousands to some people, and a fraction to others.
	groupedNumber = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)
)

func isNotName(field string) bool {
	return strings.IndexFunc(field, unicode.IsLetter) != 0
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
