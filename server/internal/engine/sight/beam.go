package sight

import (
	"math"

	"example.com/gridpath/server/internal/grid"
)

// A slope is columns for each row, in fixed point. No grid is 2¹⁷ half cells deep, so the slopes
// towards two points are either the same or at least 64 apart, and they compare exactly.
type slope = int64

const (
	fraction = 40
	// level is steeper than the slope towards any point of another row.
	level slope = 1 << 58
	// A bound that is widened by a hair takes in its own ray, and no other that meets a point.
	hair slope = 8
)

func slopeOf(across, depth int64) slope { return across << fraction / depth }

// A Beam is the rays from a point that lie strictly between two slopes, and have come clear as
// far as a line between two rows.
type Beam struct {
	From      Point
	low, high slope
	// depth is how many half cells away that line is, and way is 1 for down or -1 for up.
	depth, way int32
}

// Depth returns how far the beam has come, at the least.
func (b *Beam) Depth() float64 { return float64(b.depth) / 2 }

// Via returns about the length of the shortest line from the beam's source, through its front,
// to a point. It errs low.
func (b *Beam) Via(to Point) float64 {
	const unit, rounding = 1.0 / (1 << fraction), 1e-5
	depth, across := float64(b.depth), float64(to.X-b.From.X)
	beyond := math.Abs(float64((to.Y-b.From.Y)*b.way) - depth)
	x := min(max(across*depth/(depth+beyond), float64(b.low)*unit*depth), float64(b.high)*unit*depth)
	return (math.Sqrt(x*x+depth*depth)+math.Sqrt((across-x)*(across-x)+beyond*beyond))/2 - rounding
}

// row returns the one beyond the beam's front.
func (b *Beam) row() int { return int(b.From.Y+b.way*(b.depth+1)) >> 1 }

// follow takes a beam on from row to row, until walls have stopped it or it is at the horizon.
// Where it splits, the other parts are left in e.beams.
func (e *Eye) follow(b Beam, horizon int32) {
	origin := int64(b.From.X) << fraction
	for row := b.row(); uint(row) < uint(len(e.Open)); row, b.depth = row+int(b.way), b.depth+2 {
		if b.depth >= horizon {
			e.Paused = append(e.Paused, b)
			return
		}
		e.Effort++
		// The beam enters the row between columns first and last, and stays between left and right.
		near, far, cells := int64(b.depth), int64(b.depth)+2, e.Open[row]
		first, last := int((origin+b.low*near)>>(fraction+1)), int((origin+b.high*near-1)>>(fraction+1))
		left, right := min(first, int((origin+b.low*far)>>(fraction+1))), max(last, int((origin+b.high*far-1)>>(fraction+1)))
		if word := left >> 6; word == right>>6 && uint(word) < uint(len(cells)) && ^cells[word]>>(left&63)<<(^(right-left)&63) == 0 && !e.watches(row) {
			continue
		}
		start := NextOpen(cells, max(first, 0), last)
		if start > last {
			return
		}
		end, alike := RunEnd(cells, start, right), 0
		if start == first && left < first {
			start = RunStart(cells, first, left)
		}
		if start > left && end <= right && end >= last {
			alike = e.rowsAlike(row, int(b.way), start, end)
		}
		var low, high slope
		for {
			if l, h := e.cross(&b, run{row, start, end, start > left, end <= right}, far+int64(2*alike)); h-l > hair {
				if low != high {
					e.beams = append(e.beams, Beam{b.From, low, high, b.depth + 2, b.way})
				}
				low, high = l, h
			}
			if start = NextOpen(cells, end+1, last); start > last {
				break
			}
			end = RunEnd(cells, start, right)
		}
		if low == high {
			return
		}
		b.low, b.high, row, b.depth = low, high, row+alike*int(b.way), b.depth+int32(2*alike)
	}
}

// rowsAlike counts the next rows that have the same run between two walls, and are not watched.
// A beam crosses all those as one.
func (e *Eye) rowsAlike(row, way, start, end int) (alike int) {
	first, last := (start-1)>>6, end>>6
	if start == 0 || end == e.Width || last-first > 1 || e.watches(row) {
		return 0
	}
	firstMask, lastMask := ^uint64(0)<<((start-1)&63), ^uint64(0)>>(^end&63)
	if first == last {
		firstMask &= lastMask
		lastMask = 0
	}
	a, b := e.Open[row][first], e.Open[row][last]
	for row += way; alike < Stride && uint(row) < uint(len(e.Open)) && !e.watches(row); row += way {
		if cells := e.Open[row]; (cells[first]^a)&firstMask|(cells[last]^b)&lastMask != 0 {
			break
		}
		alike++
	}
	return alike
}

// A run is open cells of a row, from start up to end. A side is walled if the wall there may
// be in a beam's way.
type run struct {
	row, start, end         int
	walledLeft, walledRight bool
}

// cross returns the part of a beam that gets through a run, to the line at a depth of far.
//
// The wall at each side cuts the beam at one point. If that is an outer corner, it is one that
// the ray grazes, and so is seen. That ray ends there, as it does between two walls that touch.
func (e *Eye) cross(b *Beam, r run, far int64) (low, high slope) {
	low, high = b.low, b.high
	left, right := int64(2*r.start)-int64(b.From.X), int64(2*r.end)-int64(b.From.X)
	// Rays that slant away from a wall pass it on their way into the row.
	if r.walledLeft && left > 0 {
		cut := slopeOf(left, int64(b.depth))
		if low < cut && cut < high {
			e.graze(r.row, -int(b.way), r.start)
		}
		low = max(low, cut)
	} else if r.walledRight && right < 0 {
		cut := slopeOf(right, int64(b.depth))
		if low < cut && cut < high {
			e.graze(r.row, -int(b.way), r.end)
		}
		high = min(high, cut)
	}
	if e.watches(r.row) && low < high {
		e.watch(b.From, r, low, high, far-1)
	}
	// The others meet it before their way out.
	last := r.row + int(b.way)*int((far-int64(b.depth)-1)>>1)
	if r.walledLeft && left <= 0 {
		cut := slopeOf(left, far)
		if low < cut && cut < high {
			e.graze(last, int(b.way), r.start)
		}
		low = max(low, cut)
	}
	if r.walledRight && right >= 0 {
		cut := slopeOf(right, far)
		if low < cut && cut < high {
			e.graze(last, int(b.way), r.end)
		}
		high = min(high, cut)
	}
	return low, high
}

// graze notes the point at one end of a run, on the side of the next row up or down, if it is an
// outer corner.
func (e *Eye) graze(row, way, col int) {
	if uint(row+way) >= uint(len(e.Open)) || uint(col-1) >= uint(e.Width-1) {
		return
	}
	if cells := e.Open[row+way]; cells[col>>6]>>(col&63)&(cells[(col-1)>>6]>>((col-1)&63))&1 != 0 {
		e.Corners = append(e.Corners, Corner(grid.Cell{Row: max(row, row+way), Col: col}))
	}
}

// watch notes the cells of a run whose centres, at some depth, lie between two slopes.
func (e *Eye) watch(from Point, r run, low, high slope, depth int64) {
	first, last := r.start, r.end-1
	if origin := int64(from.X) << fraction; depth > 0 {
		first = max(first, int((origin+(low+hair/2)*depth+1<<fraction)>>(fraction+1)))
		last = min(last, int((origin+(high-hair/2)*depth-1<<fraction)>>(fraction+1)))
	}
	if first <= last {
		e.Spans = append(e.Spans, Span{r.row, first, last})
	}
}
