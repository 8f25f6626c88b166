package request

import (
	"cmp"
	"math"
	"slices"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
)

// Rules reads all of the rules but `blocked`, which belongs to a single call.
func Rules(r *pb.Rules) (grid.Rules, error) {
	rules := grid.DefaultRules()
	if r == nil {
		return rules, nil
	}
	rules.StepCost, rules.AgentRadius = valueOr(r.StepCost, 1), r.AgentRadius
	if t := r.Turns; t != nil {
		rules.Turns = grid.Turns{Cost: t.Cost, CostPer90: t.CostPer90, MaxAngle: valueOr(t.MaxAngle, 180)}
	}
	var movesErr error
	rules.Moves, movesErr = moves(r)
	return rules, Within("rules", cmp.Or(
		movesErr,
		checkRange("step_cost", rules.StepCost, MaxPrice),
		reprice(&rules.Weights, r.Terrain),
		checkRange("turns.cost", rules.Turns.Cost, MaxPrice),
		checkRange("turns.cost_per90", rules.Turns.CostPer90, MaxPrice),
		checkRange("turns.max_angle", rules.Turns.MaxAngle, 180),
		checkRange("agent_radius", rules.AgentRadius, MaxAgentRadius),
	))
}

func valueOr(value *float64, unset float64) float64 {
	if value == nil {
		return unset
	}
	return *value
}

var cornerRules = map[pb.Corners]grid.Corners{
	pb.Corners_CORNERS_UNSPECIFIED: grid.BothOpen,
	pb.Corners_CORNERS_BOTH_OPEN:   grid.BothOpen,
	pb.Corners_CORNERS_ONE_OPEN:    grid.OneOpen,
	pb.Corners_CORNERS_ANY:         grid.AnyCorners,
}

func moves(r *pb.Rules) ([]grid.Move, error) {
	corners, known := cornerRules[r.Corners]
	hasDiagonals := r.MoveSet == pb.MoveSet_MOVE_SET_OCTILE || r.MoveSet == pb.MoveSet_MOVE_SET_KING
	switch {
	case !known:
		return nil, unknownEnum("corners", r.Corners)
	case len(r.Moves) > 0 && r.MoveSet != pb.MoveSet_MOVE_SET_UNSPECIFIED:
		return nil, Invalid("moves", "cannot be combined with move_set; give one or the other")
	case r.Corners != pb.Corners_CORNERS_UNSPECIFIED && !hasDiagonals:
		return nil, Invalid("corners", "only applies to MOVE_SET_OCTILE and MOVE_SET_KING; leave it out")
	case len(r.Moves) > 0:
		return customMoves(r.Moves)
	}
	switch r.MoveSet {
	case pb.MoveSet_MOVE_SET_UNSPECIFIED, pb.MoveSet_MOVE_SET_ORTHOGONAL:
		return grid.Orthogonal(), nil
	case pb.MoveSet_MOVE_SET_OCTILE:
		return grid.Octile(corners), nil
	case pb.MoveSet_MOVE_SET_KING:
		return grid.King(corners), nil
	case pb.MoveSet_MOVE_SET_KNIGHT:
		return grid.Knight(), nil
	case pb.MoveSet_MOVE_SET_DEATH_KNIGHT:
		return grid.DeathKnight(), nil
	}
	return nil, unknownEnum("move_set", r.MoveSet)
}

func customMoves(list []*pb.Move) ([]grid.Move, error) {
	moves := make([]grid.Move, 0, len(list))
	for i, m := range list {
		move, err := customMove(m)
		if earlier := slices.IndexFunc(moves, func(m grid.Move) bool { return m.Offset == move.Offset }); earlier >= 0 {
			err = Invalid("", "has the same offset as moves[%d]; keep one of them", earlier)
		}
		if err != nil {
			return nil, Within(element("moves", i), err)
		}
		moves = append(moves, move)
	}
	return moves, nil
}

func customMove(m *pb.Move) (grid.Move, error) {
	move := grid.Move{Offset: grid.Offset{DRow: int(m.DRow), DCol: int(m.DCol)}, Cost: valueOr(m.Cost, 1), Needed: len(m.Clear)}
	if move.Offset == (grid.Offset{}) {
		return move, Invalid("", "goes nowhere; d_row and d_col cannot both be 0")
	}
	for i, o := range m.Clear {
		if err := checkReach(offset(o)); err != nil {
			return move, Within(element("clear", i), err)
		}
		move.Clear = append(move.Clear, offset(o))
	}
	return move, cmp.Or(checkReach(move.Offset), checkRange("cost", move.Cost, MaxPrice))
}

func checkReach(o grid.Offset) error {
	if o.Reach() > MaxMoveOffset {
		return Invalid("", "is (%d,%d), but d_row and d_col must be from -%d to %[3]d", o.DRow, o.DCol, MaxMoveOffset)
	}
	return nil
}

func reprice(weights *[256]float64, terrain []*pb.Terrain) error {
	var seen [256]bool
	for i, t := range terrain {
		weight := valueOr(t.Weight, math.Inf(1))
		var err error
		switch {
		case t.Value < 0 || t.Value > 255:
			err = Invalid("value", "is %d, but must be from 0 to 255", t.Value)
		case seen[t.Value]:
			err = Invalid("value", "%d is listed twice; keep one entry for it", t.Value)
		case t.Wall == (t.Weight != nil):
			err = Invalid("", "needs exactly one of weight and wall")
		case !t.Wall:
			err = checkRange("weight", weight, MaxPrice)
		}
		if err != nil {
			return Within(element("terrain", i), err)
		}
		seen[t.Value], weights[t.Value] = true, weight
	}
	return nil
}
