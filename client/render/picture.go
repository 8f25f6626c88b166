package render

import (
	"image"
	"image/color"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// Sizes in pixels.
const (
	stillSide     = 1280 // the most that a map is enlarged to
	maxZoom       = 56
	gridLineZoom  = 14 // tiles at least this large get lines between them
	border        = 12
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

type point struct{ x, y float64 }

// newPicture shows the bare ground, enlarged as far as fits in side pixels.
func newPicture(b *board, side int) *picture {
	return &picture{board: b, zoom: min(max(side/max(b.cols, b.rows), 1), maxZoom), color: b.ground}
}

// bounds covers the whole picture.
func (p *picture) bounds() image.Rectangle {
	return image.Rect(0, 0, max(p.cols*p.zoom+2*border, minWidth), p.rows*p.zoom+2*border+captionHeight)
}

// area covers the tiles.
func (p *picture) area() image.Rectangle {
	left := (p.bounds().Dx() - p.cols*p.zoom) / 2
	return image.Rect(0, 0, p.cols*p.zoom, p.rows*p.zoom).Add(image.Pt(left, border))
}

// baseline is the y that the caption stands on.
func (p *picture) baseline() int { return p.bounds().Dy() - border - 2 }

func (p *picture) centre(cell *pb.Cell) point {
	origin, size := p.area().Min, float64(p.zoom)/float64(p.span)
	return point{
		float64(origin.X) + (float64(cell.GetCol())+0.5)*size,
		float64(origin.Y) + (float64(cell.GetRow())+0.5)*size,
	}
}

// pathWidth is the unit that every mark is measured in.
func (p *picture) pathWidth() float64 {
	return max(2, min(0.6*float64(p.zoom), 3+float64(p.zoom)/12))
}

// addPath draws a path. If it has leaps, dots show where it touches the ground.
func (p *picture) addPath(path []*pb.Cell) {
	if len(path) == 0 {
		return
	}
	line, leaps := []point{p.centre(path[0])}, false
	for i := 1; i < len(path); i++ {
		move := between(path[i-1], path[i])
		leaps = leaps || max(move.row, -move.row, move.col, -move.col) > 1
		if i == len(path)-1 || move != between(path[i], path[i+1]) {
			line = append(line, p.centre(path[i]))
		}
	}
	var landings [][]point
	if leaps && p.span == 1 {
		landings = p.dots(path)
	}
	width := p.pathWidth()
	p.strokes = append(p.strokes,
		stroke{[][]point{line}, width + 2.5, paper}, stroke{landings, 2.2*width + 2.5, paper},
		stroke{[][]point{line}, width, pathColor}, stroke{landings, 2.2 * width, pathColor})
}

// addEnds draws each start as a disc and each goal as a bullseye.
func (p *picture) addEnds(starts, goals []*pb.Cell) {
	size := max(0.62*float64(p.zoom), 13)
	if len(starts)+len(goals) > 50 { // a crowd of large marks would hide the map
		size = max(0.62*float64(p.zoom), 4)
	}
	from, to := p.dots(starts), p.dots(goals)
	p.strokes = append(p.strokes,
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
		dots[i] = []point{p.centre(cell)}
	}
	return dots
}

type offset struct{ row, col int32 }

func between(from, to *pb.Cell) offset {
	return offset{to.GetRow() - from.GetRow(), to.GetCol() - from.GetCol()}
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
