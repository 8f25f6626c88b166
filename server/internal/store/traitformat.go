package store

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

// contents follows the header in version 2, and gives the length of all that comes after.
type contents struct {
	Traits                 traits
	Unused                 uint16
	Links, ProjectionBytes uint32
	Checksum               uint32
}

const (
	frameDoubles    = 4
	storedLinkBytes = 16
)

// encodeTraits writes what lies between the header and the bytes of the cells. A plain grid has nothing there.
func encodeTraits(w io.Writer, bands Bands) error {
	g := bands[0]
	c := contents{Traits: traitsOf(g), Links: uint32(len(g.Links))}
	if c.Traits == 0 {
		return nil
	}
	var b []byte
	if f := g.Frame; f != nil {
		c.ProjectionBytes = uint32(len(f.Projection))
		b = append(appendDoubles(b, f.CellSize, f.X, f.Y, f.Yaw), f.Projection...)
	}
	if _, err := w.Write(append(sealed(c), b...)); err != nil {
		return err
	}
	for _, link := range g.Links {
		b = appendLink(b[:0], link)
		if _, err := w.Write(b); err != nil {
			return err
		}
	}
	for _, plane := range []func(pathfind.Grid) []float64{weightsOf, heightsOf} {
		for _, band := range bands {
			if err := writeDoubles(w, plane(band)); err != nil {
				return err
			}
		}
	}
	return nil
}

func appendLink(b []byte, link pathfind.Link) []byte {
	for _, number := range [...]int{link.From.Row, link.From.Col, link.To.Row, link.To.Col} {
		b = binary.BigEndian.AppendUint16(b, uint16(number))
	}
	if link.Cost == nil {
		return appendDoubles(b, 1)
	}
	return appendDoubles(b, *link.Cost)
}

// decodeTraits fills in all of a grid but its size and bytes.
func decodeTraits(meter work.Meter, r io.Reader, g *pathfind.Grid) (err error) {
	var c contents
	if err := readSealed(r, &c); err != nil {
		return err
	}
	if !c.Traits.valid() {
		return damage(errors.New("unknown traits"))
	}
	outline := c.Traits.outline(g.Width, g.Height)
	g.Layout, g.WrapRows, g.WrapCols = outline.Layout, outline.WrapRows, outline.WrapCols
	if c.Traits.has(hasFrame) {
		g.Frame, err = readFrame(meter, r, int64(c.ProjectionBytes))
	}
	if err == nil && c.Traits.has(hasLinks) {
		g.Links, err = readLinks(meter, r, int64(c.Links))
	}
	if err == nil && c.Traits.has(hasWeights) {
		g.Weights, err = readDoubles(meter, r, g.Width*g.Height)
	}
	if err == nil && c.Traits.has(hasHeights) {
		g.Heights, err = readDoubles(meter, r, g.Width*g.Height)
	}
	return err
}

func readFrame(meter work.Meter, r io.Reader, projectionBytes int64) (*pathfind.Frame, error) {
	if err := meter.Reserve(projectionBytes); err != nil {
		return nil, err
	}
	raw := make([]byte, frameDoubles*doubleBytes+projectionBytes)
	if _, err := io.ReadFull(r, raw); err != nil {
		return nil, damage(err)
	}
	x := decodeDoubles(make([]float64, frameDoubles), raw)
	return &pathfind.Frame{CellSize: x[0], X: x[1], Y: x[2], Yaw: x[3], Projection: string(raw[frameDoubles*doubleBytes:])}, nil
}

func readLinks(meter work.Meter, r io.Reader, count int64) ([]pathfind.Link, error) {
	if err := meter.Reserve(count * linkBytes); err != nil {
		return nil, err
	}
	links, costs := make([]pathfind.Link, count), make([]float64, count)
	r = bufio.NewReader(io.LimitReader(r, count*storedLinkBytes))
	raw := make([]byte, storedLinkBytes)
	cell := func(at int) pathfind.Cell {
		return pathfind.Cell{Row: int(binary.BigEndian.Uint16(raw[at:])), Col: int(binary.BigEndian.Uint16(raw[at+2:]))}
	}
	for i := range links {
		if _, err := io.ReadFull(r, raw); err != nil {
			return nil, damage(err)
		}
		decodeDoubles(costs[i:i+1], raw[storedLinkBytes-doubleBytes:])
		links[i] = pathfind.Link{From: cell(0), To: cell(4), Cost: &costs[i]}
	}
	return links, nil
}
