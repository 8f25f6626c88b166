package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// A scene is a feature's map, in the form that each way takes it.
type scene struct {
	*rig
	*feature
	grid     *pb.Grid
	compiled *pathfind.Map
	id       string
	file     string // with any flag that says how to read it
	// files are those that the CLI reads, by name.
	files map[string][]byte
	// cells all reach each other. They are in order of row plus column.
	cells []*pb.Cell
	// turn moves the ends of a search, as an engine may remember the last one.
	turn int
}

const mapName = "bench"

func newScene(r *rig, f *feature, width, height int) (s *scene, err error) {
	s = &scene{rig: r, feature: f, grid: f.ground(width, height), files: map[string][]byte{}}
	if s.id, err = r.client.PutGrid(r.ctx, s.grid); err != nil {
		return nil, err
	}
	s.addMapFile()
	return s, s.findCells()
}

// ground cuts a grid from the top of a generator's square.
func ground(draw func(*rand.Rand, int) []byte, layout pb.Layout) func(width, height int) *pb.Grid {
	return func(width, height int) *pb.Grid {
		g := client.Cells(width, height, draw(rand.New(rand.NewPCG(3, 3)), width)[:width*height])
		g.Layout = layout
		return g
	}
}

// costRaster is terrain whose weights have two decimals.
func costRaster(width, height int) *pb.Grid {
	rng, weights := rand.New(rand.NewPCG(4, 4)), make([]float64, width*height)
	for i, value := range ground(terrain, 0)(width, height).Cells {
		weights[i] = float64(100*int(value)+rng.IntN(100)) / 100
		if value == 0 {
			weights[i] = math.Inf(1)
		}
	}
	return client.Weights(width, height, weights)
}

// findCells samples a region that covers most of the map, or else the largest that it meets.
func (s *scene) findCells() error {
	const tries, samples = 20, 2000
	rules := &pb.Rules{AgentRadius: s.rules.GetAgentRadius()} // four moves reach no more than any here
	m, err := pathfindpb.Compile(s.ctx, s.grid, rules)
	if err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(5, 5))
	anyCell := func() pathfind.Cell { return pathfind.Cell{Row: rng.IntN(m.Height()), Col: rng.IntN(m.Width())} }
	for range tries {
		field, err := m.Field(s.ctx, pathfind.FieldQuery{Origins: []pathfind.Cell{anyCell()}})
		if err != nil {
			return err
		}
		var reached []*pb.Cell
		for range samples {
			if c := anyCell(); !math.IsInf(field.Cost(c), 1) {
				reached = append(reached, client.Cell(c.Row, c.Col))
			}
		}
		if len(reached) > len(s.cells) {
			s.cells = reached
		}
		if len(s.cells) > samples/2 {
			break
		}
	}
	if len(s.cells) == 0 {
		return errors.New("the map has no open ground")
	}
	slices.SortStableFunc(s.cells, func(a, b *pb.Cell) int { return int(a.Row + a.Col - b.Row - b.Col) })
	return nil
}

// ends are far apart, but clear of the corners.
func (s *scene) ends() (start, goal *pb.Cell) {
	return s.cellAt(0.05), s.cellAt(0.95)
}

func (s *scene) middle() *pb.Cell { return s.cellAt(0.5) }

func (s *scene) cellAt(share float64) *pb.Cell {
	return s.cells[(int(share*float64(len(s.cells)))+s.turn)%len(s.cells)]
}

func (s *scene) anyCells(rng *rand.Rand, count int) []*pb.Cell {
	cells := make([]*pb.Cell, count)
	for i := range cells {
		cells[i] = s.cells[rng.IntN(len(s.cells))]
	}
	return cells
}

func place(c *pb.Cell) string { return fmt.Sprintf("%d,%d", c.Row, c.Col) }

func (s *scene) writeFiles() error {
	for name, content := range s.files {
		if err := os.WriteFile(filepath.Join(s.folder, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// addMapFile makes a text grid, or CSV if there are weights.
func (s *scene) addMapFile() {
	var text []byte
	if s.grid.Weights == nil && slices.Max(s.grid.Cells) == 1 {
		for row := range slices.Chunk(s.grid.Cells, int(s.grid.Width)) {
			for _, value := range row {
				text = append(text, "#."[value])
			}
			text = append(text, '\n')
		}
		s.file, s.files["map.txt"] = "map.txt", text
		return
	}
	weights := slices.Clip(s.grid.Weights)
	for _, value := range s.grid.Cells {
		weights = append(weights, float64(value))
	}
	for row := range slices.Chunk(weights, int(s.grid.Width)) {
		for _, weight := range row {
			text = append(strconv.AppendFloat(text, weight, 'g', -1, 64), ',')
		}
		text[len(text)-1] = '\n'
	}
	s.file, s.files["map.csv"] = "map.csv --wall 0", text
}

// remove takes the grid from the server, with all that it has built for it.
func (s *scene) remove() error {
	if err := s.client.DeleteGrid(s.ctx, s.id); status.Code(err) != codes.NotFound {
		return err
	}
	return nil
}

// store starts afresh, so that no way gains from an index that an earlier one set off.
func (s *scene) store() (err error) {
	if err := s.remove(); err != nil {
		return err
	}
	if _, err := s.client.PutGrid(s.ctx, s.grid); err != nil {
		return err
	}
	s.compiled, err = pathfindpb.Compile(s.ctx, s.grid, s.rules)
	return err
}

func (s *scene) prepare() error {
	if s.compiled != nil {
		return nil
	}
	if err := s.store(); err != nil {
		return err
	}
	_, libraryErr := s.compiled.Prepare(s.ctx)
	_, serverErr := s.client.PrepareGrid(s.ctx, s.id, s.rules)
	return errors.Join(libraryErr, serverErr)
}

func (s *scene) putNamed() error {
	_, err := s.client.PutMap(s.ctx, &pb.PutMapRequest{Name: mapName, Grid: s.grid})
	return errors.Join(err, s.store())
}
