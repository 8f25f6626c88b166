package mapfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// noBreakSpaces come with JSON that is copied from a web page.
var noBreakSpaces = runes.Map(func(r rune) rune {
	if r == '\u00a0' {
		return ' '
	}
	return r
})

// A jsonReader decodes one row at a time, and knows the line that it has reached.
type jsonReader struct {
	*json.Decoder
	input     cappedReader
	linesRead int
}

// Read fills p if it can, as the decoder scans a run of spaces again after each read.
func (j *jsonReader) Read(p []byte) (int, error) {
	n, err := io.ReadFull(&j.input, p)
	j.linesRead += bytes.Count(p[:n], []byte{'\n'})
	if n > 0 {
		return n, nil // the next read meets any error again
	}
	return 0, err
}

// readJSON reads an array of rows, each an array of entries or a string of cells.
func readJSON(r io.Reader, options Options) (*Map, error) {
	text := transform.NewReader(decodeText(r, maxFileBytes), noBreakSpaces)
	j := &jsonReader{input: cappedReader{Reader: text, what: "the row", limit: maxLineBytes}}
	j.Decoder = json.NewDecoder(j)
	if first, err := j.Token(); err != nil {
		return nil, j.blame(err)
	} else if first != json.Delim('[') {
		return nil, errors.New("the JSON is not an array of rows")
	}
	b := newBuilder(JSON, commonSymbols, options)
	for j.More() {
		var row json.RawMessage
		if err := j.Decode(&row); err != nil {
			return nil, j.blame(err)
		}
		if at, err := b.addJSONRow(string(row)); err != nil {
			line, _ := j.position()
			return nil, atLine(line-bytes.Count(row[at:], []byte{'\n'}), err)
		}
		j.input.used = 0
	}
	if _, err := j.Token(); err != nil {
		return nil, j.blame(err)
	}
	if _, err := j.Token(); !errors.Is(err, io.EOF) {
		line, _ := j.position()
		return nil, atLine(line, errors.New("there is more after the array of rows"))
	}
	return b.finish()
}

// position returns the line that the decoder is on, and what it has read ahead.
func (j *jsonReader) position() (line int, ahead []byte) {
	ahead, _ = io.ReadAll(j.Buffered())
	return 1 + j.linesRead - bytes.Count(ahead, []byte{'\n'}), ahead
}

// blame gives the decoder's error a line.
func (j *jsonReader) blame(err error) error {
	line, ahead := j.position()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return atLine(line+bytes.Count(bytes.TrimRight(ahead, " \t\r\n"), []byte{'\n'}), errors.New("unexpected end of JSON input"))
	}
	// A decoder's offset leaves out its tokens, so the fault is found again in the row alone.
	if again, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(ahead, new(json.RawMessage))); ok && again.Error() == err.Error() {
		line += bytes.Count(ahead[:max(0, again.Offset-1)], []byte{'\n'})
	}
	return atLine(line, err)
}

// addJSONRow takes a row that is valid JSON. With an error, it returns where in the row that is.
func (b *builder) addJSONRow(row string) (int, error) {
	var cells string
	if row[0] == '"' && json.Unmarshal([]byte(row), &cells) == nil {
		return 0, b.addCharacters(cells)
	}
	if row[0] != '[' {
		return 0, fmt.Errorf("%s is not a row: write rows as in [[1,0],[1,1]]", quote(row))
	}
	// Splitting is many times faster than decoding each number.
	at := 1
	for entry := range strings.SplitSeq(row[1:len(row)-1], ",") {
		symbol := strings.TrimSpace(entry)
		if unquoted, err := strconv.Unquote(symbol); err == nil {
			symbol = unquoted
		}
		if err := b.add(symbol); err != nil {
			return at + len(strings.TrimRight(entry, " \t\r\n")), err
		}
		at += len(entry) + 1
	}
	return 0, b.endRow()
}
