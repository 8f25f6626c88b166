package render

import (
	"math"

	"example.com/gridpath/server/pathfind"
)

// maxArcs is the most links that are drawn as arrows. More would hide the map, so only their ends show.
const maxArcs = 200

// addJoins draws where the map leads otherwise than its cells suggest.
func (p *picture) addJoins() {
	p.addSeams()
	p.addExits()
	p.addLinks()
}

// addSeams draws a dashed line beside each edge that wraps.
func (p *picture) addSeams() {
	box := p.area().Inset(-seamGap)
	left, top, right, bottom := float64(box.Min.X), float64(box.Min.Y), float64(box.Max.X), float64(box.Max.Y)
	var lines [][]point
	edge := func(from, to point) { lines = append(lines, dashed(curve(from, to, 0), 3)...) }
	if p.outline.WrapRows {
		edge(point{left, top}, point{right, top})
		edge(point{left, bottom}, point{right, bottom})
	}
	if p.outline.WrapCols {
		edge(point{left, top}, point{left, bottom})
		edge(point{right, top}, point{right, bottom})
	}
	p.add(stroke{lines, 2.5, joinColor})
}

// addExits points to each way out of the cells that limit them.
func (p *picture) addExits() {
	if p.zoom < gridLineZoom {
		return
	}
	var arrows [][]point
	for _, e := range p.exits {
		way := point{float64(e.move.DCol), float64(e.move.DRow)}
		if p.showsHexes() {
			way = p.upright(way)
			way = p.upright(point{way.x + way.y/2, way.y * hexPitch})
		}
		from, size := p.centre(e.from), float64(p.zoom)
		arrows = append(arrows, arrowhead(from, from.plus(way, 0.45*size/way.length()), 0.27*size))
	}
	p.add(stroke{arrows, 1 + float64(p.zoom)/50, joinColor})
}

func (p *picture) addLinks() {
	var arrows, ends [][]point
	marked, width := map[int]bool{}, max(1.5, p.pathWidth()/3)
	for _, link := range p.links {
		for _, end := range [...]pathfind.Cell{link.From, link.To} {
			if i, _ := p.tileAt(int32(end.Row), int32(end.Col)); !marked[i] {
				marked[i], ends = true, append(ends, []point{p.centre(end)})
			}
		}
		if len(p.links) <= maxArcs {
			arc := p.arc(link.From, link.To)
			// The head stops short of the end, where a path would cover it.
			tip := max(len(arc)-1-int(2.5*p.pathWidth()/curveStep), len(arc)/2, 1)
			arrows = append(arrows, arc, arrowhead(arc[tip-1], arc[tip], 5*width))
		}
	}
	size := max(3, 0.45*float64(p.zoom))
	p.add(stroke{arrows, width + 1.5, paper}, stroke{ends, size + 1.5, paper}, stroke{arrows, width, joinColor}, stroke{ends, size, joinColor})
}

// arc bends a link towards the middle of the map, off the cells between its ends. A link and its opposite share one.
func (p *picture) arc(from, to pathfind.Cell) []point {
	a, b, box := p.centre(from), p.centre(to), p.area()
	// The middle is nudged, so that no link runs exactly through it.
	inwards, side := point{float64(box.Min.X+box.Max.X)/2 + 0.01, float64(box.Min.Y+box.Max.Y)/2 - 0.001}.plus(a, -1), b.plus(a, -1).sideways()
	arc := curve(a, b, math.Copysign(0.3, inwards.x*side.x+inwards.y*side.y))
	for i, at := range arc {
		arc[i] = point{min(max(at.x, float64(box.Min.X)), float64(box.Max.X)), min(max(at.y, float64(box.Min.Y)), float64(box.Max.Y))}
	}
	return arc
}

// toSeam returns where the line from a point on the map towards one beyond it meets the seam.
func (p *picture) toSeam(inside, outside point) point {
	box, way := p.area().Inset(-seamGap), outside.plus(inside, -1)
	room := func(at, way float64, low, high int) float64 {
		if way == 0 {
			return math.Inf(1)
		}
		return max((float64(low)-at)/way, (float64(high)-at)/way)
	}
	return inside.plus(way, min(1, room(inside.x, way.x, box.Min.X, box.Max.X), room(inside.y, way.y, box.Min.Y, box.Max.Y)))
}
