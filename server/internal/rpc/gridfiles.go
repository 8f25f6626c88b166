package rpc

import (
	"encoding/binary"
	"io"
	"math"
	"os"
	"slices"

	"google.golang.org/grpc/metadata"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

// fileChunk is how many numbers are read and decoded at a time, in the processor's cache.
const fileChunk = 32 << 10

// readGridFiles fills in an inline grid from the files of [Config.GridFolder] that the call's metadata names.
func (c *call) readGridFiles(g *pb.Grid) error {
	if c.config.GridFolder == "" || g.GetWidth() < 1 || g.GetHeight() < 1 {
		return nil
	}
	for _, field := range []string{"cells", "weights", "heights"} {
		if names := metadata.ValueFromIncomingContext(c.ctx, "gridpath-"+field); len(names) > 0 {
			if err := c.readGridFile(g, field, names[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *call) readGridFile(g *pb.Grid, field, name string) error {
	if err := pathfind.CheckSize(int(g.Width), int(g.Height)); err != nil {
		return err
	}
	file, err := os.OpenInRoot(c.config.GridFolder, name)
	if err != nil {
		return fault.Invalid("grid."+field, "cannot be read: %v", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	count := int64(g.Width) * int64(g.Height)
	switch size := info.Size(); {
	case field == "cells" && size == count:
		if err := c.meter.Reserve(count); err != nil {
			return err
		}
		g.Cells = new(work.Slab[byte]).Make(int(count))
		_, err = io.ReadFull(file, g.Cells)
	case field == "weights" && (size == 4*count || size == 8*count):
		g.Weights, err = readFloats(c.meter, file, int(count), int(size/count))
	case field == "heights" && (size == 4*count || size == 8*count):
		g.Heights, err = readFloats(c.meter, file, int(count), int(size/count))
	default:
		return fault.Invalid("grid."+field, "is in a file of %d bytes, which does not fit %d cells", size, count)
	}
	return err
}

// readFloats reads little-endian numbers of 4 or 8 bytes each.
func readFloats(meter work.Meter, r io.Reader, count, size int) ([]float64, error) {
	if err := meter.Reserve(int64(count+fileChunk) * request.DoubleBytes); err != nil {
		return nil, err
	}
	numbers, buffer := new(work.Slab[float64]).Make(count), make([]byte, size*fileChunk)
	for chunk := range slices.Chunk(numbers, fileChunk) {
		if err := meter.Check(); err != nil {
			return nil, err
		}
		raw := buffer[:size*len(chunk)]
		if _, err := io.ReadFull(r, raw); err != nil {
			return nil, err
		}
		if size == 4 {
			for i := range chunk {
				chunk[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i : 4*i+4])))
			}
			continue
		}
		for i := range chunk {
			chunk[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i : 8*i+8]))
		}
	}
	return numbers, nil
}
