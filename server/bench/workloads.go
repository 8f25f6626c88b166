package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"example.com/gridpath/client/mapfile"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// A workload is a map, rules and queries.
type workload struct {
	name          string
	kind          kind
	width, height int
	draw          func(rng *rand.Rand, side int) []byte
	// given are a scenario's queries. Without any, count are drawn at random.
	given []query
	// The slow searches answer only a sample of the queries.
	count, sample int
	// grows says that the workload is also run at four times the side, and while it changes.
	grows bool
	// lines says that it is also run under any-angle rules.
	lines bool
}

type query struct {
	Start, Goal pathfind.Cell
	cost        float64
}

func generate(side int) []*workload {
	loads := []*workload{
		{name: "Rooms", kind: octile, draw: rooms, lines: true, width: side, count: 1000, sample: 20, grows: true},
		{name: "Maze", kind: octile, draw: maze, lines: true, width: side, count: 1000, sample: 20},
		{name: "Islands", kind: octile, draw: islands, lines: true, width: side, count: 1000, sample: 20},
		{name: "Scattered walls", kind: octile, draw: scattered, lines: true, width: side, count: 200, sample: 20, grows: true},
		{name: "Terrain", kind: octile, draw: terrain, width: side, count: 200, sample: 20, grows: true},
		{name: "Terrain, four moves", kind: orthogonal, draw: terrain, width: side, count: 200, sample: 20},
		{name: "Death knight", kind: deathKnight, draw: scattered, width: 4 * side, count: 200, sample: 6},
		{name: "Race track", kind: raceTrack, draw: scattered, width: 2 * side, count: 100, sample: 6},
		{name: "Robot", kind: robot, draw: islands, width: side, count: 100, sample: 6},
	}
	for _, load := range loads {
		load.height = load.width
	}
	return loads
}

func readFolder(folder string) (loads []*workload, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name, isMap := strings.CutSuffix(entry.Name(), ".map")
		if !isMap {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		m, err := mapfile.Load(path, mapfile.Options{})
		if err != nil {
			return nil, err
		}
		problems, err := mapfile.LoadScenario(path + ".scen")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		load := &workload{name: name, kind: octile, lines: true, width: int(m.Grid.Width), height: int(m.Grid.Height), count: 1000, sample: 20}
		load.draw = func(*rand.Rand, int) []byte { return m.Grid.Cells }
		for _, p := range problems {
			load.given = append(load.given, query{Start: pathfindpb.Cell(p.Start), Goal: pathfindpb.Cell(p.Goal)})
		}
		loads = append(loads, load)
	}
	if len(loads) == 0 {
		return nil, fmt.Errorf("%s has no .map files", folder)
	}
	return loads, nil
}

func (w *workload) title() string { return fmt.Sprintf("%s, %d × %d", w.name, w.width, w.height) }

func (w *workload) model() *model {
	return newModel(w.kind, pathfind.Grid{Width: w.width, Height: w.height, Cells: w.draw(rand.New(rand.NewPCG(1, 1)), w.width)})
}

// solvableQueries returns queries with their costs. Those with no path are left
// out: gridpath answers them at once, where the other searches flood the map.
func (w *workload) solvableQueries(ctx context.Context, m *model) (queries []query, err error) {
	s, err := pathfind.Compile(ctx, m.Grid, m.rules)
	if err != nil {
		return nil, err
	}
	keep := func(q query) error {
		result, err := s.Solve(ctx, pathfind.Between(q.Start, q.Goal))
		q.cost = result.Cost
		if result.Steps > 0 {
			queries = append(queries, q)
		}
		return err
	}
	for i := 0; i < len(w.given) && err == nil; i++ {
		err = keep(w.given[i])
	}
	rng := rand.New(rand.NewPCG(2, 2))
	anyCell := func() pathfind.Cell { return pathfind.Cell{Row: rng.IntN(w.height), Col: rng.IntN(w.width)} }
	for tries := 0; w.given == nil && len(queries) < w.count && tries < 1000*w.count && err == nil; tries++ {
		err = keep(query{Start: anyCell(), Goal: anyCell()})
	}
	if len(queries) == 0 && err == nil {
		err = fmt.Errorf("no query on %s has a path", w.name)
	}
	return queries, err
}
