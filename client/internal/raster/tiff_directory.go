package raster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

const (
	tagSubfileType    = 254
	tagWidth          = 256
	tagHeight         = 257
	tagBits           = 258
	tagCompression    = 259
	tagPhotometric    = 262
	tagStripOffsets   = 273
	tagBands          = 277
	tagRowsPerStrip   = 278
	tagStripSizes     = 279
	tagPredictor      = 317
	tagTileWidth      = 322
	tagTileHeight     = 323
	tagTileOffsets    = 324
	tagTileSizes      = 325
	tagSampleFormat   = 339
	tagPixelScale     = 33550
	tagTiePoints      = 33922
	tagTransformation = 34264
	tagGeoKeys        = 34735
	tagGeoDoubles     = 34736
	tagGeoText        = 34737
	tagGDALMetadata   = 42112
	tagGDALNoData     = 42113

	typeText, typeShort, typeLong, typeDouble = 2, 3, 4, 12

	classicTIFF, bigTIFF = 42, 43

	// maxTagValues is room for the offsets of the largest grid in the smallest tiles, 16 × 16.
	maxTagValues = 1 << 21
)

// tagTypes has the types that the tags above come in.
var tagTypes = map[uint16]sample{
	1: {kind: 'u', bits: 8}, typeText: {kind: 'u', bits: 8}, typeShort: {kind: 'u', bits: 16}, typeLong: {kind: 'u', bits: 32}, 16: {kind: 'u', bits: 64},
	8: {kind: 'i', bits: 16}, 9: {kind: 'i', bits: 32}, 11: {kind: 'f', bits: 32}, typeDouble: {kind: 'f', bits: 64},
}

// A tiffFile is a TIFF or a BigTIFF. It keeps its first error, after which tags read as absent.
type tiffFile struct {
	*io.SectionReader
	offset sample // the type of offsets and counts
	err    error
}

// A directory describes one image of a file.
type directory struct {
	*tiffFile
	entries map[uint16][]byte
	next    uint64
}

// openTIFF returns the first directory.
func openTIFF(r *io.SectionReader) (*directory, error) {
	f := &tiffFile{SectionReader: r, offset: sample{kind: 'u', bits: 32, order: binary.LittleEndian}}
	start := f.bytesAt(0, 16)
	if f.err != nil {
		return nil, f.err
	}
	if string(start[:2]) == "MM" {
		f.offset.order = binary.BigEndian
	}
	switch version := f.offset.order.Uint16(start[2:]); {
	case string(start[:2]) != "MM" && string(start[:2]) != "II", version != classicTIFF && version != bigTIFF:
		return nil, errors.New("the file is not a TIFF")
	case version == bigTIFF:
		f.offset.bits = 64
	}
	return f.directoryAt(f.offset.word(start, 1)), f.err
}

func (f *tiffFile) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *tiffFile) holds(at, length uint64) bool {
	return at <= uint64(f.Size()) && length <= uint64(f.Size())-at
}

// bytesAt allocates only for what the file holds.
func (f *tiffFile) bytesAt(at, length uint64) []byte {
	if !f.holds(at, length) {
		f.fail(errCutShort)
	}
	if f.err != nil {
		return nil
	}
	data := make([]byte, length)
	f.fail(readFull(io.NewSectionReader(f, int64(at), int64(length)), data))
	return data
}

func (f *tiffFile) directoryAt(at uint64) *directory {
	d := &directory{tiffFile: f, entries: map[uint16][]byte{}}
	counter, wordSize := f.offset, uint64(f.offset.bytesFor(1))
	if counter.bits == 32 {
		counter.bits = 16
	}
	countSize, entrySize := uint64(counter.bytesFor(1)), 4+2*wordSize
	data := f.bytesAt(at, countSize)
	if f.err != nil {
		return d
	}
	data = f.bytesAt(at+countSize, min(counter.word(data, 0), math.MaxUint16)*entrySize+wordSize)
	if f.err != nil {
		return d
	}
	for ; uint64(len(data)) > wordSize; data = data[entrySize:] {
		d.entries[f.offset.order.Uint16(data)] = data[2:entrySize]
	}
	d.next = f.offset.word(data, 0)
	return d
}

// contents returns a tag's bytes and their type.
func (d *directory) contents(tag uint16) ([]byte, sample) {
	entry, present := d.entries[tag]
	if !present || d.err != nil {
		return nil, tagTypes[typeText]
	}
	s, isKnown := tagTypes[d.offset.order.Uint16(entry)]
	count, inline := d.offset.word(entry[2:], 0), entry[2+d.offset.bytesFor(1):]
	if !isKnown || count > maxTagValues {
		d.fail(fmt.Errorf("TIFF tag %d has the wrong type, or too many values", tag))
		return nil, tagTypes[typeText]
	}
	s.order = d.offset.order
	if length := s.bytesFor(int(count)); length > len(inline) {
		return d.bytesAt(d.offset.word(inline, 0), uint64(length)), s
	}
	return inline[:s.bytesFor(int(count))], s
}

// numbers returns a tag's values. A float64 holds any offset that a file can.
func (d *directory) numbers(tag uint16) []float64 {
	data, s := d.contents(tag)
	values := make([]float64, len(data)/s.bytesFor(1))
	s.decode(values, data, false)
	return values
}

// whole returns a tag's first value, kept within an int32.
func (d *directory) whole(tag uint16, otherwise int) int {
	values := d.numbers(tag)
	switch {
	case len(values) == 0:
		return otherwise
	case values[0] >= 0:
		return int(min(values[0], math.MaxInt32))
	}
	return 0
}

func (d *directory) text(tag uint16) string {
	data, _ := d.contents(tag)
	return strings.TrimRight(string(data), "\x00")
}
