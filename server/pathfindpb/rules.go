package pathfindpb

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/pathfind"
)

// Rules reads all of the rules but the Obstacles. The message may be nil. The library's
// enums have the numbers of the API's.
func Rules(r *pb.Rules) (pathfind.Rules, error) {
	if r == nil {
		return pathfind.Rules{}, nil
	}
	rules := pathfind.Rules{
		MoveSet: pathfind.MoveSet(r.MoveSet), Moves: convertAll(r.Moves, move), Corners: pathfind.Corners(r.Corners), StepCost: r.StepCost,
		Charge: pathfind.Charge(r.Charge), AgentRadius: r.AgentRadius, AgentSize: int(r.AgentSize),
		Margin: pathfind.Margin{Distance: r.Margin.GetDistance(), Weight: r.Margin.GetWeight()},
	}
	if t := r.Turns; t != nil {
		rules.Turns = pathfind.Turns{Cost: t.Cost, CostPer90: t.CostPer90, MaxAngle: t.MaxAngle, MinRun: int(t.MinRun), MaxRun: int(t.MaxRun)}
	}
	if c := r.Climb; c != nil {
		rules.Climb = &pathfind.Climb{MaxUp: c.MaxUp, MaxDown: c.MaxDown, CostUp: c.CostUp, CostDown: c.CostDown}
	}
	for i, t := range r.Terrain {
		value, err := byteValue("value", t.Value)
		if err != nil {
			return pathfind.Rules{}, fault.Within(fault.Element("rules.terrain", i), err)
		}
		rules.Terrain = append(rules.Terrain, pathfind.Terrain{Value: value, Weight: t.Weight, Wall: t.Wall, Exits: convertAll(t.Exits, Offset)})
	}
	return rules, nil
}

func move(m *pb.Move) pathfind.Move {
	return pathfind.Move{DRow: int(m.DRow), DCol: int(m.DCol), Cost: m.Cost, Clear: convertAll(m.Clear, Offset)}
}

// Obstacles reads the part of the rules that belongs to a single call.
func Obstacles(r *pb.Rules) pathfind.Obstacles {
	return pathfind.Obstacles{Blocked: Cells(r.GetBlocked()), Occupied: Cells(r.GetOccupied())}
}
