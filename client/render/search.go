package render

import (
	"image/color"
	"io"
	"math"
	"slices"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// A Search records a trace, so that it can be drawn as it stood after any step.
// It keeps two numbers for each tile, however long the trace is.
type Search struct {
	board  *board
	query  *pb.Query
	visits []visit // by tile
	// corners is nil unless the trace has some. It is by the tile of which each is the top left.
	corners   []visit
	steps     uint32
	algorithm pb.Algorithm
	result    *pb.Result
}

// A visit holds the steps at which a tile was first discovered and first expanded.
type visit struct{ discovered, expanded uint32 }

const never = math.MaxUint32

// NewSearch starts an empty recording.
func NewSearch(m *Map, query *pb.Query) *Search {
	return &Search{board: &m.board, query: query, visits: unvisited(&m.board)}
}

func unvisited(b *board) []visit { return slices.Repeat([]visit{{never, never}}, len(b.tiles)) }

// Add takes in the next message of the trace.
func (s *Search) Add(message *pb.TraceResponse) {
	if started := message.GetStarted(); started != nil {
		s.algorithm = started.GetAlgorithm()
	}
	for _, e := range message.GetBatch().GetExpansions() {
		s.steps = e.GetStep()
		s.note(e, visit{never, s.steps})
		for _, d := range e.GetDiscovered() {
			s.note(d, visit{s.steps, never})
		}
	}
	if result := message.GetResult(); result != nil {
		s.result = result
	}
}

func (s *Search) note(state client.State, now visit) {
	visits := s.visits
	if state.GetCorner() {
		if s.corners == nil {
			s.corners = unvisited(s.board)
		}
		visits = s.corners
	}
	if i, ok := s.board.tileAt(state.GetRow(), state.GetCol()); ok {
		visits[i] = earlier(visits[i], now)
	}
}

func earlier(a, b visit) visit {
	return visit{min(a.discovered, b.discovered), min(a.expanded, b.expanded)}
}

// Steps gives the number of expansions so far.
func (s *Search) Steps() uint32 { return s.steps }

// WritePNG draws the finished search: cells coloured by when they were first
// expanded, what was left on the frontier, and the path.
func (s *Search) WritePNG(w io.Writer) error {
	return s.pictureAt(s.steps, 1, 1, stillSide).writePNG(w)
}

// pictureAt shows the search after a step, and so many parts of the path.
func (s *Search) pictureAt(step uint32, shown, parts, side int) *picture {
	p := newPicture(s.board, side)
	p.color = func(i int) color.RGBA { return s.colorAt(step, i) }
	s.addCorners(p, step)
	p.addResult(s.result, shown, parts)
	p.addQuery(s.query)
	p.caption = s.Caption(step)
	p.scale = &scale{"first", "last"}
	return p
}

// addCorners draws a dot on each corner that an any-angle search has reached.
func (s *Search) addCorners(p *picture, step uint32) {
	var colors []color.RGBA
	dots := map[color.RGBA][][]point{}
	for i, v := range s.corners {
		if c, reached := s.colorOf(v, step); reached {
			if dots[c] == nil {
				colors = append(colors, c)
			}
			row, col := s.board.topLeft(i)
			dots[c] = append(dots[c], []point{p.pixel(point{float64(col), float64(row)})})
		}
	}
	for _, c := range colors {
		p.add(stroke{dots[c], max(4, 0.55*float64(p.zoom)), c})
	}
}

func (s *Search) colorOf(v visit, step uint32) (c color.RGBA, reached bool) {
	if v.expanded <= step {
		return ramp(float64(v.expanded-1) / float64(max(s.steps-1, 1))), true
	}
	return frontierColor, v.discovered <= step
}

func (s *Search) colorAt(step uint32, i int) color.RGBA {
	if c, reached := s.colorOf(s.visits[i], step); reached {
		return s.board.tinted(i, c)
	}
	return s.board.ground(i)
}

// Caption names the algorithm and the step and, from the last step on, the result.
func (s *Search) Caption(step uint32) string {
	caption := algorithmNames[s.algorithm] + separator + english.Sprintf("%d expanded", step)
	if step >= s.steps && s.result != nil {
		caption += separator + describe(s.result)
	}
	return caption
}

// shrunk is the same search on larger tiles, with each corner shown on an open cell that it touches.
func (s *Search) shrunk(span int) *Search {
	small, b := *s, s.board.shrunk(span)
	small.board, small.visits, small.corners = &b, unvisited(&b), nil
	for i, v := range s.visits {
		j, _ := b.tileAt(s.board.topLeft(i))
		small.visits[j] = earlier(small.visits[j], v)
	}
	for i, v := range s.corners {
		row, col := s.board.topLeft(i)
		if s.board.mostlyClosed(i) {
			row, col = row-1, col-1
		}
		if j, ok := b.tileAt(row, col); ok {
			small.visits[j] = earlier(small.visits[j], v)
		}
	}
	return &small
}
