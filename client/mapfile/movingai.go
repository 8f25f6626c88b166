package mapfile

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// movingAISymbols is the ground as a land unit sees it: swamp is open, and trees
// and water are not.
var movingAISymbols = map[string]int32{".": 1, "G": 1, "S": 1, "@": 0, "O": 0, "T": 0, "W": 0}

func readMovingAI(r io.Reader, options Options) (*Map, error) {
	b := newBuilder(MovingAI, movingAISymbols, options)
	var header movingAIHeader
	lastLine := 0
	err := eachFilledLine(r, func(line Line) error {
		text := strings.TrimSpace(line.Text)
		lastLine = line.Number
		switch {
		case !header.ended:
			return header.read(text)
		case b.height == header.height:
			return fmt.Errorf("the map has more rows than its height of %d", header.height)
		}
		b.width = header.width
		return b.addCharacters(text)
	})
	if err != nil {
		return nil, err
	}
	if b.height < header.height {
		return nil, atLine(lastLine, fmt.Errorf("the map ends after %d of its %d rows", b.height, header.height))
	}
	return b.finish()
}

type movingAIHeader struct {
	width, height int
	ended         bool
}

func (h *movingAIHeader) read(line string) error {
	words := strings.Fields(strings.ToLower(line))
	var err error
	switch {
	case len(words) == 1 && words[0] == "map":
		if h.width == 0 || h.height == 0 {
			return errors.New("the header needs a width and a height above 0")
		}
		h.ended = true
		return CheckSize(int64(h.width), int64(h.height))
	case len(words) == 2 && words[0] == "type":
	case len(words) == 2 && words[0] == "width":
		h.width, err = parseCount("width", words[1])
	case len(words) == 2 && words[0] == "height":
		h.height, err = parseCount("height", words[1])
	default:
		err = fmt.Errorf("%s is not a header line: type, height, width or map", quote(line))
	}
	return err
}

func parseCount(name, text string) (int, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("the %s is %s, which is not a whole number from 0", name, quote(text))
	}
	return int(n), nil
}
