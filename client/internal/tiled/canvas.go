package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"example.com/gridpath/client/internal/raster"
	"example.com/gridpath/client/internal/wording"
)

// maxShapeWork bounds the corners times the cells of all objects together.
const maxShapeWork = 4 * maxTiles

// canvasCellBytes adds whether a cell has a tile, and whether it has a floor.
const canvasCellBytes = raster.BytesPerCell + 2

// A canvas takes the layers from the lowest. A cost replaces those under it, and a wall stays.
type canvas struct {
	*document
	leaves    []*leaf
	options   Options
	bounds    image.Rectangle
	palette   *palette
	weights   []float64
	hasTile   []bool
	shapeWork int
}

func (c *canvas) paint() (err error) {
	byName := len(c.options.WallLayers)+len(c.options.FloorLayers) > 0
	// A map that is read by its layers' names can do without its tilesets, unless it places tiles as objects.
	sets := c.Tilesets
	if byName && !c.needsTilesetsByName() {
		sets = nil
	}
	if c.palette, err = newPalette(sets, c.options); err != nil && !byName && len(c.leaves) > 0 {
		return c.askForLayer(err)
	} else if err != nil {
		return err
	}
	if byName {
		err = c.paintByName()
	} else {
		err = c.paintByMeaning()
	}
	if empty := legendValue(c.options.Legend, ""); empty.matters() {
		for at, hasTile := range c.hasTile {
			if !hasTile {
				c.put(at, empty)
			}
		}
	}
	return err
}

func (c *canvas) needsTilesetsByName() bool {
	return slices.ContainsFunc(c.leaves, func(l *leaf) bool {
		return slices.ContainsFunc(slices.Concat(c.options.WallLayers, c.options.FloorLayers), l.isCalled) &&
			slices.ContainsFunc(l.Objects, func(o object) bool { return o.GID != 0 })
	})
}

func (c *canvas) put(at int, m meaning) {
	switch {
	case m.blocks():
		c.weights[at] = math.NaN()
	case m.cost != nil && !math.IsNaN(c.weights[at]):
		c.weights[at] = *m.cost
	}
}

func (c *canvas) paintByName() error {
	for _, name := range slices.Concat(c.options.WallLayers, c.options.FloorLayers) {
		if !slices.ContainsFunc(c.leaves, func(l *leaf) bool { return l.isCalled(name) }) {
			return c.askForLayer(fmt.Errorf("the map has no layer %q", name))
		}
	}
	wall, hasFloor := meaning{isWall: new(true)}, make([]bool, len(c.weights))
	for _, l := range c.leaves {
		isWall, isFloor := slices.ContainsFunc(c.options.WallLayers, l.isCalled), slices.ContainsFunc(c.options.FloorLayers, l.isCalled)
		visit := func(at int) {
			hasFloor[at] = hasFloor[at] || isFloor
			if isWall {
				c.put(at, wall)
			}
		}
		c.eachTile(l, func(at int, _ uint32) { visit(at) })
		for _, o := range l.Objects {
			if !isWall && !isFloor {
				break
			}
			if err := c.eachCellUnder(l, o, visit); err != nil {
				return fmt.Errorf("layer %.80q: %w", l.path(), err)
			}
		}
	}
	for at := range hasFloor {
		if !hasFloor[at] && len(c.options.FloorLayers) > 0 {
			c.put(at, wall)
		}
	}
	return nil
}

func (c *canvas) paintByMeaning() error {
	_, isSaid := c.options.Legend[""]
	for _, l := range c.leaves {
		err := c.eachMeaning(l, func(at int, m meaning) {
			isSaid = isSaid || m.matters()
			c.put(at, m)
		})
		if err != nil {
			return fmt.Errorf("layer %.80q: %w", l.path(), err)
		}
	}
	if !isSaid {
		return c.askForLayer(errors.New("no property or collision shape says which tiles are walls"))
	}
	return nil
}

func (c *canvas) eachMeaning(l *leaf, use func(at int, m meaning)) error {
	var general meaning
	for _, ancestor := range l.lineage {
		own, err := meaningOf(c.options.Legend, ancestor.Class, ancestor.Properties)
		if err != nil {
			return err
		}
		general = own.or(general)
	}
	// Editors set "collides" to false on every tile of a set, so a layer of walls outranks that.
	within := func(m meaning) meaning {
		if general.blocks() {
			return general
		}
		return m.or(general)
	}
	c.eachTile(l, func(at int, id uint32) { use(at, within(c.palette.meaningOf(id))) })
	for _, o := range l.Objects {
		own, err := meaningOf(c.options.Legend, cmp.Or(o.Class, o.Type), o.Properties)
		if o.GID != 0 {
			own = own.or(c.palette.meaningOf(TileID(o.GID)))
		}
		if own = within(own); err == nil && own.matters() {
			err = c.eachCellUnder(l, o, func(at int) { use(at, own) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *canvas) index(at image.Point) int {
	return (at.Y-c.bounds.Min.Y)*c.bounds.Dx() + at.X - c.bounds.Min.X
}

func (c *canvas) eachTile(l *leaf, use func(at int, id uint32)) {
	for at, id := range l.each() {
		c.hasTile[c.index(at)] = true
		use(c.index(at), id)
	}
}

func (c *canvas) eachCellUnder(l *leaf, o object, use func(at int)) error {
	switch {
	case o.Template != "":
		return errors.New("an object takes its shape from a template: detach it in Tiled")
	case !o.hasExtent():
		return nil
	case c.Orientation != "orthogonal":
		return errors.New("objects are placed only on an orthogonal map: paint them as tiles")
	}
	var origin point
	for _, ancestor := range l.lineage {
		origin = point{origin.X + ancestor.OffsetX, origin.Y + ancestor.OffsetY}
	}
	shape, err := o.outline(origin, point{c.TileWidth, c.TileHeight}, c.palette.setOf(TileID(o.GID)).alignment)
	if err != nil {
		return err
	}
	area := shape.bounds().Intersect(c.bounds)
	if c.shapeWork += area.Dx() * area.Dy() * len(shape.corners); c.shapeWork > maxShapeWork {
		return errors.New("the objects are too many and too large")
	}
	covered := make([]bool, area.Dx())
	for row := area.Min.Y; row < area.Max.Y; row++ {
		clear(covered)
		shape.cover(covered, row, area.Min.X)
		for i, isCovered := range covered {
			if isCovered {
				use(c.index(image.Pt(area.Min.X+i, row)))
			}
		}
	}
	return nil
}

func (c *canvas) askForLayer(why error) error {
	const mostListed = 50
	var list strings.Builder
	for _, l := range c.leaves[:min(len(c.leaves), mostListed)] {
		count, unit := len(l.Objects), "object"
		if l.hasTiles() {
			count, unit = 0, "tile"
			for range l.each() {
				count++
			}
		}
		fmt.Fprintf(&list, "\n  %.80q, with %s", l.path(), wording.Count(count, unit))
	}
	if len(c.leaves) == 0 {
		return errors.New("the map has no layers of tiles or objects")
	}
	return fmt.Errorf("%w; %w:%s", why, ErrWhichLayer, &list)
}
