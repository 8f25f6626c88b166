package raster

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/gridpath/client/internal/geo"
)

const (
	subfileMask = 4
	// maxDirectories is room for an image, its overviews and all their masks.
	maxDirectories = 64
	// tagsPerImage is how many lists of numbers are held at once. Each may be the whole file.
	tagsPerImage = 6
	// maxKeyValues is several times what the longest projection needs, in numbers or in characters.
	maxKeyValues = 8 << 10
)

var gdalScaling = regexp.MustCompile(`role="(scale|offset)"[^>]*>([-+.\deE]+)<`)

// ReadTIFF reads the first image of a TIFF, which must have one band.
func ReadTIFF(r *io.SectionReader, guard Guard) (*Raster, error) {
	if err := Reserve(guard, tagsPerImage*8*min(r.Size(), maxTagValues)); err != nil {
		return nil, err
	}
	d, err := openTIFF(r)
	if err != nil {
		return nil, err
	}
	image, err := d.image(guard)
	if err != nil {
		return nil, err
	}
	keys := d.geoKeys()
	raster := &Raster{Header: Header{image.width, image.height, d.transform(keys), keys.Projection()}, Notes: d.scalingNotes()}
	noData, hasNoData := d.noData()
	if d.err != nil {
		return nil, d.err
	}
	raster.Values = make([]float64, image.width*image.height)
	if err := image.eachRun(noData, func(at int, values []float64) { copy(raster.Values[at:], values) }); err != nil {
		return nil, err
	}
	if hasNoData {
		raster.MarkNoData(noData)
	}
	return raster, d.applyMask(raster, guard)
}

func (d *directory) noData() (number float64, present bool) {
	text := strings.TrimSpace(d.text(tagGDALNoData))
	if text == "" {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Replace(text, "-nan", "nan", 1), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		d.fail(fmt.Errorf("no-data is %.40q, which is not a number", text))
	}
	return max(-math.MaxFloat64, min(number, math.MaxFloat64)), true // rounding may have printed the least past its range
}

func (d *directory) scalingNotes() []string {
	var parts []string
	for _, match := range gdalScaling.FindAllStringSubmatch(d.text(tagGDALMetadata), 2) {
		if number, _ := strconv.ParseFloat(match[2], 64); number != map[string]float64{"scale": 1, "offset": 0}[match[1]] {
			parts = append(parts, fmt.Sprintf("%s of %g", match[1], number))
		}
	}
	if parts == nil {
		return nil
	}
	return []string{"its numbers are read as stored, without its " + strings.Join(parts, " and ") + "; gdal_translate -unscale -ot Float32 applies those"}
}

// applyMask makes no-data of what a further image, marked as the mask, leaves out.
func (d *directory) applyMask(raster *Raster, guard Guard) error {
	for range maxDirectories {
		if d.next == 0 || d.err != nil {
			break
		}
		if d = d.directoryAt(d.next); d.whole(tagSubfileType, 0) != subfileMask {
			continue
		}
		mask, err := d.image(guard)
		if err != nil {
			return fmt.Errorf("its mask: %w", err)
		}
		if mask.width != raster.Width || mask.height != raster.Height {
			return errors.New("its mask is of another size")
		}
		raster.HasNoData = true
		return mask.eachRun(0, func(at int, values []float64) {
			for i, value := range values {
				if value == 0 {
					raster.Values[at+i] = math.NaN()
				}
			}
		})
	}
	return d.err
}

func (d *directory) transform(keys geo.Keys) *geo.Transform {
	var t geo.Transform
	switch scale, tie, matrix := d.numbers(tagPixelScale), d.numbers(tagTiePoints), d.numbers(tagTransformation); {
	case len(scale) >= 2 && len(tie) >= 6:
		height := math.Abs(scale[1]) // GDAL takes a negative one for a slip
		t = geo.Transform{tie[3] - tie[0]*scale[0], scale[0], 0, tie[4] + tie[1]*height, 0, -height}
	case len(matrix) == 16:
		t = geo.Transform{matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]}
	}
	if keys.PlacesCentres() {
		t[0], t[3] = t.At(-0.5, -0.5)
	}
	if !t.IsValid() {
		return nil
	}
	return &t
}

func (d *directory) geoKeys() geo.Keys {
	table, doubles, text := d.numbers(tagGeoKeys), d.numbers(tagGeoDoubles), d.text(tagGeoText)
	keys, room := geo.Keys{}, float64(maxKeyValues)
	const entrySize = 4 // and the first is a header
	for i := entrySize; i+entrySize <= len(table); i += entrySize {
		entry := table[i:]
		id, tag, count, at := uint16(entry[0]), entry[1], entry[2], entry[3]
		switch room -= max(count, 1); {
		case !(room >= 0 && count >= 0 && at >= 0):
			d.fail(errors.New("the GeoKeys are damaged or too long"))
			return nil
		case id == 0: // padding
		case tag == 0:
			keys[id] = geo.Key{Short: uint16(at)}
		case tag == tagGeoText && at <= float64(len(text)):
			keys[id] = geo.Key{Text: strings.TrimSuffix(strings.ToValidUTF8(text[int(at):min(int(at+count), len(text))], "?"), "|")}
		case tag == tagGeoDoubles && at+count <= float64(len(doubles)):
			if values := doubles[int(at):int(at+count)]; !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
				keys[id] = geo.Key{Doubles: values}
			}
		}
	}
	return keys
}
