package rpc_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/rpc"
)

func TestSolveAgreesWithNaive(t *testing.T) {
	h := start(t, rpc.Config{})
	runProblems(t, 150, func(p *enginetest.Problem) {
		q := p.Query()
		req := &pb.SolveRequest{Grid: gridMessage(p), Rules: rulesMessage(p), Query: queryMessage(q)}
		for algorithm := range pb.Algorithm_name {
			req.Options = &pb.Options{Algorithm: pb.Algorithm(algorithm)}
			p.Check(q, readResult(p, must(h.Solve(h.ctx, req)).Result))
		}
	})
}

func TestStoredBatchesAndMatricesAgreeWithNaive(t *testing.T) {
	h := start(t, rpc.Config{})
	runProblems(t, 40, func(p *enginetest.Problem) {
		stored, rules := h.put(gridMessage(p)), rulesMessage(p)
		if p.Rand.IntN(2) == 0 {
			must(h.PrepareGrid(h.ctx, &pb.PrepareGridRequest{Grid: stored, Rules: rules}))
		}
		queries := []route.Query{p.Query(), p.PlainQuery(), p.Query(), p.PlainQuery()}
		results := batchResults(p, must(readAll(h.SolveBatch(h.ctx, &pb.SolveBatchRequest{Grid: stored, Rules: rules, Queries: each(queries, queryMessage)}))))
		for i, q := range queries {
			p.Check(q, readResult(p, results[i]))
		}

		sources, targets, maxCost := enginetest.Cells(p.Rand, p.Grid, 3), enginetest.Cells(p.Rand, p.Grid, 3), enginetest.MaxCost(p.Rand)
		p.CheckMatrix(sources, targets, maxCost, must(h.SolveMatrix(h.ctx, &pb.SolveMatrixRequest{
			Grid: stored, Rules: rules, Sources: each(sources, cellMessage), Targets: each(targets, cellMessage), MaxCost: bound(maxCost),
		})).Costs)
	})
}

func TestFieldsAgreeWithSolve(t *testing.T) {
	h := start(t, rpc.Config{})
	runProblems(t, 60, func(p *enginetest.Problem) {
		origin, inward := cellMessage(p.PlainQuery().Start), p.Rand.IntN(2) == 0
		req := &pb.SolveFieldRequest{
			Grid: gridMessage(p), Rules: rulesMessage(p), Origins: []*pb.Cell{origin},
			MaxCost: bound(enginetest.MaxCost(p.Rand)), IncludeMoves: !p.Rules.Turns.Matter(),
		}
		if inward {
			req.Direction = pb.Direction_DIRECTION_TO_ORIGINS
		}
		field := joinField(p, must(readAll(h.SolveField(h.ctx, req))))
		for _, probe := range enginetest.Cells(p.Rand, p.Grid, 5) {
			query := &pb.Query{Start: origin, Goal: cellMessage(probe), MaxCost: req.MaxCost}
			if inward {
				query.Start, query.Goal = query.Goal, query.Start
			}
			want := math.Inf(1)
			if result := must(h.Solve(h.ctx, &pb.SolveRequest{Grid: req.Grid, Rules: req.Rules, Query: query})).Result; result.Cost != nil {
				want = *result.Cost
			}
			if got := field.Costs[probe.Row*p.Grid.Width+probe.Col]; !p.SameCost(got, want) {
				p.Fatalf("the field has %v at %v, but Solve says %v", got, probe, want)
			}
			if req.IncludeMoves && !math.IsInf(want, 1) && followField(p, field, probe, inward) != readCell(origin) {
				p.Fatalf("the moves from %v do not lead to the origin", probe)
			}
		}
	})
}

// runProblems is [enginetest.Run] for what the API can ask, and its replies can tell apart.
func runProblems(t *testing.T, count int, test func(*enginetest.Problem)) {
	enginetest.RunPlain(t, count, func(p *enginetest.Problem) {
		if p.Rand.IntN(2) == 0 {
			p.Reshape(grid.AllTraits)
		}
		if p.Grid.Layout != grid.Square { // It has only custom moves, which need all of their clear cells.
			p.Rules.Moves = each(p.Rules.Moves, func(m grid.Move) grid.Move { m.Needed = len(m.Clear); return m })
		}
		keepDistinctLinks(p)
	}, test)
}

