package mapfile

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A textReader reads a character for each cell, below any titles.
type textReader struct {
	*builder
	spaceIsCell bool
	titles      []Line
	// Spaces at the ends of a line may be floor too, or strays.
	trimmed, untrimmed spacing
}

func readText(r io.Reader, options Options) (*Map, error) {
	for symbol := range options.Legend {
		if utf8.RuneCountInString(symbol) != 1 {
			return nil, fmt.Errorf("the legend has %s, but a cell of a text grid is one character", quote(symbol))
		}
	}
	t := &textReader{builder: newBuilder(Text, commonSymbols, options)}
	_, t.spaceIsCell = options.Legend[" "]
	err := t.takeAll(r)
	if line := cmp.Or(t.trimmed.lineWithFloor(), t.untrimmed.lineWithFloor()); line > 0 {
		err = atLine(line, fmt.Errorf(`the space " " seems to be a cell, but %w`, ErrNotInLegend))
	}
	if err != nil {
		return nil, err
	}
	return t.finish()
}

func (t *textReader) takeAll(r io.Reader) error {
	for line, err := range Lines(r) {
		if err == nil {
			err = t.take(line)
		}
		if err != nil {
			return err
		}
	}
	if t.height == 0 && len(t.titles) > 0 {
		return t.addLine(t.titles[0])
	}
	return nil
}

func (t *textReader) take(line Line) error {
	if line.Text == "" || !t.spaceIsCell && strings.TrimSpace(line.Text) == "" {
		return nil
	}
	if t.height == 0 {
		if t.readsAsWords(line.Text) && len(t.titles) < maxHeadingLines {
			t.titles = append(t.titles, line)
			return nil
		}
		for _, title := range t.titles {
			if t.length(title.Text) == t.length(line.Text) {
				return t.addLine(title) // it could be a row, so its symbols need values
			}
		}
	}
	return t.addLine(line)
}

func (t *textReader) addLine(line Line) error {
	if !t.spaceIsCell {
		t.trimmed.see(line.Number, strings.TrimSpace(line.Text))
		t.untrimmed.see(line.Number, line.Text)
	}
	if err := t.addCharacters(line.Text); err != nil {
		return atLine(line.Number, err)
	}
	return nil
}

// readsAsWords reports whether a line is mostly not cells, and has several letters that are not.
func (t *textReader) readsAsWords(line string) bool {
	strangers, letters := 0, map[string]bool{}
	for symbol := range t.characters(line) {
		if _, isCell := t.legend[symbol]; isCell {
			continue
		}
		strangers++
		if strings.ContainsFunc(symbol, unicode.IsLetter) {
			letters[symbol] = true
		}
	}
	return len(letters) >= 3 && 2*strangers > t.length(line)
}

func (t *textReader) length(line string) (cells int) {
	for range t.characters(line) {
		cells++
	}
	return cells
}

// characters yields the cells of a line: all but the spaces that are not in the legend.
func (b *builder) characters(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := line; rest != ""; {
			var symbol string
			if symbol, rest = b.cutCharacter(rest); symbol != "" && !yield(symbol) {
				return
			}
		}
	}
}

// cutCharacter takes the first character from a line. The symbol is "" if that is no cell.
func (b *builder) cutCharacter(line string) (symbol, rest string) {
	r, size := utf8.DecodeRuneInString(line)
	if unicode.IsSpace(r) {
		if _, isCell := b.legend[line[:size]]; !isCell {
			return "", line[size:]
		}
	}
	return line[:size], line[size:]
}

// spacing spots a maze whose floor is spaces, which dropping them would garble:
// its lines are equally long, and have spaces in differing columns.
type spacing struct {
	firstShape     string
	firstSpaced    int
	differ, ragged bool
}

func (s *spacing) see(number int, line string) {
	if s.ragged {
		return
	}
	shape := strings.Repeat("x", utf8.RuneCountInString(line))
	if strings.Contains(line, " ") {
		shape = strings.Map(func(r rune) rune {
			if r == ' ' {
				return r
			}
			return 'x'
		}, line)
	}
	s.firstShape = cmp.Or(s.firstShape, shape)
	s.ragged, s.differ = len(shape) != len(s.firstShape), s.differ || shape != s.firstShape
	if s.firstSpaced == 0 && strings.Contains(strings.TrimSpace(shape), " ") {
		s.firstSpaced = number
	}
}

// lineWithFloor returns the first line with a space inside, or 0 if this is no such maze.
func (s *spacing) lineWithFloor() int {
	if s.ragged || !s.differ {
		return 0
	}
	return s.firstSpaced
}
