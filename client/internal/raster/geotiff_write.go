package raster

import (
	"encoding/binary"
	"io"
	"maps"
	"slices"
	"strconv"

	"example.com/gridpath/client/internal/geo"
)

// A tagOut is a tag's type, and its values as they are written.
type tagOut struct {
	kind uint16
	data []byte
}

func newTag[T uint16 | uint32 | float64](kind uint16, values ...T) tagOut {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // which fails only for other types
	return tagOut{kind, data}
}

func shorts(values ...uint16) tagOut   { return newTag(typeShort, values...) }
func longs(values ...uint32) tagOut    { return newTag(typeLong, values...) }
func doubles(values ...float64) tagOut { return newTag(typeDouble, values...) }
func textTag(text string) tagOut       { return tagOut{typeText, []byte(text + "\x00")} }

// NewTIFFWriter starts a GeoTIFF of float64, in which infinity is no-data. It is not
// compressed, so every offset is known at the start and w need not seek. The largest
// grid takes 2 GiB, and so needs no BigTIFF. The header needs its Transform.
func NewTIFFWriter(w io.Writer, h Header) (Writer, error) {
	const blackIsZero, floating = 1, 3
	offsets, sizes := make([]uint32, h.Height), slices.Repeat([]uint32{uint32(8 * h.Width)}, h.Height)
	tags := map[uint16]tagOut{
		tagWidth: longs(uint32(h.Width)), tagHeight: longs(uint32(h.Height)),
		tagBands: shorts(1), tagBits: shorts(64), tagSampleFormat: shorts(floating),
		tagCompression: shorts(uncompressed), tagPhotometric: shorts(blackIsZero),
		tagRowsPerStrip: longs(1), tagStripOffsets: longs(offsets...), tagStripSizes: longs(sizes...),
		tagGDALNoData: textTag(strconv.Itoa(noDataOut)),
	}
	if t := h.Transform; t.IsNorthUp() {
		tags[tagPixelScale], tags[tagTiePoints] = doubles(t[1], -t[5], 0), doubles(0, 0, 0, t[0], t[3], 0)
	} else {
		tags[tagTransformation] = doubles(t[1], t[2], 0, t[0], t[4], t[5], 0, t[3], 0, 0, 0, 0, 0, 0, 0, 1)
	}
	addGeoKeys(tags, h.Projection.Keys())
	start := len(tiffHeader(tags))
	for row := range offsets {
		offsets[row] = uint32(start) + uint32(row)*sizes[row]
	}
	tags[tagStripOffsets] = longs(offsets...)
	_, err := w.Write(tiffHeader(tags))
	return newWriter(w, func(data []byte, value float64) []byte { return appendDouble(data, orNoData(value)) }), err
}

func addGeoKeys(tags map[uint16]tagOut, keys geo.Keys) {
	if len(keys) == 0 {
		return
	}
	table := []uint16{1, 1, 0, uint16(len(keys))}
	var numbers []float64
	var text string
	for _, id := range slices.Sorted(maps.Keys(keys)) {
		switch key := keys[id]; {
		case len(key.Doubles) > 0:
			table = append(table, id, tagGeoDoubles, uint16(len(key.Doubles)), uint16(len(numbers)))
			numbers = append(numbers, key.Doubles...)
			tags[tagGeoDoubles] = doubles(numbers...)
		case key.Text != "" || key.Short == 0:
			table = append(table, id, tagGeoText, uint16(len(key.Text)+1), uint16(len(text)))
			text += key.Text + "|"
			tags[tagGeoText] = textTag(text)
		default:
			table = append(table, id, 0, 1, key.Short)
		}
	}
	tags[tagGeoKeys] = shorts(table...)
}

// tiffHeader returns all of a file that comes before its pixels.
func tiffHeader(tags map[uint16]tagOut) []byte {
	const entrySize, inlineSize = 12, 4
	order := binary.LittleEndian
	header := order.AppendUint16([]byte("II*\x00\x08\x00\x00\x00"), uint16(len(tags)))
	end := len(header) + entrySize*len(tags)
	rest := make([]byte, 4) // the offset of no next directory, and then the long values
	for _, id := range slices.Sorted(maps.Keys(tags)) {
		tag := tags[id]
		header = order.AppendUint16(order.AppendUint16(header, id), tag.kind)
		header = order.AppendUint32(header, uint32(len(tag.data)/tagTypes[tag.kind].bytesFor(1)))
		if len(tag.data) <= inlineSize {
			header = append(append(header, tag.data...), make([]byte, inlineSize-len(tag.data))...)
			continue
		}
		header = order.AppendUint32(header, uint32(end+len(rest)))
		rest = append(append(rest, tag.data...), make([]byte, len(tag.data)%2)...)
	}
	return append(header, rest...)
}
