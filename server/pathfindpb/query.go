package pathfindpb

import (
	"cmp"
	"errors"
	"strings"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/pathfind"
)

// Query reads a query with its options' algorithm, and validates it on a grid.
func Query(q *pb.Query, options *pb.Options, g pathfind.Outline) (pathfind.Query, error) {
	query, _, err := readQuery(q, options, g, nil)
	return query, cmp.Or(fault.Within("query", err), checkAlgorithm(options))
}

// Queries is Query for each of a batch.
func Queries(list []*pb.Query, options *pb.Options, g pathfind.Outline) (queries []pathfind.Query, err error) {
	if len(list) == 0 {
		return nil, fault.Invalid("queries", "needs at least one query")
	}
	queries, goals := make([]pathfind.Query, len(list)), make([]pathfind.Cell, 0, len(list))
	for i, q := range list {
		queries[i], goals, err = readQuery(q, options, g, goals)
		if err != nil {
			return nil, fault.Within(fault.Element("queries", i), err)
		}
	}
	return queries, checkAlgorithm(options)
}

func checkAlgorithm(options *pb.Options) error {
	if pb.Algorithm_name[int32(options.GetAlgorithm())] == "" {
		return fault.UnknownEnum("options.algorithm", options.Algorithm)
	}
	return nil
}

// readQuery keeps a single goal at the end of goals, so that a batch allocates once.
func readQuery(q *pb.Query, options *pb.Options, g pathfind.Outline, goals []pathfind.Cell) (pathfind.Query, []pathfind.Cell, error) {
	if err := checkShape(q); err != nil {
		return pathfind.Query{}, nil, err
	}
	query := pathfind.Query{
		Start: Cell(q.Start), Goals: Cells(q.Goals), StartHeading: Offset(q.StartHeading), GoalHeading: Offset(q.GoalHeading),
		MaxCost: q.MaxCost, Closest: q.Closest, Snap: q.Snap,
	}
	if q.Goal != nil {
		goals = append(goals, Cell(q.Goal))
		query.Goals = goals[len(goals)-1 : len(goals) : len(goals)]
	}
	if invalid, ok := errors.AsType[*pathfind.Error](query.Validate(g)); ok {
		field := strings.TrimPrefix(invalid.Field, "query.")
		if field == "goals[0]" && q.Goal != nil {
			field = "goal"
		}
		return pathfind.Query{}, nil, &pathfind.Error{Field: field, Problem: invalid.Problem}
	}
	query.Algorithm = pathfind.Algorithm(options.GetAlgorithm())
	query.Smooth = options.GetSmooth()
	query.OmitPath = options.GetPathFormat() == pb.PathFormat_PATH_FORMAT_NONE && !options.GetDraw() && !query.Smooth
	return query, goals, nil
}

func checkShape(q *pb.Query) error {
	switch {
	case q.GetStart() == nil:
		return fault.Invalid("start", "is required")
	case q.Goal == nil && len(q.Goals) == 0:
		return fault.Invalid("goal", "is required, unless goals is given")
	case q.Goal != nil && len(q.Goals) > 0:
		return fault.Invalid("goals", "cannot be combined with goal; give one or the other")
	}
	return cmp.Or(checkHeading("start_heading", q.StartHeading), checkHeading("goal_heading", q.GoalHeading))
}

func checkHeading(field string, heading *pb.Offset) error {
	if heading != nil && Offset(heading) == (pathfind.Offset{}) {
		return fault.Invalid(field, "is (0,0), which points nowhere; give a direction or leave it out")
	}
	return nil
}

// MatrixQuery reads what is particular to a SolveMatrix request.
func MatrixQuery(r *pb.SolveMatrixRequest) pathfind.MatrixQuery {
	return pathfind.MatrixQuery{Sources: Cells(r.Sources), Targets: Cells(r.Targets), MaxCost: r.MaxCost}
}

// FieldQuery reads what is particular to a SolveField request.
func FieldQuery(r *pb.SolveFieldRequest) (pathfind.FieldQuery, error) {
	if pb.Direction_name[int32(r.Direction)] == "" {
		return pathfind.FieldQuery{}, fault.UnknownEnum("direction", r.Direction)
	}
	for i, heading := range r.Headings {
		if err := checkHeading("", cmp.Or(heading, &pb.Offset{})); err != nil {
			return pathfind.FieldQuery{}, fault.Within(fault.Element("headings", i), err)
		}
	}
	return pathfind.FieldQuery{
		Origins: Cells(r.Origins), ToOrigins: r.Direction == pb.Direction_DIRECTION_TO_ORIGINS, OriginHeading: Offset(r.OriginHeading),
		MaxCost: r.MaxCost, IncludeMoves: r.IncludeMoves,
	}, checkHeading("origin_heading", r.OriginHeading)
}
