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
	if err := query.Validate(p.Grid); err != nil {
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
	if err := query.Validate(p.Grid, p.Rules); err != nil {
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
	width, moveList := p.Grid.Width, reply.ListMoves(p.Rules)
	if err := c.meter.Reserve(streamBytes + 5*fieldCellBytes*int64(width)); err != nil {
		return err
	}
	var moves []pathfind.Offset
	for first, rows := range bands(p.Grid, fieldCellBytes) {
		band := &pb.SolveFieldResponse{FirstRow: int32(first), Width: int32(width), Costs: make([]float64, 0, rows*width), Revision: revisionField(p.Revision)}
		if includeMoves {
			band.Moves, band.MoveList = make([]int32, 0, rows*width), moveList.Offsets
		}
		for row := first; row < first+rows; row++ {
			band.Costs = field.AppendRow(band.Costs, row)
			if includeMoves {
				moves = field.AppendRowMoves(moves[:0], row)
				band.Moves = moveList.AppendIndexes(band.Moves, moves)
			}
		}
		if err := c.send(band); err != nil {
			return err
		}
	}
	return nil
}

// bands yields the first row and the number of rows of each message that a grid
// is cut into. One row of the widest grid is still under 1 MiB.
func bands(g pathfind.Grid, cellBytes int) iter.Seq2[int, int] {
	return func(yield func(first, rows int) bool) {
		rows := max(1, messageBytes/(g.Width*cellBytes))
		for first := 0; first < g.Height; first += rows {
			if !yield(first, min(rows, g.Height-first)) {
				return
			}
		}
	}
}
