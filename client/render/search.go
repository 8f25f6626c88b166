package render

import (
	"image/color"
	"io"
	"math"
	"slices"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// A Search records a trace, so that it can be drawn as it stood after any step.
// It keeps two numbers for each tile, however long the trace is.
type Search struct {
	board     *board
	query     *pb.Query
	visits    []visit // by tile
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
		if i, ok := s.board.tileAt(e.GetRow(), e.GetCol()); ok {
			s.visits[i].expanded = min(s.visits[i].expanded, s.steps)
		}
		for _, d := range e.GetDiscovered() {
			if i, ok := s.board.tileAt(d.GetRow(), d.GetCol()); ok {
				s.visits[i].discovered = min(s.visits[i].discovered, s.steps)
			}
		}
	}
	if result := message.GetResult(); result != nil {
		s.result = result
	}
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
	p.addResult(s.result, shown, parts)
	p.addQuery(s.query)
	p.caption = s.Caption(step)
	p.scale = &scale{"first", "last"}
	return p
}

func (s *Search) colorAt(step uint32, i int) color.RGBA {
	switch v := s.visits[i]; {
	case v.expanded <= step:
		return s.board.tinted(i, ramp(float64(v.expanded-1)/float64(max(s.steps-1, 1))))
	case v.discovered <= step:
		return s.board.tinted(i, frontierColor)
	default:
		return s.board.ground(i)
	}
}

// Caption names the algorithm and the step and, from the last step on, the result.
func (s *Search) Caption(step uint32) string {
	caption := algorithmNames[s.algorithm] + separator + english.Sprintf("%d expanded", step)
	if step >= s.steps && s.result != nil {
		caption += separator + describe(s.result)
	}
	return caption
}

// shrunk is the same search on larger tiles.
func (s *Search) shrunk(span int) *Search {
	small, b := *s, s.board.shrunk(span)
	small.board, small.visits = &b, unvisited(&b)
	for i, v := range s.visits {
		j, _ := b.tileAt(s.board.topLeft(i))
		first := small.visits[j]
		small.visits[j] = visit{min(first.discovered, v.discovered), min(first.expanded, v.expanded)}
	}
	return &small
}
