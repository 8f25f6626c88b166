package service

import (
	"iter"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/reply"
	"example.com/gridpath/server/internal/request"
	"example.com/gridpath/server/internal/search"
)

// fieldCellBytes is the most that a cell's cost and move take, encoded or not.
const fieldCellBytes = 12

func (c *call) solveMatrix(req *pb.SolveMatrixRequest) (*pb.SolveMatrixResponse, error) {
	p, err := c.readProblem(req.Grid, req.Rules)
	if err != nil {
		return nil, err
	}
	query, err := request.Matrix(req, p.grid)
	if err != nil {
		return nil, err
	}
	solver, err := c.compile(p, false)
	if err != nil {
		return nil, err
	}
	session := c.newSession(c.meter, p, solver, nil)
	defer session.close()
	costs, err := session.Matrix(query.Sources, query.Targets, query.MaxCost)
	if err != nil {
		return nil, err
	}
	return &pb.SolveMatrixResponse{Costs: costs}, nil
}

func (c *call) solveField(req *pb.SolveFieldRequest) error {
	p, err := c.readProblem(req.Grid, req.Rules)
	if err != nil {
		return err
	}
	query, err := request.Field(req, p.grid, p.rules.Turns)
	if err != nil {
		return err
	}
	solver, err := c.compile(p, false)
	if err != nil {
		return err
	}
	session := c.newSession(c.meter, p, solver, nil)
	defer session.close()
	field, err := session.Field(query.Origins, query.ToOrigins, query.MaxCost)
	if err != nil {
		return err
	}
	return c.sendField(field, p, req.IncludeMoves)
}

func (c *call) sendField(field *search.Field, p *problem, includeMoves bool) error {
	width := p.grid.Width
	if err := c.meter.Reserve(streamBytes + 3*fieldCellBytes*int64(width)); err != nil {
		return err
	}
	for first, rows := range bands(p.grid, fieldCellBytes) {
		band := &pb.SolveFieldResponse{FirstRow: int32(first), Width: int32(width), Costs: make([]float64, rows*width)}
		if includeMoves {
			band.Moves, band.MoveList = make([]int32, rows*width), reply.Offsets(p.rules.Moves)
		}
		for row := range rows {
			var moves []int32
			if includeMoves {
				moves = band.Moves[row*width:][:width]
			}
			field.Row(first+row, band.Costs[row*width:][:width], moves)
		}
		if err := c.send(c.meter, band); err != nil {
			return err
		}
	}
	return nil
}

// bands yields the first row and the number of rows of each message that a grid
// is cut into. One row of the widest grid is still under 1 MiB.
func bands(g *grid.Grid, cellBytes int) iter.Seq2[int, int] {
	return func(yield func(first, rows int) bool) {
		rows := max(1, messageBytes/(g.Width*cellBytes))
		for first := 0; first < g.Height; first += rows {
			if !yield(first, min(rows, g.Height-first)) {
				return
			}
		}
	}
}
