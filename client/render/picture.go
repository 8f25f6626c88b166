package render

import (
	"image"
	"image/color"
	"math"
	"slices"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// Sizes in pixels.
const (
	stillSide     = 1280 // the most that a map is enlarged to
	maxZoom       = 56
	gridLineZoom  = 14 // tiles at least this large get lines between them
	border        = 12
	seamGap       = 5   // between the map and the line that shows a seam
	minWidth      = 620 // fits the longest usual caption beside a scale
	captionHeight = 26
	captionSize   = 14
)

const gridLineOpacity = 0.1

// A picture says what to draw, whatever the file format.
type picture struct {
	*board
	zoom    int // pixels along one side of a tile
	color   func(tile int) color.RGBA
	strokes []stroke // from the bottom up
	caption string
	scale   *scale
}

// A scale names the two ends of the colour ramp.
type scale struct{ low, high string }

// A stroke is a set of lines with round ends. A line of one point is a dot.
type stroke struct {
	lines [][]point
	width float64
	color color.RGBA
}

// newPicture shows the bare ground, enlarged as far as fits in side pixels.
func newPicture(b *board, side int) *picture {
	p := &picture{board: b, zoom: min(max(side/max(b.cols, b.rows), 1), maxZoom), color: b.ground}
	p.addJoins()
	return p
}

// size is that of the tiles.
func (p *picture) size() image.Point {
	if !p.showsHexes() {
		return image.Pt(p.cols, p.rows).Mul(p.zoom)
	}
	size := point{}.plus(p.hexExtent(), float64(p.zoom))
	return image.Pt(int(math.Ceil(size.x)), int(math.Ceil(size.y)))
}

// bounds covers the whole picture.
func (p *picture) bounds() image.Rectangle {
	return image.Rect(0, 0, max(p.size().X+2*border, minWidth), p.size().Y+2*border+captionHeight)
}

// area covers the tiles.
func (p *picture) area() image.Rectangle {
	left := (p.bounds().Dx() - p.size().X) / 2
	return image.Rectangle{Max: p.size()}.Add(image.Pt(left, border))
}

// baseline is the y that the caption stands on.
func (p *picture) baseline() int { return p.bounds().Dy() - border - 2 }

func (p *picture) centre(cell pathfind.Cell) point {
	if p.showsHexes() {
		return p.pixel(p.hexCentre(cell))
	}
	return p.pixel(point{float64(cell.Col) + 0.5, float64(cell.Row) + 0.5})
}

// pixel takes a place in cells from the map's top left corner.
func (p *picture) pixel(at point) point {
	origin := p.area().Min
	return point{float64(origin.X), float64(origin.Y)}.plus(at, float64(p.zoom)/float64(p.span))
}

// add lays strokes over the others.
func (p *picture) add(strokes ...stroke) {
	p.strokes = append(p.strokes, slices.DeleteFunc(strokes, func(s stroke) bool { return len(s.lines) == 0 })...)
}

// pathWidth is the unit that every mark is measured in.
func (p *picture) pathWidth() float64 {
	return max(2, min(0.6*float64(p.zoom), 3+float64(p.zoom)/12))
}

// addResult draws the first so many parts of a result's line or, if it has none, of its path.
func (p *picture) addResult(result *pb.Result, shown, parts int) {
	if path := result.GetPath(); len(result.GetPoints()) == 0 {
		p.addPath(path[:len(path)*shown/parts])
	} else if shown > 0 {
		p.addLine(result.GetPoints(), float64(shown)/float64(parts))
	}
}

// addLine draws a share of a line, with a dot on each bend. It is thinner than a path, as it grazes walls.
func (p *picture) addLine(points []*pb.Point, share float64) {
	line := make([]point, len(points))
	for i, at := range points {
		line[i] = p.pixel(point{at.GetCol() + 0.5, at.GetRow() + 0.5})
	}
	line = shortened(line, share)
	lines, width := [][]point{line}, max(2, 0.6*p.pathWidth())
	bends := slices.Collect(slices.Chunk(line[:len(line)-1], 1))
	p.add(stroke{lines, width + 2, paper}, stroke{bends, 2*width + 2, paper}, stroke{lines, width, pathColor}, stroke{bends, 2 * width, pathColor})
}

// addPath draws a path, dashed along its links. If it has leaps, dots show where it touches the ground.
func (p *picture) addPath(path []*pb.Cell) {
	if len(path) == 0 {
		return
	}
	var lines, flights, landings [][]point
	var last step
	width, leaps := p.pathWidth(), false
	line := []point{p.centre(pathfindpb.Cell(path[0]))}
	for i := 1; i < len(path); i++ {
		s := p.step(path[i-1], path[i])
		switch end := p.centre(s.to); {
		case s.link != 0:
			flights = append(flights, dashed(p.arc(s.from, s.to), 2+int(width/curveStep))...)
			lines, line = append(lines, line), []point{end}
		case s.crossesSeam():
			lines = append(lines, append(line, p.toSeam(p.centre(s.from), p.centre(s.ahead))))
			line = []point{p.toSeam(end, p.centre(s.behind)), end}
		case s.repeats(last) && len(line) > 1 && (p.showsHexes() || p.outline.Layout == pathfind.Square):
			line[len(line)-1] = end
		default:
			line = append(line, end)
		}
		last, leaps = s, leaps || s.leaps()
	}
	if leaps && p.span == 1 {
		landings = p.dots(path)
	}
	lines = append(lines, line)
	p.add(stroke{lines, width + 2.5, paper}, stroke{landings, 2.2*width + 2.5, paper},
		stroke{lines, width, pathColor}, stroke{flights, 0.8 * width, pathColor}, stroke{landings, 2.2 * width, pathColor})
}

// addEnds draws each start as a disc and each goal as a bullseye.
func (p *picture) addEnds(starts, goals []*pb.Cell) {
	size := max(0.62*float64(p.zoom), 13)
	if len(starts)+len(goals) > 50 { // a crowd of large marks would hide the map
		size = max(0.62*float64(p.zoom), 4)
	}
	from, to := p.dots(starts), p.dots(goals)
	p.add(
		stroke{to, 1.25 * size, paper}, stroke{to, size, wallColor}, stroke{to, 0.68 * size, paper}, stroke{to, 0.4 * size, pathColor},
		stroke{from, 1.25 * size, paper}, stroke{from, size, pathColor})
}

// addQuery draws a query's ends.
func (p *picture) addQuery(query *pb.Query) {
	p.addEnds(present(query.GetStart()), goalsOf(query))
}

func (p *picture) dots(cells []*pb.Cell) [][]point {
	dots := make([][]point, len(cells))
	for i, cell := range cells {
		dots[i] = []point{p.centre(pathfindpb.Cell(cell))}
	}
	return dots
}

func goalsOf(query *pb.Query) []*pb.Cell {
	return append(present(query.GetGoal()), query.GetGoals()...)
}

// present lists a cell, unless it is nil.
func present(cell *pb.Cell) []*pb.Cell {
	if cell == nil {
		return nil
	}
	return []*pb.Cell{cell}
}
