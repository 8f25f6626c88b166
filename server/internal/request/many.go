package request

import (
	"cmp"
	"math"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
)

// A MatrixQuery asks for the cost from every source to every target.
type MatrixQuery struct {
	Sources, Targets []grid.Cell
	MaxCost          float64
}

// Matrix reads what is particular to a SolveMatrix request.
func Matrix(r *pb.SolveMatrixRequest, g *grid.Grid) (MatrixQuery, error) {
	if int64(len(r.Sources))*int64(len(r.Targets)) > MaxMatrixEntries {
		return MatrixQuery{}, Invalid("targets", "%d sources by %d targets is past the limit of %d entries; split the matrix",
			len(r.Sources), len(r.Targets), MaxMatrixEntries)
	}
	sources, sourcesErr := requiredCells("sources", r.Sources, g)
	targets, targetsErr := requiredCells("targets", r.Targets, g)
	return MatrixQuery{Sources: sources, Targets: targets, MaxCost: valueOr(r.MaxCost, math.Inf(1))},
		cmp.Or(sourcesErr, targetsErr, checkRange("max_cost", r.GetMaxCost(), MaxPrice))
}

// A FieldQuery asks for the cost between every cell and the cheapest origin.
type FieldQuery struct {
	Origins   []grid.Cell
	ToOrigins bool
	MaxCost   float64
}

// Field reads what is particular to a SolveField request.
func Field(r *pb.SolveFieldRequest, g *grid.Grid, turns grid.Turns) (FieldQuery, error) {
	switch {
	case pb.Direction_name[int32(r.Direction)] == "":
		return FieldQuery{}, unknownEnum("direction", r.Direction)
	case r.IncludeMoves && turns.Matter():
		return FieldQuery{}, Invalid("include_moves", "cannot be used when turns matter, because the best move then depends "+
			"on the heading; leave out this or rules.turns")
	}
	origins, err := requiredCells("origins", r.Origins, g)
	return FieldQuery{
		Origins:   origins,
		ToOrigins: r.Direction == pb.Direction_DIRECTION_TO_ORIGINS,
		MaxCost:   valueOr(r.MaxCost, math.Inf(1)),
	}, cmp.Or(err, checkRange("max_cost", r.GetMaxCost(), MaxPrice))
}
