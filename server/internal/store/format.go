package store

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

// The stored form is a header, then what a grid's traits call for, then its bytes as a gzip
// stream. It is laid out in docs/storage.md, and every later release must read it.
const (
	magic      = "GRIDPATH"
	headerSize = 24

	plainVersion  = 1
	traitsVersion = 2

	maxSide  = 1 << 16
	maxCells = 1 << 28
)

// header has a checksum of its own, so that a damaged size is noticed before it
// is listed or memory is reserved for it.
type header struct {
	Magic                  [len(magic)]byte
	Version, Width, Height uint32
	Checksum               uint32
}

func headerOf(bands Bands) header {
	width, height := bands.size()
	return header{Magic: [len(magic)]byte([]byte(magic)), Version: traitsOf(bands[0]).version(), Width: uint32(width), Height: uint32(height)}
}

// sealed encodes a struct whose last field is to be the checksum of the others.
func sealed(block any) []byte {
	raw := appendFixed(nil, block)
	raw = raw[:len(raw)-crc32.Size]
	return binary.BigEndian.AppendUint32(raw, crc32.ChecksumIEEE(raw))
}

// readSealed is the inverse of sealed.
func readSealed(r io.Reader, block any) error {
	raw := make([]byte, binary.Size(block))
	if _, err := io.ReadFull(r, raw); err != nil {
		return damage(err)
	}
	end := len(raw) - crc32.Size
	if _, err := binary.Decode(raw, binary.BigEndian, block); err != nil || binary.BigEndian.Uint32(raw[end:]) != crc32.ChecksumIEEE(raw[:end]) {
		return errBadHeader
	}
	return nil
}

var errBadHeader = damage(errors.New("bad header"))

// encode writes a grid in the stored form.
func encode(w io.Writer, bands Bands) error {
	buffered := bufio.NewWriterSize(w, chunkSize)
	_, err := buffered.Write(sealed(headerOf(bands)))
	if err == nil {
		err = encodeTraits(buffered, bands)
	}
	if err == nil && !traitsOf(bands[0]).has(hasWeights) {
		err = encodeValues(buffered, bands)
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

func encodeValues(w io.Writer, bands Bands) error {
	compressed, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
	if err != nil {
		return err
	}
	for chunk := range bands.values() {
		if _, err := compressed.Write(chunk); err != nil {
			return err
		}
	}
	return compressed.Close()
}

func decodeHeader(r io.Reader) (head header, _ error) {
	err := readSealed(r, &head)
	switch cells := uint64(head.Width) * uint64(head.Height); {
	case err != nil:
		return header{}, err
	case string(head.Magic[:]) != magic:
		return header{}, errBadHeader
	case head.Version != plainVersion && head.Version != traitsVersion:
		return header{}, damage(fmt.Errorf("format version %d is unknown to this release", head.Version))
	case cells == 0 || cells > maxCells || max(head.Width, head.Height) > maxSide:
		return header{}, damage(fmt.Errorf("impossible size %d × %d", head.Width, head.Height))
	}
	return head, nil
}

// decodeSize reads the header.
func decodeSize(r io.Reader) (width, height int, err error) {
	head, err := decodeHeader(r)
	return int(head.Width), int(head.Height), err
}

// decode reads the stored form, and returns a grid only if it has the given id.
// On success the grid's memory stays reserved with the meter.
func decode(meter work.Meter, r io.Reader, id string) (pathfind.Grid, error) {
	head, err := decodeHeader(r)
	if err != nil {
		return pathfind.Grid{}, err
	}
	g, sum, held := pathfind.Grid{Width: int(head.Width), Height: int(head.Height)}, newIDHash(head), &tally{Meter: meter}
	if head.Version == traitsVersion {
		err = decodeTraits(held, io.TeeReader(r, sum), &g)
	}
	if err == nil && g.Weights == nil {
		err = decodeValues(held, r, &g, sum)
	} else if err == nil {
		err = requireEnd(r)
	}
	if err == nil && sum.id() != id {
		err = damage(errors.New("the content does not match the id"))
	}
	if err != nil {
		meter.Release(held.reserved)
		return pathfind.Grid{}, err
	}
	return g, nil
}

// A tally adds up what it reserves.
type tally struct {
	work.Meter
	reserved int64
}

func (t *tally) Reserve(bytes int64) error {
	err := t.Meter.Reserve(bytes)
	if err == nil {
		t.reserved += bytes
	}
	return err
}

func decodeValues(meter work.Meter, r io.Reader, g *pathfind.Grid, sum idHash) error {
	values, err := gzip.NewReader(r)
	if err != nil {
		return damage(err)
	}
	cells := g.Width * g.Height
	buffer := make([]byte, min(cells, chunkSize))
	for at := 0; at < cells; at += chunkSize {
		if err := meter.Check(); err != nil {
			return err
		}
		chunk := buffer[:min(cells-at, chunkSize)]
		if _, err := io.ReadFull(values, chunk); err != nil {
			return damage(err)
		}
		sum.Write(chunk)
		if g.Cells == nil {
			if bytes.HasPrefix(ones, chunk) {
				continue // An open board needs no memory.
			}
			if err := meter.Reserve(int64(cells)); err != nil {
				return err
			}
			g.Cells = bytes.Repeat([]byte{1}, cells)
		}
		copy(g.Cells[at:], chunk)
	}
	return requireEnd(values)
}

func requireEnd(r io.Reader) error {
	switch extra, err := io.Copy(io.Discard, io.LimitReader(r, 1)); {
	case err != nil:
		return damage(err)
	case extra > 0:
		return damage(errors.New("there is more after the last cell"))
	}
	return nil
}

// damage blames err on the object, unless it came from the connection or disk.
func damage(err error) error {
	if errors.Is(err, ErrUnavailable) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}
