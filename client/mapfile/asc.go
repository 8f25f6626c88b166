package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/gridpath/client/internal/geo"
	"example.com/gridpath/client/internal/raster"
)

const (
	// maxASCBytes is room for the largest grid with every digit that GDAL prints.
	maxASCBytes = 32 * MaxCells
	// maxPRJBytes is the API's limit on a projection.
	maxPRJBytes = 16 << 10
	// usualNoData holds where a header names none.
	usualNoData = -9999
)

var ascKey = regexp.MustCompile(`^(ncols|nrows|[xy]llcorner|[xy]llcenter|cellsize|d[xy]|nodata_value)$`)

// An ascReader reads an ESRI ASCII grid. Its rows may be broken into lines anywhere.
type ascReader struct {
	header map[string]float64
	raster *raster.Raster // once the header has ended
	marks  decimalMarks
	guard  Guard
}

func readASC(r io.Reader, guard Guard) (*raster.Raster, error) {
	a := &ascReader{header: map[string]float64{}, guard: guard}
	for line, err := range linesWithin(r, maxASCBytes) {
		if err != nil {
			return nil, err
		}
		if err := a.take(line); err != nil {
			return nil, atLine(line.Number, err)
		}
	}
	if a.raster == nil {
		return nil, errors.New("the grid has no cells below its header")
	}
	if have, want := len(a.raster.Values), cap(a.raster.Values); have < want {
		return nil, fmt.Errorf("the grid ends after %d of its %d cells", have, want)
	}
	noData, isNamed := a.header["nodata_value"]
	if !isNamed {
		noData = usualNoData
	}
	a.raster.MarkNoData(noData)
	return a.raster, a.marks.doubt()
}

func (a *ascReader) take(line Line) error {
	if a.raster == nil {
		words := strings.Fields(line.Text)
		if isTitle := len(a.header) == 0 && line.Number <= maxHeadingLines; len(words) == 0 || isTitle && !ascKey.MatchString(strings.ToLower(words[0])) {
			return nil
		}
		if _, isCell := ascNumber(words[0]); !isCell {
			return a.readHeader(words)
		}
		if err := a.endHeader(); err != nil {
			return err
		}
	}
	for word := range strings.FieldsSeq(line.Text) {
		number, ok := ascNumber(word)
		switch {
		case !ok:
			return fmt.Errorf("%s is not a number", quote(word))
		case len(a.raster.Values) == cap(a.raster.Values):
			return fmt.Errorf("the grid has more than its %d × %d cells", a.raster.Width, a.raster.Height)
		case strings.Contains(word, ","): // as ArcGIS writes in much of Europe
			a.marks.see(record{Line: line}, word)
		}
		a.raster.Values = append(a.raster.Values, number)
	}
	return nil
}

func ascNumber(word string) (float64, bool) {
	if word == "-nan" { // as C prints some
		return math.NaN(), true
	}
	return parseNumber(word)
}

func (a *ascReader) readHeader(words []string) error {
	key := strings.ToLower(words[0])
	if !ascKey.MatchString(key) || len(words) != 2 {
		return fmt.Errorf("%s is not a header line, such as \"ncols 10\"", quote(strings.Join(words, " ")))
	}
	if _, isRepeated := a.header[key]; isRepeated {
		return fmt.Errorf("the header has %s twice", key)
	}
	number, ok := ascNumber(words[1])
	if !ok || key != "nodata_value" && !isFinite(number) {
		return fmt.Errorf("%s is %s, which is not a number", key, quote(words[1]))
	}
	if key == "ncols" || key == "nrows" {
		if _, isWhole := wholeNumber(words[1]); !isWhole || groupedNumber.MatchString(words[1]) {
			return fmt.Errorf("%s is %s, which is not a plain whole number", key, quote(words[1]))
		}
	}
	a.marks.see(record{}, words[1])
	a.header[key] = number
	return nil
}

func (a *ascReader) endHeader() error {
	for _, names := range [][]string{{"ncols"}, {"nrows"}, {"xllcorner", "xllcenter"}, {"yllcorner", "yllcenter"}, {"cellsize", "dx"}, {"cellsize", "dy"}} {
		_, hasFirst := a.header[names[0]]
		_, hasLast := a.header[names[len(names)-1]]
		if !hasFirst && !hasLast {
			return errors.New("the header has no " + names[0])
		}
	}
	cols, rows := int(a.header["ncols"]), int(a.header["nrows"])
	if err := raster.Admit(a.guard, int64(cols), int64(rows), raster.BytesPerCell); err != nil {
		return err
	}
	width, height := cmp.Or(a.header["dx"], a.header["cellsize"]), cmp.Or(a.header["dy"], a.header["cellsize"])
	corner := func(axis string, side float64) float64 {
		if centre, ok := a.header[axis+"llcenter"]; ok {
			return centre - side/2
		}
		return a.header[axis+"llcorner"]
	}
	t := geo.Transform{corner("x", width), width, 0, corner("y", height) + float64(rows)*height, 0, -height}
	if !t.IsValid() || !t.IsNorthUp() {
		return errors.New("the header needs a cellsize above 0, and a corner within reach")
	}
	a.raster = &raster.Raster{Header: raster.Header{Width: cols, Height: rows, Transform: &t}, Values: make([]float64, 0, cols*rows)}
	return nil
}

// readPRJ returns the projection in the file beside a grid's, and that file's path, if there is one.
func (in *input) readPRJ() (geo.Projection, string, error) {
	for _, ending := range []string{".prj", ".PRJ"} {
		path := strings.TrimSuffix(in.path, filepath.Ext(in.path)) + ending
		if in.path == "" || !in.folder.has(path) {
			continue
		}
		file, err := in.openNamed(filepath.Base(path))
		if err != nil {
			return "", "", fmt.Errorf("its projection: %w", err)
		}
		defer file.Close()
		text, err := readTextWithin(file, 1<<20)
		text = strings.TrimSpace(strings.ToValidUTF8(text, "?"))
		switch {
		case err != nil:
		case len(text) > maxPRJBytes:
			err = fmt.Errorf("the file is past the limit of %d KiB", maxPRJBytes>>10)
		case text != "" && !geo.Projection(text).IsPRJ():
			err = errors.New("the file is not WKT") // and so is not stored, or sent to a server
		}
		if err != nil {
			return "", "", fmt.Errorf("its projection %s: %w", quote(filepath.Base(path)), err)
		}
		return geo.Projection(text), path, nil
	}
	return "", "", nil
}
