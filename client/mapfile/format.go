package mapfile

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/gridpath/client/internal/raster"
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
	Tiled    Format = "tiled"    // a Tiled map, as TMX or JSON
	ASC      Format = "asc"      // an ESRI ASCII grid
	GeoTIFF  Format = "geotiff"  // a TIFF of one band
	NPY      Format = "npy"      // a NumPy array
)

// headBytes is how much of a file its format is told from.
const headBytes = 64 << 10

var (
	imageName  = regexp.MustCompile(`(?i)\.(png|p[bgpn]m|bmp|gif|jpe?g)$`)
	imageMagic = regexp.MustCompile(`^(.PNG\r\n|P[1-6]\s+(#|\d+\s+[#\d])|BM[^\x00]{0,4}\x00|GIF8[79]a)`)
	tiffMagic  = regexp.MustCompile(`^(II[*+]\x00|MM\x00[*+])`)
	ascHead    = regexp.MustCompile(`(?im)^[\t\pZ]*((ncols|nrows|[xy]ll(corner|center)|cellsize|nodata_value)[\t\pZ]+\S+[\s\pZ]+){2}`)
	tmxHead    = regexp.MustCompile(`^(<[?!][^>]*>\s*)*<map\s+\w+\s*=`)
	// Tiled sorts its keys, so a large map's head has only the first few.
	tmjHead      = regexp.MustCompile(`^\{(?s:.*)"(layers"\s*:\s*\[|orientation"\s*:)`)
	jsonHead     = regexp.MustCompile("^((```|//).*\n\\s*)*\\[") // a fence or a comment is then named as bad JSON
	movingAIHead = regexp.MustCompile(`(?i)^(type[\t\pZ]+\w+|(height|width)[\t\pZ]+\d+)[\s\pZ]`)
	rosKey       = regexp.MustCompile(`(?m)^[\s{]*"?(image|resolution)"?\s*:`)
	word         = regexp.MustCompile(`\pL{3}`)
	// Two entries, one of them a number, or else Excel's line that names the separator.
	tableRow = regexp.MustCompile(`^sep=|[,;]"?\s*-?\d|\d"?\s*[,;]|\d"?[ \t]+"?-?\d`)
)

func detectFormat(head []byte, path string) (Format, error) {
	const jpegMagic = "\xff\xd8\xff"
	switch {
	case tiffMagic.Match(head):
		return GeoTIFF, nil
	case bytes.HasPrefix(head, []byte(raster.NPYMagic)):
		return NPY, nil
	case imageName.MatchString(path) || imageMagic.Match(head) || bytes.HasPrefix(head, []byte(jpegMagic)):
		return Image, nil
	case strings.EqualFold(filepath.Ext(path), ".xyz"): // which would pass for a table three cells wide
		return "", errForeign
	}
	text, err := ReadText(bytes.NewReader(head))
	return textFormat(strings.TrimSpace(text), strings.ToLower(filepath.Ext(path))), err
}

func textFormat(head, ending string) Format {
	firstLine, rest, _ := strings.Cut(head, "\n")
	isTitleOfText := word.MatchString(firstLine) && rest != "" && !tableRow.MatchString(rest) && !strings.HasPrefix(head, "sep=")
	// Every key of a raster's header or a ROS map has one of these. Searching all of a head for one takes milliseconds.
	mayHaveKeys := strings.ContainsAny(head, "lLnN:")
	switch {
	case mayHaveKeys && ascHead.MatchString(head):
		return ASC
	case tmxHead.MatchString(head), tmjHead.MatchString(head) && !strings.Contains(head, `"LDtk`), ending == ".tmx", ending == ".tmj":
		return Tiled
	case jsonHead.MatchString(head):
		return JSON
	case movingAIHead.MatchString(head):
		return MovingAI
	case ending == ".yaml" || ending == ".yml" || mayHaveKeys && rosKey.MatchString(head):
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