// keepDistinctLinks lets a path's cells tell which move or link each step took.
func keepDistinctLinks(p *enginetest.Problem) {
	var kept []grid.Link
	for _, link := range p.Grid.Links {
		if moveBetween(p, link.From, link.To) < 0 && linkBetween(kept, link.From, link.To) < 0 {
			kept = append(kept, link)
		}
	}
	p.Grid.Links = kept
}

func moveBetween(p *enginetest.Problem, from, to grid.Cell) int {
	return slices.IndexFunc(p.Rules.Moves, func(m grid.Move) bool { return p.Grid.Step(from, m.Offset) == to })
}

func linkBetween(links []grid.Link, from, to grid.Cell) int {
	return slices.IndexFunc(links, func(l grid.Link) bool { return l.From == from && l.To == to })
}

func followField(p *enginetest.Problem, field *pb.SolveFieldResponse, at grid.Cell, inward bool) grid.Cell {
	for range field.Moves {
		move := field.Moves[at.Row*int(field.Width)+at.Col]
		switch link := int(move) - len(field.MoveList); {
		case move < 0:
			return at
		case link >= 0 && inward:
			at = p.Grid.Links[link].To
		case link >= 0:
			at = p.Grid.Links[link].From
		case inward:
			at = p.Grid.Step(at, readOffset(field.MoveList[move]))
		default:
			at = p.Grid.Step(at, readOffset(field.MoveList[move]).Times(-1))
		}
	}
	return at
}

func each[From, To any](values []From, convert func(From) To) (converted []To) {
	for _, value := range values {
		converted = append(converted, convert(value))
	}
	return converted
}

func cellMessage(c grid.Cell) *pb.Cell { return cell(c.Row, c.Col) }

func offsetMessage(o grid.Offset) *pb.Offset {
	if o == (grid.Offset{}) {
		return nil
	}
	return &pb.Offset{DRow: int32(o.DRow), DCol: int32(o.DCol)}
}

func bound(maxCost float64) *float64 {
	if math.IsInf(maxCost, 1) {
		return nil
	}
	return &maxCost
}

func gridMessage(p *enginetest.Problem) *pb.Grid {
	g := valuesMessage(p)
	g.Weights, g.Heights = p.Grid.Weights, p.Grid.Heights
	g.Layout, g.WrapRows, g.WrapCols = pb.Layout_LAYOUT_SQUARE+pb.Layout(p.Grid.Layout), p.Grid.Period.DRow > 0, p.Grid.Period.DCol > 0
	g.Links = each(p.Grid.Links, func(l grid.Link) *pb.Link {
		return &pb.Link{From: cellMessage(l.From), To: cellMessage(l.To), Cost: &l.Cost}
	})
	return g
}

// valuesMessage picks between bytes and text.
func valuesMessage(p *enginetest.Problem) *pb.Grid {
	if p.Grid.Values == nil || p.Rand.IntN(2) == 0 {
		return &pb.Grid{Width: int32(p.Grid.Width), Height: int32(p.Grid.Height), Cells: p.Grid.Values}
	}
	text := &pb.Grid{Legend: map[string]int32{"~": 2, "9": 9, "산": 200}}
	letters := map[byte]rune{0: '#', 1: '.', 2: '~', 9: '9', 200: '산'}
	for row := range slices.Chunk(p.Grid.Values, p.Grid.Width) {
		text.Rows = append(text.Rows, string(each(row, func(value byte) rune { return letters[value] })))
	}
	return text
}

