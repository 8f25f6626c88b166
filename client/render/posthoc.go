package render

import (
	"bufio"
	"fmt"
	"io"
	"strconv"

	pb "example.com/gridpath/gen/gridpath/v1"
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
	if result := message.GetResult(); len(result.GetPath()) > 0 {
		p.writeEnd(result)
	}
	return p.out.Flush() // reports any earlier failure to write, too
}

// id numbers a state from 1, because Posthoc takes 0 for none.
func (p *Posthoc) id(row, col, move int32) int64 {
	cell := int64(row)*int64(p.m.width) + int64(col)
	if !p.m.turnsMatter {
		return 1 + cell
	}
	return 1 + cell*int64(len(p.moves)+1) + int64(move-noMove)
}

// begin opens an event, for the caller to add to and close.
func (p *Posthoc) begin(kind string, row, col, move int32, parent int64) {
	fmt.Fprintf(p.out, "  - {type: %s, id: %d, x: %d, y: %d", kind, p.id(row, col, move), col, row)
	if parent != 0 {
		fmt.Fprintf(p.out, ", pId: %d", parent)
	}
	if move != noMove {
		fmt.Fprintf(p.out, ", move: %d", move)
	}
}

func (p *Posthoc) writeStart() {
	// Mid-grey walls show on Posthoc's light theme and on its dark one.
	walls := mix(wallColor, noRoomColor, 0.5)
	fmt.Fprintf(p.out, posthocHeader, hex(walls), hex(frontierColor), hex(ramp(0.5)), hex(pathColor), hex(goalTileColor))
	p.begin("source", p.query.GetStart().GetRow(), p.query.GetStart().GetCol(), noMove, 0)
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
		p.begin("destination", goal.GetRow(), goal.GetCol(), noMove, 0)
		fmt.Fprint(p.out, "}\n")
	}
}

func (p *Posthoc) writeExpansion(e *pb.Expansion) {
	move := int32(noMove)
	if e.Move != nil {
		move = e.GetMove()
	}
	id := p.id(e.GetRow(), e.GetCol(), move)
	p.begin("expanding", e.GetRow(), e.GetCol(), move, p.parents[id])
	fmt.Fprintf(p.out, ", g: %s, h: %s, f: %s}\n", decimal(e.GetCost()), decimal(e.GetEstimate()), decimal(e.GetCost()+e.GetEstimate()))
	delete(p.parents, id)
	for _, d := range e.GetDiscovered() {
		p.parents[p.id(d.GetRow(), d.GetCol(), d.GetMove())] = id
		p.begin("generating", d.GetRow(), d.GetCol(), d.GetMove(), id)
		fmt.Fprintf(p.out, ", g: %s}\n", decimal(d.GetCost()))
	}
}

// writeEnd needs every cell of the path to tell which state it ends in.
func (p *Posthoc) writeEnd(result *pb.Result) {
	path := result.GetPath()
	last := len(path) - 1
	var parent int64
	if last > 0 {
		parent = p.id(path[last-1].GetRow(), path[last-1].GetCol(), p.lastMove(path[:last]))
	}
	p.begin("end", path[last].GetRow(), path[last].GetCol(), p.lastMove(path), parent)
	fmt.Fprintf(p.out, ", g: %s, route: [", decimal(result.GetCost()))
	for _, cell := range path {
		fmt.Fprintf(p.out, "{x: %d.5, y: %d.5}, ", cell.GetCol(), cell.GetRow())
	}
	// The end comes twice, because Posthoc needs two points for a line.
	fmt.Fprintf(p.out, "{x: %d.5, y: %d.5}]}\n", path[last].GetCol(), path[last].GetRow())
}

func (p *Posthoc) lastMove(path []*pb.Cell) int32 {
	last := between(path[max(len(path)-2, 0)], path[len(path)-1])
	for i, move := range p.moves {
		if last == (offset{move.GetDRow(), move.GetDCol()}) {
			return int32(i)
		}
	}
	return noMove
}

// decimal avoids exponents, which YAML 1.1 and 1.2 read differently.
func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
