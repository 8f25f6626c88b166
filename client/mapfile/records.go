package mapfile

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxHeadingLines is how many titles and headers may stand above a table's first row.
const maxHeadingLines = 50

// maxFieldLines is how far a quoted note may run, before its quote is taken for a stray.
const maxFieldLines = 50

var (
	quotedText = regexp.MustCompile(`"[^"]*"`)
	openQuote  = regexp.MustCompile(`(^|[,;\t]) *"([^"]|"")*$`)
	// What a spreadsheet or a data frame writes in place of a number.
	missingValue = regexp.MustCompile(`^(#N/A|#[A-Z/0]+[!?]|(?i:n/?a|null|none)$)`)
	summaryLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?total[es]?|totaal|sum|summe|suma|somme|gesamt|итого|合计|合計|mean|average):?$`)
)

// A record is a line of a table.
type record struct {
	Line
	separator rune
	fields    []string // trimmed
	filled    int      // how many fields come before the empty ones at the end
}

func (r record) entries() []string { return r.fields[:r.filled] }

func (r record) startsLikeComment() bool {
	text := strings.TrimSpace(r.Text)
	return strings.HasPrefix(text, "#") && !missingValue.MatchString(text)
}

// summaryLabel returns the field that marks a row or a column of totals, or "".
func (r record) summaryLabel() string {
	at := slices.IndexFunc(r.fields, func(field string) bool { return field >= "A" && summaryLabel.MatchString(field) })
	if at < 0 {
		return ""
	}
	return r.fields[at]
}

// count returns how many of the fields are words, and how many are values.
func (r record) count(isValue func(string) bool) (words, values int) {
	for _, field := range r.fields {
		switch {
		case field == "":
		case isValue(field) || missingValue.MatchString(field):
			values++
		default:
			words++
		}
	}
	return words, values
}

// isWordy reports whether the line could be a title or a header.
func (r record) isWordy(isValue func(string) bool) bool {
	words, values := r.count(isValue)
	return words > 0 && words >= values
}

// fits reports whether the line has a field for each column of a row below it.
func (r record) fits(row record) bool {
	return r.separator == row.separator && row.filled <= r.filled && r.filled <= len(row.fields)
}

// A splitter cuts lines into fields. Until its separator is set, as it is by the
// table's first row, each line goes by its own: a title need not match the table.
type splitter struct{ separator rune }

// eachRecord passes use each line of a table that is not blank, joined to any
// others that a quoted field runs on to.
func (s *splitter) eachRecord(r io.Reader, use func(record) error) error {
	var unclosed Line
	errUnclosed := errors.New("a quote is not closed")
	err := eachFilledLine(r, func(line Line) error {
		if unclosed.Number > 0 {
			if line.Number-unclosed.Number > maxFieldLines || len(unclosed.Text) > maxLineBytes {
				return atLine(unclosed.Number, errUnclosed)
			}
			line, unclosed = Line{unclosed.Number, unclosed.Text + " " + line.Text}, Line{}
		}
		switch text := strings.TrimSpace(line.Text); {
		case strings.HasPrefix(text, "```"), s.separator == 0 && strings.HasPrefix(text, "sep="):
			return nil // Markdown's fence, or Excel's hint
		case strings.Count(text, `"`)%2 == 1 && text[0] != '#' && openQuote.MatchString(text):
			unclosed = line
			return nil
		}
		if err := use(s.split(line)); err != nil {
			return atLine(line.Number, err)
		}
		return nil
	})
	if err == nil && unclosed.Number > 0 {
		return atLine(unclosed.Number, errUnclosed)
	}
	return err
}

func (s *splitter) split(line Line) record {
	r := record{Line: line, separator: s.separator}
	if r.separator == 0 {
		r.separator = separatorOf(line.Text)
	}
	r.fields = splitFields(line.Text, r.separator)
	for i, field := range r.fields {
		if field == "" || !isPlain(field[0]) || !isPlain(field[len(field)-1]) {
			r.fields[i] = strings.TrimFunc(field, func(c rune) bool { return c == '"' || unicode.IsSpace(c) })
		}
		if r.fields[i] != "" {
			r.filled = i + 1
		}
	}
	return r
}

// isPlain is true only of bytes that are no part of a space or a quote.
func isPlain(c byte) bool { return '"' < c && c <= '~' }

func separatorOf(line string) rune {
	line = quotedText.ReplaceAllString(strings.TrimSpace(line), `""`)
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

func splitFields(line string, separator rune) []string {
	if separator == ' ' {
		line = strings.Join(strings.Fields(line), " ")
	}
	if !strings.Contains(line, `"`) {
		return splitShort(line, byte(separator)) // a csv.Reader costs a buffer
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = separator, true, separator != '\t'
	fields, _ := reader.Read() // with lazy quotes, any line is a record
	return fields
}

// splitShort is strings.Split for fields too short to repay a search for each.
func splitShort(line string, separator byte) []string {
	fields, start := make([]string, 0, strings.Count(line, string(separator))+1), 0
	for i := range len(line) {
		if line[i] == separator {
			fields, start = append(fields, line[start:i]), i+1
		}
	}
	return append(fields, line[start:])
}
