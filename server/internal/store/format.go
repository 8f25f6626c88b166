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

// The stored form is a header, then the values as a gzip stream. It is laid out
// in docs/storage.md, and every later release must read it.
const (
	magic      = "GRIDPATH"
	version    = 1
	headerSize = 24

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

// encode writes g in the stored form.
func encode(w io.Writer, g pathfind.Grid) error {
	head := binary.BigEndian.AppendUint32([]byte(magic), version)
	head = appendSize(head, g.Width, g.Height)
	head = binary.BigEndian.AppendUint32(head, crc32.ChecksumIEEE(head))

	buffered := bufio.NewWriterSize(w, chunkSize)
	if _, err := buffered.Write(head); err != nil {
		return err
	}
	compressed, err := gzip.NewWriterLevel(buffered, gzip.BestSpeed)
	if err != nil {
		return err
	}
	for chunk := range chunks(g) {
		if _, err := compressed.Write(chunk); err != nil {
			return err
		}
	}
	if err := compressed.Close(); err != nil {
		return err
	}
	return buffered.Flush()
}

// decodeSize reads the header.
func decodeSize(r io.Reader) (width, height int, err error) {
	raw := make([]byte, headerSize)
	if _, err := io.ReadFull(r, raw); err != nil {
		return 0, 0, damage(err)
	}
	var head header
	if _, err := binary.Decode(raw, binary.BigEndian, &head); err != nil {
		return 0, 0, damage(err)
	}
	cells := uint64(head.Width) * uint64(head.Height)
	switch {
	case string(head.Magic[:]) != magic || head.Checksum != crc32.ChecksumIEEE(raw[:headerSize-crc32.Size]):
		return 0, 0, damage(errors.New("bad header"))
	case head.Version != version:
		return 0, 0, damage(fmt.Errorf("format version %d is unknown to this release", head.Version))
	case cells == 0 || cells > maxCells || max(head.Width, head.Height) > maxSide:
		return 0, 0, damage(fmt.Errorf("impossible size %d × %d", head.Width, head.Height))
	}
	return int(head.Width), int(head.Height), nil
}

// decode reads the stored form, and returns a grid only if it has the given id.
// On success the grid's values stay reserved with the meter.
func decode(meter work.Meter, r io.Reader, id string) (pathfind.Grid, error) {
	width, height, err := decodeSize(r)
	if err != nil {
		return pathfind.Grid{}, err
	}
	g := pathfind.Grid{Width: width, Height: height}
	if err := decodeValues(meter, r, &g, id); err != nil {
		meter.Release(int64(len(g.Cells)))
		return pathfind.Grid{}, err
	}
	return g, nil
}

func decodeValues(meter work.Meter, r io.Reader, g *pathfind.Grid, id string) error {
	values, err := gzip.NewReader(r)
	if err != nil {
		return damage(err)
	}
	cells := g.Width * g.Height
	sum := newIDHash(g.Width, g.Height)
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
	switch extra, err := io.Copy(io.Discard, io.LimitReader(values, 1)); {
	case err != nil:
		return damage(err)
	case extra > 0 || sum.id() != id:
		return damage(errors.New("the values do not match the id"))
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
