package mapfile

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Format is a kind of map file.
type Format string

// The formats, by the names that the CLI uses.
const (
	Text     Format = "text"     // a character for each cell
	Table    Format = "table"    // numbers between commas, semicolons, tabs or spaces
	JSON     Format = "json"     // an array of rows
	MovingAI Format = "movingai" // a .map file of the Moving AI benchmarks
	Image    Format = "image"    // PNG, PBM, PGM, PPM, BMP, GIF or JPEG, where dark is a wall
	ROS      Format = "ros"      // a map server's YAML, which names an image
)

// headBytes is how much of a file its format is told from.
const headBytes = 64 << 10

var (
	imageName    = regexp.MustCompile(`(?i)\.(png|p[bgpn]m|bmp|gif|jpe?g)$`)
	imageMagic   = regexp.MustCompile(`^(.PNG\r\n|P[1-6]\s+(#|\d+\s+[#\d])|BM[^\x00]{0,4}\x00|GIF8[79]a)`)
	jsonHead     = regexp.MustCompile("^((```|//).*\n\\s*)*\\[") // a fence or a comment is then named as bad JSON
	movingAIHead = regexp.MustCompile(`(?i)^(type[\t\pZ]+\w+|(height|width)[\t\pZ]+\d+)[\s\pZ]`)
	rosKey       = regexp.MustCompile(`(?m)^[\s{]*"?(image|resolution)"?\s*:`)
	word         = regexp.MustCompile(`\pL{3}`)
	// Two entries, one of them a number, or else Excel's line that names the separator.
	tableRow = regexp.MustCompile(`^sep=|[,;]"?\s*-?\d|\d"?\s*[,;]|\d"?[ \t]+"?-?\d`)
)

func detectFormat(head []byte, path string) (Format, error) {
	const jpegMagic = "\xff\xd8\xff"
	if imageName.MatchString(path) || imageMagic.Match(head) || bytes.HasPrefix(head, []byte(jpegMagic)) {
		return Image, nil
	}
	text, err := ReadText(bytes.NewReader(head))
	return textFormat(strings.TrimSpace(text), strings.ToLower(filepath.Ext(path))), err
}

func textFormat(head, ending string) Format {
	firstLine, rest, _ := strings.Cut(head, "\n")
	isTitleOfText := word.MatchString(firstLine) && rest != "" && !tableRow.MatchString(rest) && !strings.HasPrefix(head, "sep=")
	switch {
	case jsonHead.MatchString(head):
		return JSON
	case movingAIHead.MatchString(head):
		return MovingAI
	case ending == ".yaml" || ending == ".yml" || rosKey.MatchString(head):
		return ROS
	case strings.HasPrefix(head, "{") && strings.Contains(head, `":`):
		return JSON // to be refused as an object
	case tableRow.MatchString(firstLine) && !isTitleOfText, hasNumbersUnderHeading(head):
		return Table
	case (ending == ".csv" || ending == ".tsv") && strings.Trim(firstLine, ".#@") != "":
		return Table // of one column, or of symbols
	}
	return Text
}

// hasNumbersUnderHeading looks for a table's row below titles, comments and labels.
func hasNumbersUnderHeading(head string) bool {
	for text := range strings.Lines(head) {
		row := new(splitter).split(Line{Text: text})
		if row.filled > 1 && tableRow.MatchString(text) && !slices.ContainsFunc(row.entries()[1:], func(field string) bool {
			_, isSymbol := commonSymbols[field]
			return !isSymbol && !isNumber(field)
		}) {
			return true
		}
		if row.filled > 0 && !row.startsLikeComment() && !strings.ContainsFunc(text, unicode.IsLetter) {
			return false
		}
	}
	return false
}
