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

// fieldCellBytes is the most that a cell's cost and move take, encoded or not.
const fieldCellBytes = 12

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
	m, err := c.compile(p, false)
	if err != nil {
		return err
	}
	field, err := m.Field(c.ctx, query)
	if err != nil {
		return err
	}
	defer field.Release()
	c.counters.expansions.Add(int64(field.Expanded()))
	return c.sendField(field, p, query.IncludeMoves)
}

func (c *call) sendField(field *pathfind.Field, p *catalog.Problem, includeMoves bool) error {
	width, moveList := p.Outline.Width, reply.ListMoves(p.Rules, p.Outline)
	if err := c.meter.Reserve(bandStreamBytes(width, fieldCellBytes)); err != nil {
		return err
	}
	band := &pb.SolveFieldResponse{Width: int32(width), Revision: revisionField(p.Revision)}
	if includeMoves {
		band.MoveList = moveList.Offsets
	}
	var arrows []pathfind.Arrow
	for first, rows := range bands(p.Outline, fieldCellBytes) {
		// A message is encoded by the time that it is sent, so its lists can be used again.
		band.FirstRow, band.Costs, band.Moves = int32(first), band.Costs[:0], band.Moves[:0]
		for row := first; row < first+rows; row++ {
			band.Costs = field.AppendRow(band.Costs, row)
			if includeMoves {
				arrows = field.AppendRowArrows(arrows[:0], row)
				band.Moves = moveList.AppendNumbers(band.Moves, arrows)
			}
		}
		if err := c.send(band); err != nil {
			return err
		}
	}
	return nil
}

// bandStreamBytes is streamBytes for bands, which have at least one row.
func bandStreamBytes(width, cellBytes int) int64 { return streamBytes + 5*int64(cellBytes*width) }

// bands yields the first row and the number of rows of each message that a grid
// is cut into. One row of the widest field is still under 1 MiB.
func bands(g pathfind.Outline, cellBytes int) iter.Seq2[int, int] {
	return func(yield func(first, rows int) bool) {
		rows := max(1, messageBytes/(g.Width*cellBytes))
		for first := 0; first < g.Height; first += rows {
			if !yield(first, min(rows, g.Height-first)) {
				return
			}
		}
	}
}
