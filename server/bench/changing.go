package main

import (
	"context"
	"log"
	"math/rand/v2"
	"slices"

	"example.com/gridpath/server/pathfind"
)

const ticks, pathsPerTick, ticksPerSample = 200, 20, 10

// A tick builds or clears up to 4 × 4 cells, and then asks for some paths.
type tick struct {
	edit    pathfind.Edit
	queries []query
}

// measureChanging returns the µs a query of the textbook search and of a prepared map, whose
// edits and repairs count too.
func (r *report) measureChanging(ctx context.Context) (theirs, ours float64, err error) {
	log.Print(r.title(), ", changing")
	rng, script, m := rand.New(rand.NewPCG(3, 3)), make([]tick, ticks), r.model()
	anyEnd := func() query { return r.queries[rng.IntN(len(r.queries))] }
	for i := range script {
		at := pathfind.Cell{Row: rng.IntN(r.height - 3), Col: rng.IntN(r.width - 3)}
		script[i].edit = pathfind.Edit{At: at, Height: 1 + rng.IntN(4), Width: 1 + rng.IntN(4), Value: byte(rng.IntN(2))}
		for range pathsPerTick {
			script[i].queries = append(script[i].queries, query{Start: anyEnd().Start, Goal: anyEnd().Goal})
		}
	}
	began := cpuSeconds()
	if err := play(ctx, r.compiled, script); err != nil {
		return 0, 0, err
	}
	ours = 1e6 * (cpuSeconds() - began) / (ticks * pathsPerTick)
	theirs, err = replay(ctx, m, script)
	return theirs, ours, err
}

// play notes each query's cost, or 0 if it has no path.
func play(ctx context.Context, world *pathfind.Map, script []tick) (err error) {
	var result pathfind.Result
	for _, t := range script {
		world, err = world.Edit(ctx, t.edit)
		for i := 0; i < len(t.queries) && err == nil; i++ {
			err = world.SolveInto(ctx, &result, pathfind.Between(t.queries[i].Start, t.queries[i].Goal))
			t.queries[i].cost = result.Cost
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// replay times and checks a sample of the queries with the textbook search.
func replay(ctx context.Context, m *model, script []tick) (micros float64, err error) {
	samples := 0
	for i, t := range script {
		if err := m.Apply(t.edit); err != nil {
			return 0, err
		}
		solvable := slices.IndexFunc(t.queries, func(q query) bool { return q.cost > 0 })
		if i%ticksPerSample != 0 || solvable < 0 {
			continue
		}
		one, err := check(ctx, textbook, m, t.queries[solvable:][:1])
		if err != nil {
			return 0, err
		}
		micros, samples = micros+one, samples+1
	}
	return micros / float64(samples), nil
}
