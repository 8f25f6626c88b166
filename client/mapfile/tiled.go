package mapfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"example.com/gridpath/client/internal/tiled"
)

// maxTiledBytes bounds a Tiled map and its tilesets together, as each is held whole.
const maxTiledBytes = 256 << 20

func (in *input) readTiled(options Options) (*Map, error) {
	all := &cappedReader{Reader: in, what: "the map with its tilesets", limit: maxTiledBytes}
	level, err := tiled.Read(decodeText(all, maxFileBytes), tiled.Options{
		WallLayers: options.WallLayers, FloorLayers: options.FloorLayers, Legend: options.Legend, Guard: options.Guard,
		Open: func(name string) (io.ReadCloser, error) {
			file, err := in.openNamed(name)
			if err != nil {
				return nil, err
			}
			all.Reader, in.others = file, append(in.others, file.path)
			return struct {
				io.Reader
				io.Closer
			}{decodeText(all, maxFileBytes), file}, nil
		},
	})
	if err != nil {
		return nil, err
	}
	// Some games give a wall a cost of 0, and some a portal.
	if options.Zero == "" && (options.Wall == nil || *options.Wall != 0) && slices.Contains(level.Values, 0) {
		return nil, fmt.Errorf("a tile costs 0, and %w", ErrWhichZero)
	}
	m, err := mapOfRaster(Tiled, &level.Raster, Options{Wall: options.Wall, Zero: options.Zero})
	if err == nil {
		m.Grid.Layout = level.Layout
	}
	return m, err
}

// readTiledCSV reads the one layer that Tiled exports to a file, whatever its name was.
// An entry is -1 for no tile, and otherwise a tile's number within its tileset, or its name, which needs the legend.
func readTiledCSV(r io.Reader, options Options) (*Map, error) {
	if len(options.WallLayers)+len(options.FloorLayers) > 1 {
		return nil, errors.New("a CSV export has only one layer: read the Tiled map itself")
	}
	withTile, without := "#", "."
	if len(options.FloorLayers) > 0 {
		withTile, without = without, withTile
	}
	b := newBuilder(Tiled, commonSymbols, options)
	err := new(splitter).eachRecord(r, func(row record) error {
		entries := row.fields
		if row.filled == 0 {
			return nil
		} else if options.IgnoreEmptyEnds {
			entries = row.entries()
		}
		for col, entry := range entries {
			stored, isNumber := parseNumber(entry)
			isTile := isNumber && stored == math.Trunc(stored) && stored >= math.MinInt32 && stored <= math.MaxUint32
			if isTile && stored != -1 {
				entry = strconv.Itoa(int(tiled.TileID(uint32(int64(stored))))) // a flipped tile's is negative
			}
			switch _, isListed := options.Legend[entry]; {
			case isListed, entry == "":
			case !isTile:
				return fmt.Errorf("column %d: %s is not a tile's number, and %w", col+1, quote(entry), ErrNotInLegend)
			case stored == -1:
				entry = without
			default:
				entry = withTile
			}
			if err := b.add(entry); err != nil {
				return err
			}
		}
		return b.endRow()
	})
	if err != nil {
		return nil, err
	}
	return b.finish()
}
