package mapfile

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

func readText(text string, options Options) (*Map, error) {
	for symbol := range options.Legend {
		if utf8.RuneCountInString(symbol) != 1 {
			return nil, fmt.Errorf("the legend has %s, but a cell of a text grid is one character", quote(symbol))
		}
	}
	b := newBuilder(Text, commonSymbols, options)
	lines := filledLines(text)
	if _, spaceIsCell := options.Legend[" "]; spaceIsCell {
		lines = untrimmedLines(text)
	} else if line := lineWithSpacesAsCells(text); line > 0 {
		return nil, atLine(line, fmt.Errorf(`the space " " seems to be a cell, but %w`, ErrNotInLegend))
	}
	for number, line := range lines {
		if err := b.addLine(number, b.characters(line)); err != nil {
			return nil, err
		}
	}
	return b.finish()
}

// characters yields the cells of a line: all but the spaces that are not in the legend.
func (b *builder) characters(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := line; rest != ""; {
			r, size := utf8.DecodeRuneInString(rest)
			symbol := rest[:size]
			rest = rest[size:]
			if unicode.IsSpace(r) {
				if _, isCell := b.legend[symbol]; !isCell {
					continue
				}
			}
			if !yield(symbol) {
				return
			}
		}
	}
}

// untrimmedLines is filledLines for a grid in which spaces are cells.
func untrimmedLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.SplitSeq(text, "\n") {
			number++
			if line != "" && !yield(number, line) {
				return
			}
		}
	}
}

// lineWithSpacesAsCells spots a maze whose floor is spaces, which dropping them
// would garble. Those at the ends of its lines may be floor too, or strays.
func lineWithSpacesAsCells(text string) int {
	if !strings.Contains(text, " ") {
		return 0
	}
	return cmp.Or(firstSpacedLine(filledLines(text)), firstSpacedLine(untrimmedLines(text)))
}

// firstSpacedLine returns the first line with a space inside, if the lines are
// equally long and have spaces in differing columns. Otherwise it returns 0.
func firstSpacedLine(lines iter.Seq2[int, string]) int {
	var firstShape string
	firstSpaced, shapesDiffer := 0, false
	for number, line := range lines {
		shape := strings.Map(func(r rune) rune {
			if r == ' ' {
				return r
			}
			return 'x'
		}, line)
		if firstShape == "" {
			firstShape = shape
		}
		if len(shape) != len(firstShape) {
			return 0
		}
		if firstSpaced == 0 && strings.Contains(strings.TrimSpace(shape), " ") {
			firstSpaced = number
		}
		shapesDiffer = shapesDiffer || shape != firstShape
	}
	if !shapesDiffer {
		return 0
	}
	return firstSpaced
}
