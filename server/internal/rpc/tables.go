package rpc

import (
	"iter"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/rpc/reply"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

const (
	// fieldCellBytes is the most that a cell's cost and move take, encoded or not. One row of the
	// widest grid is still under 1 MiB.
	fieldCellBytes = 12
	// Each message wakes gRPC's writer, so a field's are as large as that can send at once.
	fieldMessageBytes = writeBuffer - 8<<10
)

func (c *call) solveMatrix(req *pb.SolveMatrixRequest) (*pb.SolveMatrixResponse, error) {
	p, err := c.readProblem(req.Grid, req.Rules)
	if err != nil {
		return nil, err
	}
	if int64(len(req.Sources))*int64(len(req.Targets)) > request.MaxMatrixEntries {
		return nil, fault.Invalid("targets", "%d sources by %d targets is past the limit of %d entries; split the matrix",
			len(req.Sources), len(req.Targets), request.MaxMatrixEntries)
	}
	query := pathfindpb.MatrixQuery(req)
	if err := query.Validate(p.Outline); err != nil {
		return nil, err
	}
	p.Queries = len(req.Sources) * len(req.Targets)
	m, err := c.compile(p, false)
	if err != nil {
		return nil, err
	}
	matrix, err := m.Matrix(c.ctx, query)
	c.counters.expansions.Add(int64(matrix.Expanded))
	c.catalog.PrepareIfWorthwhile(p)
	return &pb.SolveMatrixResponse{Costs: matrix.Costs, Revision: revisionField(p.Revision)}, err
}

func (c *call) solveField(req *pb.SolveFieldRequest) error {
	p, err := c.readProblem(req.Grid, req.Rules)
	if err != nil {
		return err
	}
	query, err := pathfindpb.FieldQuery(req)
	if err != nil {
		return err
	}
	if err := query.Validate(p.Outline, p.Rules); err != nil {
		return err
	}
	m, err := c.compile(p, req.Crop && catalog.BriefField(p, &query))
	if err != nil {
		return err
	}
	field, err := m.Field(c.ctx, query)
	if err != nil {
		return err
	}
	defer field.Release()
	c.counters.expansions.Add(int64(field.Expanded()))
	return c.sendField(field, p, req)
}

func (c *call) sendField(field *pathfind.Field, p *catalog.Problem, req *pb.SolveFieldRequest) error {
	out := fieldStream{call: c, area: pathfind.Rect{Bottom: p.Outline.Height, Right: p.Outline.Width}}
	if req.Crop {
		if out.area = field.Bounds(); out.area == (pathfind.Rect{}) {
			return nil
		}
	}
	out.band = &pb.SolveFieldResponse{
		FirstCol: int32(out.area.Left), Width: int32(out.area.Width()), TotalHeight: int32(out.area.Height()), Revision: revisionField(p.Revision),
	}
	out.cut = banding{pathfind.Outline{Width: out.area.Width(), Height: out.area.Height()}, request.DoubleBytes, fieldMessageBytes}
	if req.IncludeMoves {
		out.moves = reply.ListMoves(p.Rules, p.Outline)
		out.band.MoveList, out.cut.cellBytes = out.moves.Offsets, fieldCellBytes
	}
	if err := c.meter.Reserve(out.cut.streamBytes()); err != nil {
		return err
	}
	if len(req.Headings) == 0 {
		return out.send(field)
	}
	for _, out.band.Heading = range req.Headings {
		if err := out.send(field.Facing(pathfindpb.Offset(out.band.Heading))); err != nil {
			return err
		}
	}
	return nil
}

// A fieldStream sends the same area of one field after another.
type fieldStream struct {
	call *call
	area pathfind.Rect
	cut  banding
	// moves is nil unless they are asked for.
	moves *reply.MoveList
	// All of a message but its costs is copied by the time that it is sent, so these serve every band.
	band   *pb.SolveFieldResponse
	arrows []pathfind.Arrow
}

func (s *fieldStream) send(field *pathfind.Field) error {
	for first, rows := range s.cut.bands() {
		area := pathfind.Rect{Top: s.area.Top + first, Left: s.area.Left, Bottom: s.area.Top + first + rows, Right: s.area.Right}
		s.band.FirstRow, s.band.Moves = int32(area.Top), s.band.Moves[:0]
		s.band.Costs = field.AppendRect(reply.NewBand(rows*area.Width()), area)
		for row := area.Top; s.moves != nil && row < area.Bottom; row++ {
			s.arrows = field.AppendRectArrows(s.arrows[:0], pathfind.Rect{Top: row, Left: area.Left, Bottom: row + 1, Right: area.Right})
			s.band.Moves = s.moves.AppendNumbers(s.band.Moves, s.arrows)
		}
		if err := s.call.send(s.band); err != nil {
			return err
		}
	}
	return nil
}

// A banding cuts a grid into messages of whole rows.
type banding struct {
	pathfind.Outline
	cellBytes, messageBytes int
}

func (b banding) rows() int { return max(1, b.messageBytes/(b.Width*b.cellBytes)) }

// streamBytes allows for a band being built, and those that gRPC queues.
func (b banding) streamBytes() int64 {
	const copies = 4
	return streamBytes + copies*int64(min(b.rows(), b.Height)*b.Width*b.cellBytes)
}

// bands yields the first row and the number of rows of each message.
func (b banding) bands() iter.Seq2[int, int] {
	return func(yield func(first, rows int) bool) {
		for first, rows := 0, b.rows(); first < b.Height; first += rows {
			if !yield(first, min(rows, b.Height-first)) {
				return
			}
		}
	}
}