func rulesMessage(p *enginetest.Problem) *pb.Rules {
	rules := movesMessage(p.Rules.Moves, p.Grid.Layout)
	rules.StepCost, rules.Blocked, rules.Occupied = &p.Rules.StepCost, each(p.Blocked, cellMessage), each(p.Occupied, cellMessage)
	rules.Turns = &pb.Turns{Cost: p.Rules.Turns.Cost, CostPer90: p.Rules.Turns.CostPer90, MaxAngle: &p.Rules.Turns.MaxAngle}
	rules.Turns.MinRun, rules.Turns.MaxRun = int32(p.Rules.Turns.MinRun), int32(p.Rules.Turns.MaxRun)
	if p.Rules.MeanCharge {
		rules.Charge = pb.Charge_CHARGE_MEAN
	}
	if c := p.Rules.Climb; c.Applies {
		rules.Climb = &pb.Climb{MaxUp: bound(c.MaxUp), MaxDown: bound(c.MaxDown), CostUp: c.CostUp, CostDown: c.CostDown}
	}
	body := p.Rules.Body
	rules.AgentRadius, rules.AgentSize, rules.Margin = body.Radius, int32(body.Size), &pb.Margin{Distance: body.Margin.Distance, Weight: body.Margin.Weight}
	for _, t := range p.Rules.Terrain {
		rules.Terrain = append(rules.Terrain, &pb.Terrain{Value: int32(t.Value), Weight: bound(t.Weight), Wall: math.IsInf(t.Weight, 1), Exits: each(t.Exits, offsetMessage)})
	}
	return rules
}

func movesMessage(moves []grid.Move, layout grid.Layout) *pb.Rules {
	presets := map[*pb.Rules][]grid.Move{
		{MoveSet: pb.MoveSet_MOVE_SET_ORTHOGONAL}:   grid.Orthogonal(),
		{MoveSet: pb.MoveSet_MOVE_SET_KNIGHT}:       grid.Knight(),
		{MoveSet: pb.MoveSet_MOVE_SET_DEATH_KNIGHT}: grid.DeathKnight(),
	}
	for name, corners := range map[pb.Corners]grid.Corners{
		pb.Corners_CORNERS_BOTH_OPEN: grid.BothOpen, pb.Corners_CORNERS_ONE_OPEN: grid.OneOpen, pb.Corners_CORNERS_ANY: grid.AnyCorners,
	} {
		presets[&pb.Rules{MoveSet: pb.MoveSet_MOVE_SET_OCTILE, Corners: name}] = grid.Octile(corners)
		presets[&pb.Rules{MoveSet: pb.MoveSet_MOVE_SET_KING, Corners: name}] = grid.King(corners)
	}
	for rules, preset := range presets {
		if layout == grid.Square && reflect.DeepEqual(moves, preset) {
			return rules
		}
	}
	return &pb.Rules{Moves: each(moves, func(m grid.Move) *pb.Move {
		return &pb.Move{DRow: int32(m.DRow), DCol: int32(m.DCol), Cost: &m.Cost, Clear: each(m.Clear, offsetMessage)}
	})}
}

func queryMessage(q route.Query) *pb.Query {
	message := &pb.Query{
		Start: cellMessage(q.Start), Goals: each(q.Goals, cellMessage), MaxCost: bound(q.MaxCost), Closest: q.Closest,
		StartHeading: offsetMessage(q.StartHeading), GoalHeading: offsetMessage(q.GoalHeading),
	}
	if len(q.Goals) == 1 {
		message.Goal, message.Goals = message.Goals[0], nil
	}
	return message
}

func readCell(c interface {
	GetRow() int32
	GetCol() int32
}) grid.Cell {
	return grid.Cell{Row: int(c.GetRow()), Col: int(c.GetCol())}
}

func readOffset(o *pb.Offset) grid.Offset { return grid.Offset{DRow: int(o.DRow), DCol: int(o.DCol)} }

func readResult(p *enginetest.Problem, r *pb.Result) route.Result {
	result := route.Result{
		Outcome: route.Outcome(r.Outcome), NoRoom: r.NoRoom, Partial: r.Partial, HasPath: r.Cost != nil,
		Cost: r.GetCost(), Steps: int(r.Steps), Turns: int(r.Turns),
	}
	for i, at := range r.Path {
		if i == 0 {
			result.Path.Start = readCell(at)
			continue
		}
		from, to := readCell(r.Path[i-1]), readCell(at)
		if link := linkBetween(p.Grid.Links, from, to); link >= 0 {
			result.Path.Legs = append(result.Path.Legs, route.Leg{Offset: from.To(to), Count: 1, Link: 1 + link})
		} else {
			result.Path.Legs = route.AppendLeg(result.Path.Legs, p.Rules.Moves[moveBetween(p, from, to)].Offset, 1)
		}
	}
	return result
}
