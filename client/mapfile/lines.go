package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("the file is over %d MiB, which is more than any map needs", maxFileBytes>>20)
	}
	return data, err
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

func decodeText(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if bytes.Contains(data, []byte{0}) {
		return "", errors.New("the file is binary, or UTF-16 with no byte order mark: save it as UTF-8 text")
	}
	return lineEnds.Replace(string(data)), err
}

// ReadText reads text as every reader here does: UTF-8, or UTF-16 with a byte
// order mark. It drops the mark, and ends every line in "\n".
func ReadText(r io.Reader) (string, error) {
	data, err := readAll(r)
	if err != nil {
		return "", err
	}
	return decodeText(data)
}

// filledLines yields each line that is not blank, trimmed, with its number.
func filledLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if line = strings.TrimSpace(line); line != "" && !yield(number, line) {
				return
			}
		}
	}
}

// quote makes a piece of a file safe and short enough for a message.
func quote(text string) string {
	return fmt.Sprintf("%.40q", text)
}
