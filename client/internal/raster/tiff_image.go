package raster

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"golang.org/x/image/tiff/lzw"

	"example.com/gridpath/client/internal/unpack"
)

const (
	uncompressed, withLZW, withDeflate, withOldDeflate, withPackBits, withZstd = 1, 5, 8, 32946, 32773, 50000

	noPredictor, differencePredictor, floatPredictor = 1, 2, 3

	// roomyTile is a side that a tile may have however small its image is.
	roomyTile = 4096
)

var otherCompressions = map[int]string{2: "CCITT", 3: "CCITT", 4: "CCITT", 6: "JPEG", 7: "JPEG", 34712: "JPEG 2000", 34887: "LERC", 34925: "LZMA", 50001: "WebP", 50002: "JPEG XL"}

// A tiffImage is one band, cut into blocks: tiles, or strips as wide as itself.
type tiffImage struct {
	file                    *tiffFile
	sample                  sample
	width, height           int
	blockWidth, blockHeight int
	offsets, sizes          []float64
	compression, predictor  int

	buffer   bufio.Reader
	unpacker unpack.Unpacker
}

// image checks every size, and reads no pixels.
func (d *directory) image(guard Guard) (*tiffImage, error) {
	m := &tiffImage{
		file:   d.tiffFile,
		sample: sample{kind: map[int]byte{1: 'u', 2: 'i', 3: 'f'}[d.whole(tagSampleFormat, 1)], bits: d.whole(tagBits, 1), order: d.offset.order},
		width:  d.whole(tagWidth, 0), height: d.whole(tagHeight, 0),
		compression: d.whole(tagCompression, uncompressed), predictor: d.whole(tagPredictor, noPredictor),
	}
	if m.compression == uncompressed || m.compression == withPackBits {
		m.predictor = noPredictor // as in libtiff, where it is a part of the other codecs
	}
	offsets, sizes := uint16(tagStripOffsets), uint16(tagStripSizes)
	m.blockWidth, m.blockHeight = m.width, min(d.whole(tagRowsPerStrip, m.height), m.height)
	if _, isTiled := d.entries[tagTileWidth]; isTiled {
		offsets, sizes = tagTileOffsets, tagTileSizes
		m.blockWidth, m.blockHeight = d.whole(tagTileWidth, 0), d.whole(tagTileHeight, 0)
	}
	m.offsets, m.sizes = d.numbers(offsets), d.numbers(sizes)
	switch bands := d.whole(tagBands, 1); {
	case d.err != nil:
		return nil, d.err
	case bands != 1:
		return nil, fmt.Errorf("the TIFF has %d bands, and a map has one: pick it with gdal_translate -b, or save a picture as a PNG", bands)
	case !m.sample.isKnown():
		return nil, fmt.Errorf("the TIFF's samples are complex or of an odd size (%d bits): convert them with gdal_translate -ot Float32", m.sample.bits)
	case m.predictor < noPredictor || m.predictor > floatPredictor || m.predictor != noPredictor && m.sample.bits < 8:
		return nil, fmt.Errorf("predictor %d is not one for samples of %d bits", m.predictor, m.sample.bits)
	}
	if err := Admit(guard, int64(m.width), int64(m.height), BytesPerCell); err != nil {
		return nil, err
	}
	m.unpacker.Reserve = guard.Reserve
	return m, m.checkBlocks()
}

func (m *tiffImage) blocksAcross() int { return (m.width + m.blockWidth - 1) / m.blockWidth }

func (m *tiffImage) checkBlocks() error {
	if m.blockWidth < 1 || m.blockHeight < 1 || m.blockWidth > max(2*m.width, roomyTile) || m.blockHeight > max(2*m.height, roomyTile) {
		return fmt.Errorf("blocks of %d × %d do not suit an image of %d × %d", m.blockWidth, m.blockHeight, m.width, m.height)
	}
	blocks := m.blocksAcross() * ((m.height + m.blockHeight - 1) / m.blockHeight)
	if len(m.offsets) < blocks || len(m.sizes) < blocks {
		return fmt.Errorf("the TIFF lists %d of its %d strips or tiles", min(len(m.offsets), len(m.sizes)), blocks)
	}
	m.offsets = m.offsets[:blocks]
	for i, offset := range m.offsets {
		if !(offset >= 0 && m.sizes[i] >= 0 && offset+m.sizes[i] <= float64(m.file.Size())) {
			return errCutShort
		}
	}
	return nil
}

