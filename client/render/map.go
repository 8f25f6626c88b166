// Package render draws maps, paths, searches and cost fields: as PNG, SVG and
// animated GIF, as text for a terminal, and as a trace for the Posthoc viewer.
//
// Every picture starts from a [Map]. A grid with more than 1,024 cells on a side
// is scaled down to square tiles of several cells, so the memory that a picture
// holds depends on neither the size of the grid nor the length of the search.
package render

import (
	"context"
	"errors"
	"fmt"
	"math"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

const maxTiles = 1024 // along either side of a picture

// A Map is a grid as a set of rules sees it: its walls, the cells that have no
// room for the agent, those that are occupied, and what the rest weigh.
type Map struct {
	board
	turns pathfind.Turns
}

// NewMap reads a grid in any form but an id or a name. Rules may be nil. What the service
// would refuse gives an error that wraps a [*pathfind.Error].
func NewMap(grid *pb.Grid, rules *pb.Rules) (*Map, error) {
	return NewMapContext(context.Background(), grid, rules)
}

// NewMapContext is [NewMap] with a context to stop it, as a large grid takes seconds.
func NewMapContext(ctx context.Context, grid *pb.Grid, rules *pb.Rules) (*Map, error) {
	if grid.GetId() != "" || grid.GetName() != "" {
		return nil, errors.New("render: a grid's id or a map's name cannot be drawn: get the stored grid first")
	}
	plainRules, err := pathfindpb.Rules(rules)
	if err != nil {
		return nil, fmt.Errorf("render: %w", err)
	}
	g, err := pathfindpb.Grid(grid)
	if err != nil {
		return nil, fmt.Errorf("render: %w", err)
	}
	compiled, err := pathfind.Compile(ctx, g, plainRules)
	if err == nil {
		compiled, err = compiled.WithObstacles(ctx, pathfindpb.Obstacles(rules))
	}
	if err != nil {
		return nil, fmt.Errorf("render: %w", err)
	}
	b, err := survey(ctx, compiled, newShape(g))
	if err != nil {
		return nil, err
	}
	if max(g.Width, g.Height) <= stillSide/gridLineZoom {
		b.exits = listExits(g, plainRules.Terrain, &b)
	}
	return &Map{board: b, turns: plainRules.Turns}, nil
}

// listExits takes a board with a tile for each cell.
func listExits(g pathfind.Grid, terrain []pathfind.Terrain, b *board) (exits []exit) {
	var moves [256][]pathfind.Offset
	for _, t := range terrain {
		moves[t.Value] = t.Exits
	}
	for i, t := range b.tiles {
		value := byte(1)
		if len(g.Cells) > 0 {
			value = g.Cells[i]
		}
		for _, move := range moves[value] {
			if t.walls == 0 {
				exits = append(exits, exit{pathfind.Cell{Row: i / b.cols, Col: i % b.cols}, move})
			}
		}
	}
	return exits
}

// survey sums a map's cells into tiles.
func survey(ctx context.Context, m *pathfind.Map, s *shape) (board, error) {
	b := newBoard(s, ceilDiv(max(m.Width(), m.Height()), maxTiles))
	b.lightest = math.MaxFloat32
	lastWeight, heaviness := math.NaN(), float32(0)
	for row := range b.height {
		if err := ctx.Err(); err != nil {
			return board{}, err
		}
		tiles := b.tiles[row/b.span*b.cols:]
		for x := range b.cols {
			t := &tiles[x]
			for col := x * b.span; col < min((x+1)*b.span, b.width); col++ {
				switch ground, weight := m.At(pathfind.Cell{Row: row, Col: col}); ground {
				case pathfind.Wall:
					t.walls++
				case pathfind.NoRoom:
					t.noRoom++
				case pathfind.Occupied:
					t.occupied++
				case pathfind.Open:
					if weight != lastWeight {
						// A logarithm keeps weights of 1, 2 and 3 apart beside one of 255.
						lastWeight, heaviness = weight, float32(math.Log1p(weight))
						b.lightest, b.heaviest = min(b.lightest, heaviness), max(b.heaviest, heaviness)
					}
					t.open++
					t.heaviness += heaviness
				}
			}
		}
	}
	return b, nil
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func inRange(i, n int) bool { return 0 <= i && i < n }
