package pathfind_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"example.com/gridpath/server/pathfind"
)

// A road costs 100 a step, and 500 more for each turn.
func Example() {
	ctx := context.Background()
	grid, err := pathfind.ParseGrid([]string{"..#.", "....", ".#.#", "#..."}, nil)
	if err != nil {
		log.Fatal(err)
	}
	track, err := pathfind.Compile(ctx, grid, pathfind.Rules{StepCost: new(100.0), Turns: pathfind.Turns{Cost: 500}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := track.Solve(ctx, pathfind.Between(pathfind.Cell{}, pathfind.Cell{Row: 3, Col: 3}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Outcome, result.Cost, result.Steps, result.Turns)
	// Output: found 2100 6 3
}

// yard has a wall with a gap of one cell at the top, and one of two at the bottom.
func yard(rules pathfind.Rules) *pathfind.Map {
	grid, err := pathfind.ParseGrid([]string{
		".......",
		"...#...",
		"...#...",
		".......",
		".......",
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	m, err := pathfind.Compile(context.Background(), grid, rules)
	if err != nil {
		log.Fatal(err)
	}
	return m
}

func ExampleMap_Draw() {
	m, query := yard(pathfind.Rules{AgentSize: 2}), pathfind.Between(pathfind.Cell{Col: 1}, pathfind.Cell{Col: 4})
	result, _ := m.Solve(context.Background(), query)
	fmt.Print(m.Draw(query, result))
	// Output:
	// .S##G.#
	// .*##*.#
	// .*##*.#
	// .****.#
	// #######
}

// One result serves every query, so a prepared map allocates nothing.
func ExampleMap_SolveInto() {
	ctx, m := context.Background(), yard(pathfind.Rules{MoveSet: pathfind.Octile})
	if _, err := m.Prepare(ctx); err != nil {
		log.Fatal(err)
	}
	var result pathfind.Result
	for row := range 2 {
		if err := m.SolveInto(ctx, &result, pathfind.Between(pathfind.Cell{Row: row, Col: 2}, pathfind.Cell{Row: row, Col: 4})); err != nil {
			log.Fatal(err)
		}
		fmt.Println(slices.Collect(result.Path.Waypoints()))
	}
	// Output:
	// [{0 2} {0 4}]
	// [{1 2} {0 2} {0 4} {1 4}]
}

// Each unit starts on an occupied cell, and goes round the others.
func ExampleMap_Batch() {
	ctx, units := context.Background(), []pathfind.Cell{{Row: 0, Col: 0}, {Row: 0, Col: 3}}
	crowded, err := yard(pathfind.Rules{}).WithObstacles(ctx, pathfind.Obstacles{Occupied: units})
	if err != nil {
		log.Fatal(err)
	}
	var queries []pathfind.Query
	for _, unit := range units {
		queries = append(queries, pathfind.Between(unit, pathfind.Cell{Col: 6}))
	}
	for result, err := range crowded.Batch(ctx, queries) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Cost)
	}
	// Output:
	// 12
	// 3
}

func ExampleMap_Trace() {
	_, err := yard(pathfind.Rules{}).Trace(context.Background(), pathfind.Between(pathfind.Cell{}, pathfind.Cell{Col: 2}), func(e *pathfind.Expansion) error {
		fmt.Println(e.Step, e.Cell, e.Cost, "+", e.Estimate)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1 {0 0} 0 + 2
	// 2 {0 1} 1 + 1
	// 3 {0 2} 2 + 0
}

func ExampleMap_Matrix() {
	stops := []pathfind.Cell{{Row: 1, Col: 2}, {Row: 1, Col: 4}, {Row: 1, Col: 3}}
	matrix, err := yard(pathfind.Rules{}).Matrix(context.Background(), pathfind.MatrixQuery{Sources: stops[:1], Targets: stops})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(matrix.Costs, matrix.At(0, 1))
	// Output: [0 4 +Inf] 4
}

// Smoothing gives the points of a straighter line that is no dearer.
func ExampleQuery_smooth() {
	q := pathfind.Between(pathfind.Cell{}, pathfind.Cell{Row: 2, Col: 7})
	q.Smooth = true
	meadow, err := pathfind.Compile(context.Background(), pathfind.Grid{Width: 8, Height: 3}, pathfind.Rules{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := meadow.Solve(context.Background(), q)
	fmt.Println(result.Cost, result.Points, err)
	// Output: 9 [{0 0} {2 7}] <nil>
}

// Two fields find every cell on a best path, under turn costs too.
func ExampleField_Facing() {
	ctx, rules := context.Background(), pathfind.Rules{Turns: pathfind.Turns{Cost: 1000}}
	start, goal := pathfind.Cell{}, pathfind.Cell{Row: 2, Col: 3}
	m, err := pathfind.Compile(ctx, pathfind.Grid{Width: 4, Height: 3}, rules)
	if err != nil {
		log.Fatal(err)
	}
	from, err := m.Field(ctx, pathfind.FieldQuery{Origins: []pathfind.Cell{start}})
	if err != nil {
		log.Fatal(err)
	}
	to, err := m.Field(ctx, pathfind.FieldQuery{Origins: []pathfind.Cell{goal}, ToOrigins: true})
	if err != nil {
		log.Fatal(err)
	}
	marks := []byte("............")
	for _, heading := range rules.Offsets(m.Outline()) {
		whole := pathfind.Rect{Bottom: m.Height(), Right: m.Width()}
		before, after := from.Facing(heading).AppendRect(nil, whole), to.Facing(heading).AppendRect(nil, whole)
		for i := range marks {
			if before[i]+after[i] == from.Cost(goal) {
				marks[i] = '*'
			}
		}
	}
	fmt.Printf("%s\n%s\n%s\n", marks[:4], marks[4:8], marks[8:])
	// Output:
	// ****
	// *..*
	// ****
}

// A flow field leads every cell to one goal.
func ExampleMap_Field() {
	field, err := yard(pathfind.Rules{}).Field(context.Background(), pathfind.FieldQuery{
		Origins: []pathfind.Cell{{Row: 1, Col: 4}}, ToOrigins: true, IncludeMoves: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	at := pathfind.Cell{Row: 1, Col: 2}
	for move, ok := field.Arrow(at); ok; move, ok = field.Arrow(at) {
		fmt.Println(at, field.Cost(at))
		at = at.Plus(move.Offset)
	}
	// Output:
	// {1 2} 4
	// {0 2} 3
	// {0 3} 2
	// {0 4} 1
}

func ExampleMap_Edit() {
	ctx := context.Background()
	grid, _ := pathfind.ParseGrid([]string{"..#..", "..#..", "....."}, nil)
	shut, _ := pathfind.Compile(ctx, grid, pathfind.Rules{})
	open, _ := shut.Edit(ctx, pathfind.Edit{At: pathfind.Cell{Col: 2}, Value: 1})
	for _, m := range []*pathfind.Map{shut, open} {
		result, _ := m.Solve(ctx, pathfind.Between(pathfind.Cell{}, pathfind.Cell{Col: 4}))
		fmt.Println(result.Cost)
	}
	// Output:
	// 8
	// 4
}

func ExampleMap_ReadIndex() {
	ctx, rules := context.Background(), pathfind.Rules{MoveSet: pathfind.Octile}
	var file bytes.Buffer
	first := yard(rules)
	if _, err := first.Prepare(ctx); err == nil {
		fmt.Println(first.WriteIndex(ctx, &file))
	}
	_, err := yard(pathfind.Rules{}).ReadIndex(ctx, bytes.NewReader(file.Bytes()))
	fmt.Println(err)
	index, err := yard(rules).ReadIndex(ctx, &file)
	fmt.Println(index.Name, err)
	// Output:
	// <nil>
	// the saved index is for another grid, or other rules
	// subgoal-hierarchy <nil>
}

// Two floors lie in one grid, with a wall between them and a stair from one to the other.
func ExampleLink() {
	ctx := context.Background()
	grid, _ := pathfind.ParseGrid([]string{"....", "####", "...."}, nil)
	grid.Links = []pathfind.Link{{From: pathfind.Cell{Col: 3}, To: pathfind.Cell{Row: 2, Col: 3}, Cost: new(5.0)}}
	building, _ := pathfind.Compile(ctx, grid, pathfind.Rules{})
	result, _ := building.Solve(ctx, pathfind.Between(pathfind.Cell{}, pathfind.Cell{Row: 2}))
	fmt.Println(result.Cost, slices.Collect(result.Path.Waypoints()))
	// Output: 11 [{0 0} {0 3} {2 3} {2 0}]
}

// On a world of hexes that wraps, the way west may lead off the east side.
func ExampleLayout() {
	ctx := context.Background()
	world, _ := pathfind.Compile(ctx, pathfind.Grid{Width: 8, Height: 4, Layout: pathfind.HexOddRows, WrapCols: true}, pathfind.Rules{})
	result, _ := world.Solve(ctx, pathfind.Between(pathfind.Cell{Col: 7}, pathfind.Cell{Row: 3}))
	fmt.Println(result.Cost, slices.Collect(result.Path.Cells()))
	// Output: 3 [{0 7} {1 7} {2 0} {3 0}]
}

// A cost raster, charged as GIS tools do, on ground that rises to the east.
func ExampleClimb() {
	ctx := context.Background()
	raster := pathfind.Grid{Width: 3, Height: 1, Weights: []float64{1, 2.5, 1000}, Heights: []float64{0, 2, 3}}
	m, _ := pathfind.Compile(ctx, raster, pathfind.Rules{Charge: pathfind.ChargeMean, Climb: &pathfind.Climb{CostUp: 10}})
	matrix, _ := m.Matrix(ctx, pathfind.MatrixQuery{Sources: []pathfind.Cell{{}, {Col: 2}}, Targets: []pathfind.Cell{{}, {Col: 2}}})
	fmt.Println(matrix.At(0, 1), matrix.At(1, 0))
	// Output: 533 503
}

func ExampleError() {
	_, err := pathfind.Compile(context.Background(), pathfind.Grid{Width: 8, Height: 8}, pathfind.Rules{Moves: []pathfind.Move{{DRow: 1}, {}}})
	if invalid, ok := errors.AsType[*pathfind.Error](err); ok {
		fmt.Println(invalid.Field)
	}
	// Output: rules.moves[1]
}