// eachRun passes use each row of each block, with the index of its first cell. A
// block that a sparse file leaves out is all of absent.
func (m *tiffImage) eachRun(absent float64, use func(at int, values []float64)) error {
	values, data := make([]float64, m.blockWidth), make([]byte, m.sample.bytesFor(m.blockWidth))
	spare := make([]byte, len(data))
	for i := range m.offsets {
		top, left := i/m.blocksAcross()*m.blockHeight, i%m.blocksAcross()*m.blockWidth
		rows, run := min(m.blockHeight, m.height-top), values[:min(m.blockWidth, m.width-left)]
		if m.sizes[i] == 0 {
			for col := range run {
				run[col] = absent
			}
			for row := range rows {
				use((top+row)*m.width+left, run)
			}
			continue
		}
		block, err := m.open(i, len(data)*m.blockHeight)
		if err != nil {
			return err
		}
		for row := 0; row < rows && err == nil; row++ {
			if err = readFull(block, data); err == nil {
				m.decodeRow(run, data, spare)
				use((top+row)*m.width+left, run)
			}
		}
		if hasChecksum := m.compression == withDeflate || m.compression == withOldDeflate; hasChecksum && err == nil {
			err = unpack.Finish(block, int64(len(data)*m.blockHeight))
		}
		if err != nil {
			return fmt.Errorf("the block at row %d, column %d is damaged: %w", top, left, err)
		}
	}
	return nil
}

func (m *tiffImage) open(block, unpackedSize int) (io.Reader, error) {
	// No compression doubles a block. Without the bound, every block could be the whole file.
	size := min(m.sizes[block], 2*float64(unpackedSize)+1024)
	m.buffer.Reset(io.NewSectionReader(m.file, int64(m.offsets[block]), int64(size)))
	switch m.compression {
	case uncompressed:
		return &m.buffer, nil
	case withLZW:
		return lzw.NewReader(&m.buffer, lzw.MSB, 8), nil
	case withDeflate, withOldDeflate:
		return m.unpacker.Zlib(&m.buffer)
	case withZstd:
		return m.unpacker.Zstd(&m.buffer)
	case withPackBits:
		return &packBitsReader{source: &m.buffer}, nil
	}
	name, isNamed := otherCompressions[m.compression]
	if !isNamed {
		name = fmt.Sprint("method ", m.compression)
	}
	return nil, errors.New("the TIFF is compressed with " + name + ": convert it with gdal_translate -co COMPRESS=DEFLATE")
}

func (m *tiffImage) decodeRow(values []float64, data, spare []byte) {
	if m.predictor != floatPredictor {
		m.sample.decode(values, data, m.predictor == differencePredictor)
		return
	}
	// The row has every sample's highest byte, then every sample's next, each as a difference.
	size, sum := m.sample.bytesFor(1), byte(0)
	for plane := range size {
		for col, difference := range data[plane*m.blockWidth:][:m.blockWidth] {
			sum += difference
			spare[col*size+plane] = sum
		}
	}
	sample{m.sample.kind, m.sample.bits, binary.BigEndian}.decode(values, spare, false)
}

// A packBitsReader expands TIFF's run-length code.
type packBitsReader struct {
	source  *bufio.Reader
	run     [128]byte
	pending []byte
}

func (r *packBitsReader) Read(p []byte) (int, error) {
	for len(r.pending) == 0 {
		code, err := r.source.ReadByte()
		switch {
		case err != nil || code == 128:
		case code < 128:
			r.pending = r.run[:code+1]
			_, err = io.ReadFull(r.source, r.pending)
		default:
			r.pending = r.run[:257-int(code)]
			r.run[0], err = r.source.ReadByte()
			for i := range r.pending {
				r.run[i] = r.run[0]
			}
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}
