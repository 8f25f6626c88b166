package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfindpb"
)

// posthocHeader takes five colours. Posthoc runs whatever is inside ${{ }} as
// JavaScript, so the rest of the file holds only numbers and fixed words.
const posthocHeader = `version: 1.4.0
views:
  main:
    - $: rect
      $if: ${{ !!$.walls }}
      $for:
        $let: i
        $to: ${{ $.walls.length }}
      x: ${{ $.walls[$.i][0] }}
      y: ${{ $.walls[$.i][1] }}
      width: ${{ $.walls[$.i][2] }}
      height: ${{ $.walls[$.i][3] }}
      fill: "%s"
    - $: rect
      $if: ${{ $.type == "generating" }}
      x: ${{ $.x + 0.25 }}
      y: ${{ $.y + 0.25 }}
      width: 0.5
      height: 0.5
      fill: "%s"
    - $: rect
      $if: ${{ $.type == "expanding" }}
      x: ${{ $.x }}
      y: ${{ $.y }}
      width: 1
      height: 1
      fill: "%s"
    - $: path
      $if: ${{ !!$.route }}
      points: ${{ $.route }}
      line-width: 0.3
      fill: "%s"
    - $: circle
      $if: ${{ $.type == "source" || $.type == "destination" }}
      x: ${{ $.x + 0.5 }}
      y: ${{ $.y + 0.5 }}
      radius: 0.65
      fill: '${{ $.type == "source" ? "%[4]s" : "%[5]s" }}'
pivot:
  x: ${{ $.x + 0.5 }}
  y: ${{ $.y + 0.5 }}
  scale: 1
events:
`

// A Posthoc writes a trace, as it arrives, in the Search Trace 1.4.0 format of
// the Posthoc viewer (ShortestPathLab/posthoc-app). It remembers only the frontier.
type Posthoc struct {
	out     *bufio.Writer
	m       *Map
	query   *pb.Query
	moves   []*pb.Offset
	parents map[int64]int64 // by id, for the states on the frontier
	// last is the state that was expanded last.
	last       state
	lastParent int64
}

// noMove stands for the move that arrived at the start.
const noMove = -1

// NewPosthoc starts a .trace.yaml file.
func NewPosthoc(w io.Writer, m *Map, query *pb.Query) *Posthoc {
	return &Posthoc{out: bufio.NewWriter(w), m: m, query: query, parents: map[int64]int64{}}
}

// Add writes the events of the next message. The result completes the file.
func (p *Posthoc) Add(message *pb.TraceResponse) error {
	if started := message.GetStarted(); started != nil {
		p.moves = started.GetMoves()
		p.writeStart()
	}
	for _, e := range message.GetBatch().GetExpansions() {
		p.writeExpansion(e)
	}
	if result := message.GetResult(); len(result.GetPath())+len(result.GetPoints()) > 0 {
		p.writeEnd(result)
	}
	return p.out.Flush() // reports any earlier failure to write, too
}

// A state is a cell, with the move that arrived there and the length of its run. In an any-angle
// trace it has neither, and may be the cell's top left corner.
type state struct {
	row, col, move, run int32
	corner              bool
}

func standingAt(cell *pb.Cell) state { return state{cell.GetRow(), cell.GetCol(), noMove, 0, false} }

func (p *Posthoc) longestRun() int { return max(p.m.turns.MinRun, p.m.turns.MaxRun) }

// id numbers a state from 1, because Posthoc takes 0 for none.
func (p *Posthoc) id(s state) int64 {
	cell := int64(s.row)*int64(p.m.width) + int64(s.col)
	if s.corner {
		cell += int64(p.m.width) * int64(p.m.height)
	}
	if !p.m.turns.Matter() {
		return 1 + cell
	}
	arrival := cell*int64(len(p.moves)+len(p.m.links)+1) + int64(s.move-noMove)
	return 1 + arrival*int64(p.longestRun()+1) + int64(s.run)
}

// begin opens an event, for the caller to add to and close.
func (p *Posthoc) begin(kind string, s state, parent int64) {
	at := client.PointOf(&pb.Discovery{Row: s.row, Col: s.col, Corner: s.corner})
	fmt.Fprintf(p.out, "  - {type: %s, id: %d, x: %s, y: %s", kind, p.id(s), decimal(at.GetCol()), decimal(at.GetRow()))
	if parent != 0 {
		fmt.Fprintf(p.out, ", pId: %d", parent)
	}
	if s.move != noMove && len(p.moves) > 0 {
		fmt.Fprintf(p.out, ", move: %d", s.move)
	}
	if s.run != 0 {
		fmt.Fprintf(p.out, ", run: %d", s.run)
	}
}

