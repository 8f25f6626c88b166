package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"

	"example.com/gridpath/server/pathfind"
)

// printLines asks the workloads of one weight for any-angle lines.
func printLines(ctx context.Context, reports []*report) error {
	printHeader("Any-angle: µs of CPU a query, and times less than the textbook's octile search",
		"Workload", "Textbook", "Cold", "In a batch", "Prepared", "Index", "CPU, s", "Kept, MiB")
	for _, r := range reports {
		if r.lines {
			log.Print(r.title(), ", any-angle")
			if err := r.printLines(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *report) printLines(ctx context.Context) error {
	m := r.model()
	m.rules = pathfind.Rules{MoveSet: pathfind.AnyAngle}
	compiled, err := pathfind.Compile(ctx, m.Grid, m.rules)
	if err != nil {
		return err
	}
	began := cpuSeconds()
	index, err := compiled.Prepare(ctx)
	if err != nil {
		return err
	}
	seconds := cpuSeconds() - began
	queries, err := asLines(ctx, compiled, r.queries)
	if err != nil {
		return err
	}
	row, engine := []string{r.title(), number(r.peers[0])}, new(string)
	for _, c := range []contender{gridpath(nil, pathfind.Fastest, engine), {"gridpath", runBatch}, gridpath(compiled, pathfind.Fastest, engine)} {
		micros, err := clock(ctx, c, m, queries)
		if err != nil {
			return err
		}
		row = append(row, beside(micros, r.peers[0]))
	}
	printRow(append(row, cmp.Or(index.Name, "none"), number(seconds), mebibytes(index.Bytes))...)
	return nil
}

// asLines gives octile queries the costs of their lines. No peer finds those, but each lies between
// the straight distance and the octile cost.
func asLines(ctx context.Context, m *pathfind.Map, octile []query) ([]query, error) {
	const rounding = 1 + 1e-9
	lines := slices.Clone(octile)
	for i, q := range octile {
		result, err := m.Solve(ctx, pathfind.Between(q.Start, q.Goal))
		if err != nil {
			return nil, err
		}
		if lines[i].cost = result.Cost; result.Cost > q.cost*rounding || result.Cost*rounding < q.Start.To(q.Goal).Length() {
			return nil, fmt.Errorf("the line from %v to %v costs %v, and the octile path %v", q.Start, q.Goal, result.Cost, q.cost)
		}
	}
	return lines, nil
}

// runBatch is timed compiling a map, and asking it all the queries at once.
func runBatch(ctx context.Context, m *model, queries []query) (a answers, err error) {
	batch := make([]pathfind.Query, len(queries))
	for i, q := range queries {
		batch[i] = pathfind.Between(q.Start, q.Goal)
	}
	began := cpuSeconds()
	compiled, err := pathfind.Compile(ctx, m.Grid, m.rules)
	if err != nil {
		return a, err
	}
	var result pathfind.Result
	for _, err := range compiled.BatchInto(ctx, &result, batch) {
		if err != nil {
			return a, err
		}
		a.Costs = append(a.Costs, result.Cost)
	}
	a.Seconds = cpuSeconds() - began
	return a, nil
}
