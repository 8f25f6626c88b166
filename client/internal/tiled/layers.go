package tiled

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"example.com/gridpath/client/internal/raster"
	"example.com/gridpath/client/internal/unpack"
	"example.com/gridpath/server/pathfind"
)

const (
	// flipBits say how a tile is drawn, and not which it is.
	flipBits = 0xf << 28
	// maxTiles bounds all layers together.
	maxTiles = pathfind.MaxGridCells
	// tileBytes is a tile's number, in a list that grows.
	tileBytes = 10
	// maxDepth bounds groups within groups.
	maxDepth = 32
	// maxName bounds a group's name, which is in the path of each layer within it.
	maxName = 1024
)

// TileID returns a tile's number without its flip bits.
func TileID(stored uint32) uint32 { return stored &^ flipBits }

// A leaf is a layer of tiles or of objects, with what it has from its groups.
type leaf struct {
	*layer
	// lineage is the layer's groups from the outermost, and then itself.
	lineage []*layer
	patches []patch
}

// A patch is a rectangle of tiles. 0 is no tile.
type patch struct {
	bounds image.Rectangle
	tiles  []uint32
}

// leavesOf lists layers from the lowest.
func leavesOf(layers []layer, groups []*layer) (leaves []*leaf, _ error) {
	if len(groups) > maxDepth {
		return nil, fmt.Errorf("groups are nested over %d deep", maxDepth)
	}
	for i := range layers {
		if len(layers[i].Name) > maxName {
			return nil, fmt.Errorf("a layer's name is past the limit of %d bytes", maxName)
		}
		switch lineage := append(slices.Clip(groups), &layers[i]); layers[i].kind() {
		case "layer", "objectgroup":
			leaves = append(leaves, &leaf{layer: &layers[i], lineage: lineage})
		case "group":
			inner, err := leavesOf(layers[i].Layers, lineage)
			if err != nil {
				return nil, err
			}
			leaves = append(leaves, inner...)
		}
	}
	return leaves, nil
}

func (l *leaf) hasTiles() bool { return l.kind() == "layer" }

// path returns a name such as "house/walls".
func (l *leaf) path() string {
	names := make([]string, len(l.lineage))
	for i, ancestor := range l.lineage {
		names[i] = ancestor.Name
	}
	return strings.Join(names, "/")
}

// isCalled reports whether name is the name or the path of the layer, or of a group round it.
func (l *leaf) isCalled(name string) bool {
	return slices.ContainsFunc(l.lineage, func(ancestor *layer) bool { return ancestor.Name == name }) || strings.HasPrefix(l.path()+"/", name+"/")
}

// chunks returns a finite layer as one chunk.
func (l *leaf) chunks(d *document) []chunk {
	switch {
	case !l.hasTiles():
		return nil
	case bool(d.Infinite) && (len(l.Chunks)+len(l.Data.Chunks) > 0 || strings.TrimSpace(l.Data.Text) == "" && l.Data.Tiles == nil):
		return slices.Concat(l.Chunks, l.Data.Chunks)
	}
	return []chunk{{Width: d.Width, Height: d.Height, Data: l.Data}}
}

// each yields the place and the number of every tile.
func (l *leaf) each() iter.Seq2[image.Point, uint32] {
	return func(yield func(image.Point, uint32) bool) {
		for _, p := range l.patches {
			for i, id := range p.tiles {
				if id != 0 && !yield(p.bounds.Min.Add(image.Pt(i%p.bounds.Dx(), i/p.bounds.Dx())), id) {
					return
				}
			}
		}
	}
}

// readTiles checks every size, and then decodes the layers.
func readTiles(d *document, leaves []*leaf, guard raster.Guard) error {
	total := 0
	for _, l := range leaves {
		for _, c := range l.chunks(d) {
			if err := raster.Admit(guard, int64(c.Width), int64(c.Height), tileBytes); err != nil {
				return err
			}
			if total += int(c.Width) * int(c.Height); total > maxTiles {
				return fmt.Errorf("the layers together are past the limit of %d tiles", maxTiles)
			}
		}
	}
	decoder := tileDecoder{unpacker: unpack.Unpacker{Reserve: guard.Reserve}}
	for _, l := range leaves {
		for _, c := range l.chunks(d) {
			c.Data.Encoding = cmp.Or(c.Data.Encoding, l.Data.Encoding, l.Encoding)
			c.Data.Compression = cmp.Or(l.Data.Compression, l.Compression)
			tiles, err := decoder.decode(&c.Data, int(c.Width)*int(c.Height))
			if err != nil {
				return fmt.Errorf("layer %.80q: %w", l.path(), err)
			}
			corner := image.Pt(int(c.X), int(c.Y))
			l.patches = append(l.patches, patch{image.Rectangle{corner, corner.Add(image.Pt(int(c.Width), int(c.Height)))}, tiles})
		}
	}
	return nil
}

type tileDecoder struct {
	unpacker unpack.Unpacker
	buffer   bufio.Reader
}

func (t *tileDecoder) decode(d *data, count int) (tiles []uint32, err error) {
	switch d.Encoding {
	case "":
		for _, tile := range d.Tiles {
			tiles = append(tiles, TileID(tile.GID))
		}
	case "csv":
		tiles, err = decodeCSV(d.Text)
	case "base64":
		tiles, err = t.decodeBase64(d, count)
	default:
		err = fmt.Errorf("%.40q is not an encoding of Tiled's", d.Encoding)
	}
	if err == nil && len(tiles) != count {
		err = fmt.Errorf("it has %d tiles where its size needs %d", len(tiles), count)
	}
	return tiles, err
}

func decodeCSV(text string) (tiles []uint32, _ error) {
	for entry := range strings.SplitSeq(strings.TrimRight(text, ", \t\r\n"), ",") {
		stored, err := strconv.ParseUint(strings.TrimSpace(entry), 10, 32)
		if err != nil {
			return nil, fmt.Errorf("%.40q is not a tile's number", strings.TrimSpace(entry))
		}
		tiles = append(tiles, TileID(uint32(stored)))
	}
	return tiles, nil
}

func (t *tileDecoder) decodeBase64(d *data, count int) (tiles []uint32, err error) {
	r := base64.NewDecoder(base64.StdEncoding, strings.NewReader(strings.Join(strings.Fields(d.Text), "")))
	switch d.Compression {
	case "":
	case "zlib":
		r, err = t.unpacker.Zlib(r)
	case "gzip":
		r, err = t.unpacker.Gzip(r)
	case "zstd":
		r, err = t.unpacker.Zstd(r)
	default:
		err = fmt.Errorf("%.40q is not a compression of Tiled's", d.Compression)
	}
	if err != nil {
		return nil, err
	}
	t.buffer.Reset(r)
	for word := make([]byte, 4); len(tiles) < count; {
		if _, err := io.ReadFull(&t.buffer, word); errors.Is(err, io.EOF) {
			return tiles, nil
		} else if err != nil {
			return nil, err
		}
		tiles = append(tiles, TileID(binary.LittleEndian.Uint32(word)))
	}
	return tiles, unpack.Finish(&t.buffer, 0)
}
