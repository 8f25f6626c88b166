package render

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"math"

	"example.com/gridpath/server/pathfind"
)

// Lengths on a grid of hexes whose neighbours are 1 apart.
var (
	hexPitch  = math.Sqrt(3) / 2 // between two lines of hexes
	hexRadius = 1 / math.Sqrt(3) // from a centre to a corner
)

// hexZoom is the least at which a hex can be told from a square.
const hexZoom = 4

var hexEdgeColor = mix(lightGround, wallColor, 0.3)

// showsHexes is false for hexes that are too small, which are drawn as squares.
func (p *picture) showsHexes() bool {
	return p.outline.Layout != pathfind.Square && p.span == 1 && p.zoom >= hexZoom
}

// The functions below think of shifted rows. For shifted columns, this swaps the axes.
func (s *shape) upright(at point) point {
	if s.shiftsCols() {
		return point{at.y, at.x}
	}
	return at
}

// hexExtent is the size of all the hexes, in cells.
func (p *picture) hexExtent() point {
	count := p.upright(point{float64(p.cols), float64(p.rows)})
	return p.upright(point{count.x + 0.5, (count.y-1)*hexPitch + 2*hexRadius})
}

// hexCentre is in cells from the top left of all the hexes.
func (s *shape) hexCentre(c pathfind.Cell) point {
	halves := s.halves(c)
	at := s.upright(point{float64(halves.Col) / 2, float64(halves.Row) / 2})
	return s.upright(point{at.x + 0.5, at.y*hexPitch + hexRadius})
}

// hexAt returns the hex that holds a point, and how far inside its edge that is.
func (s *shape) hexAt(at point) (_ pathfind.Cell, depth float64) {
	at, depth = s.upright(at), -1
	var nearest point
	above := math.Floor((at.y - hexRadius) / hexPitch)
	for _, line := range [...]float64{above, above + 1} {
		x := at.x - float64(s.shift(int(line)))/2
		place := math.Floor(x)
		dx, dy := math.Abs(x-place-0.5), math.Abs(at.y-hexRadius-line*hexPitch)
		if d := 0.5 - max(dx, dx/2+dy*hexPitch); d > depth {
			nearest, depth = point{place, line}, d
		}
	}
	nearest = s.upright(nearest)
	return pathfind.Cell{Row: int(nearest.y), Col: int(nearest.x)}, depth
}

func (p *picture) paintHexes(img *image.RGBA) {
	colors := make([]color.RGBA, len(p.tiles))
	for i := range colors {
		colors[i] = p.color(i)
	}
	area, zoom := p.area(), float64(p.zoom)
	for y := range area.Dy() {
		for x := range area.Dx() {
			cell, depth := p.hexAt(point{(float64(x) + 0.5) / zoom, (float64(y) + 0.5) / zoom})
			if !inRange(cell.Row, p.rows) || !inRange(cell.Col, p.cols) {
				continue
			}
			c := colors[cell.Row*p.cols+cell.Col]
			if edge := 1 - depth*zoom; edge > 0 && p.zoom >= gridLineZoom {
				c = mix(c, hexEdgeColor, inSteps(edge, 4))
			}
			img.SetRGBA(area.Min.X+x, area.Min.Y+y, c)
		}
	}
}

// writeHexes counts in half cells along a line and half radii across it, where every corner is whole.
func (p *picture) writeHexes(out io.Writer) {
	along, across := p.upright(point{float64(p.zoom) / 2, 0}), p.upright(point{0, float64(p.zoom) * hexRadius / 2})
	origin, edge := p.area().Min, "none"
	if p.zoom >= gridLineZoom {
		edge = hex(hexEdgeColor)
	}
	fmt.Fprintf(out, `<g transform="matrix(%g %g %.7g %.7g %d %d)" stroke="%s" stroke-width="%.3g">`+"\n",
		along.x, along.y, across.x, across.y, origin.X, origin.Y, edge, 2.5/float64(p.zoom))
	var fills fills
	for i := range p.tiles {
		halves := p.halves(pathfind.Cell{Row: i / p.cols, Col: i % p.cols})
		at := p.upright(point{float64(halves.Col), float64(halves.Row)})
		fills.add(p.color(i), "M%g %gl1-1 1 1v2l-1 1-1-1z", at.x, 1.5*at.y+1)
	}
	fills.write(out)
	fmt.Fprintln(out, "</g>")
}
