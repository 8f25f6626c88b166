package mapfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Files are read as streams, so one that is past a limit is refused on reaching it.
const (
	// maxFileBytes is room for the largest grid as a table of three-digit numbers.
	maxFileBytes = 5 * MaxCells
	// maxLineBytes is room for the widest row, however its numbers are spelled.
	maxLineBytes = 64 * MaxSide
	maxLines     = 10_000_000
	// maxTextBytes bounds a file that has to be held whole.
	maxTextBytes = 16 << 20
)

var errBinary = errors.New("the file is binary, or UTF-16 with no byte order mark: save it as UTF-8 text")

func errOver(what string, limit int64) error {
	return fmt.Errorf("%s is past the limit of %d MiB", what, limit>>20)
}

// A cappedReader fails where an io.LimitedReader would pass for a complete file.
type cappedReader struct {
	io.Reader
	what        string
	limit, used int64
}

func (c *cappedReader) Read(p []byte) (int, error) {
	if c.used > c.limit {
		return 0, errOver(c.what, c.limit)
	}
	n, err := c.Reader.Read(p[:min(int64(len(p)), c.limit-c.used+1)])
	c.used += int64(n)
	return n, err
}

func decodeText(r io.Reader, limit int64) io.Reader {
	return transform.NewReader(&cappedReader{Reader: r, what: "the file", limit: limit}, unicode.BOMOverride(transform.Nop))
}

// Line is a line of text, without its line end.
type Line struct {
	Number int // from 1
	Text   string
}

// Lines reads text as every reader here does: UTF-8, or UTF-16 with a byte order
// mark, with any line ends. It stops at the first error.
func Lines(r io.Reader) iter.Seq2[Line, error] {
	return linesWithin(r, maxFileBytes)
}

func linesWithin(r io.Reader, limit int64) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		scanner := bufio.NewScanner(decodeText(r, limit))
		scanner.Buffer(nil, maxLineBytes)
		scanner.Split(splitAtLineEnds())
		for number := 1; ; number++ {
			more, err := scanner.Scan(), scanner.Err()
			switch {
			case errors.Is(err, bufio.ErrTooLong):
				err = atLine(number, errOver("the line", maxLineBytes))
			case more && number > maxLines:
				err = fmt.Errorf("the file is past the limit of %d lines", maxLines)
			}
			if err != nil {
				yield(Line{}, err)
				return
			}
			if !more || !yield(Line{number, scanner.Text()}, nil) {
				return
			}
		}
	}
}

// splitAtLineEnds is bufio.ScanLines for old Macs' line ends too, and for those
// that Windows has translated twice.
func splitAtLineEnds() bufio.SplitFunc {
	searched := 0 // a long line arrives in many pieces, and each is searched once
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if at := bytes.IndexAny(data[searched:], "\n\r\x00"); at >= 0 {
			end = searched + at
		}
		rest := data[end:]
		switch {
		case len(rest) > 0 && rest[0] == 0:
			return 0, nil, errBinary
		case len(data) == 0, !atEOF && (len(rest) == 0 || string(rest) == "\r" || string(rest) == "\r\r"):
			searched = end
			return 0, nil, nil
		}
		searched = 0
		for _, lineEnd := range []string{"\r\r\n", "\r\n"} {
			if bytes.HasPrefix(rest, []byte(lineEnd)) {
				return end + len(lineEnd), data[:end], nil
			}
		}
		return min(end+1, len(data)), data[:end], nil
	}
}

// ReadText returns all of [Lines], each ended by "\n", up to 16 MiB.
func ReadText(r io.Reader) (string, error) {
	return readTextWithin(r, maxTextBytes)
}

func readTextWithin(r io.Reader, limit int64) (string, error) {
	var text strings.Builder
	for line, err := range linesWithin(r, limit) {
		if err != nil {
			return "", err
		}
		text.WriteString(line.Text)
		text.WriteByte('\n')
	}
	return text.String(), nil
}

// eachFilledLine passes use each line that is not blank, and blames the line for
// an error that names no other.
func eachFilledLine(r io.Reader, use func(Line) error) error {
	for line, err := range Lines(r) {
		if err != nil {
			return err
		}
		if strings.TrimSpace(line.Text) == "" {
			continue
		}
		if err := use(line); err != nil {
			return atLine(line.Number, err)
		}
	}
	return nil
}

// quote makes a piece of a file safe and short enough for a message.
func quote(text string) string {
	return fmt.Sprintf("%.40q", text)
}