func (p *Posthoc) writeStart() {
	// Mid-grey walls show on Posthoc's light theme and on its dark one.
	walls := mix(wallColor, noRoomColor, 0.5)
	fmt.Fprintf(p.out, posthocHeader, hex(walls), hex(frontierColor), hex(ramp(0.5)), hex(pathColor), hex(goalTileColor))
	p.begin("source", standingAt(p.query.GetStart()), 0)
	fmt.Fprint(p.out, ", walls: [")
	span, comma := p.m.span, ""
	for r, closed := range runs(&p.m.board, p.m.mostlyClosed) {
		if closed {
			fmt.Fprintf(p.out, "%s[%d, %d, %d, %d]", comma, r.col*span, r.row*span, r.length*span, span)
			comma = ", "
		}
	}
	fmt.Fprint(p.out, "]}\n")
	for _, goal := range goalsOf(p.query) {
		p.begin("destination", standingAt(goal), 0)
		fmt.Fprint(p.out, "}\n")
	}
}

func (p *Posthoc) writeExpansion(e *pb.Expansion) {
	expanded := state{e.GetRow(), e.GetCol(), noMove, e.GetRun(), e.GetCorner()}
	if e.Move != nil {
		expanded.move = e.GetMove()
	}
	id := p.id(expanded)
	p.last, p.lastParent = expanded, p.parents[id]
	p.begin("expanding", expanded, p.parents[id])
	fmt.Fprintf(p.out, ", g: %s, h: %s, f: %s}\n", decimal(e.GetCost()), decimal(e.GetEstimate()), decimal(e.GetCost()+e.GetEstimate()))
	delete(p.parents, id)
	for _, d := range e.GetDiscovered() {
		found := state{d.GetRow(), d.GetCol(), d.GetMove(), d.GetRun(), d.GetCorner()}
		p.parents[p.id(found)] = id
		p.begin("generating", found, id)
		fmt.Fprintf(p.out, ", g: %s}\n", decimal(d.GetCost()))
	}
}

func (p *Posthoc) writeEnd(result *pb.Result) {
	end, parent := p.endOf(result)
	p.begin("end", end, parent)
	fmt.Fprintf(p.out, ", g: %s, route: [", decimal(result.GetCost()))
	// The end comes twice, because Posthoc needs two points for a line.
	line, comma := client.Line(result), ""
	for _, at := range append(slices.Clip(line), line[len(line)-1]) {
		fmt.Fprintf(p.out, "%s{x: %s, y: %s}", comma, decimal(at.GetCol()+0.5), decimal(at.GetRow()+0.5))
		comma = ", "
	}
	fmt.Fprint(p.out, "]}\n")
}

// endOf needs every cell of a path to tell which state it ends in. An any-angle line has none.
func (p *Posthoc) endOf(result *pb.Result) (end state, parent int64) {
	switch path := result.GetPath(); len(path) {
	case 0:
		at := result.GetPoints()[len(result.GetPoints())-1]
		if end = standingAt(client.Cell(int(at.GetRow()), int(at.GetCol()))); end == p.last {
			parent = p.lastParent
		}
		return end, parent
	case 1:
		return p.stateAfter(path), 0
	default:
		return p.stateAfter(path), p.id(p.stateAfter(path[:len(path)-1]))
	}
}

// stateAfter returns the state that a path ends in.
func (p *Posthoc) stateAfter(path []*pb.Cell) state {
	end := len(path) - 1
	s := standingAt(path[end])
	if end == 0 {
		return s
	}
	last := p.m.step(path[end-1], path[end])
	if last.link != 0 {
		s.move = int32(len(p.moves) + last.link - 1)
		return s
	}
	s.move = int32(slices.IndexFunc(p.moves, func(move *pb.Offset) bool {
		return p.m.outline.Step(last.from, pathfindpb.Offset(move)) == last.to
	}))
	for i := end; i > 0 && int(s.run) < p.longestRun() && p.m.step(path[i-1], path[i]).goesOn(last); i-- {
		s.run++
	}
	return s
}

// decimal avoids exponents, which YAML 1.1 and 1.2 read differently.
func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
