package mapfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// readJSON reads an array of rows, each an array of entries or a string of cells.
func readJSON(text string, options Options) (*Map, error) {
	text = strings.ReplaceAll(text, "\u00a0", " ") // as copied from a web page
	var rows []json.RawMessage
	if err := json.Unmarshal([]byte(text), &rows); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, atLine(1+strings.Count(text[:max(0, syntax.Offset-1)], "\n"), err)
		}
		return nil, errors.New("the JSON is not an array of rows")
	}
	b := newBuilder(JSON, commonSymbols, options)
	line, rest := 1, text
	if before, after, ok := strings.Cut(text, "["); ok {
		line, rest = 1+strings.Count(before, "\n"), after
	}
	for _, raw := range rows {
		row := string(raw)
		before, after, _ := strings.Cut(rest, row)
		line += strings.Count(before, "\n")
		if err := b.addJSONRow(line, row); err != nil {
			return nil, err
		}
		line, rest = line+strings.Count(row, "\n"), after
	}
	return b.finish()
}

// addJSONRow takes a row that is valid JSON, and the line that it starts on.
func (b *builder) addJSONRow(line int, row string) error {
	var cells string
	if row[0] == '"' && json.Unmarshal([]byte(row), &cells) == nil {
		return b.addRow(line, b.characters(cells))
	}
	if row[0] != '[' {
		return atLine(line, fmt.Errorf("%s is not a row: write rows as in [[1,0],[1,1]]", quote(row)))
	}
	// Splitting is many times faster than decoding each number, and keeps its line.
	entryLine := line
	for entry := range strings.SplitSeq(row[1:len(row)-1], ",") {
		entryLine += strings.Count(entry, "\n")
		symbol := strings.TrimSpace(entry)
		if unquoted, err := strconv.Unquote(symbol); err == nil {
			symbol = unquoted
		}
		if err := b.add(symbol); err != nil {
			linesAfter := strings.Count(entry[len(strings.TrimRight(entry, " \t\n")):], "\n")
			return atLine(entryLine-linesAfter, err)
		}
	}
	return b.endRow(line)
}
