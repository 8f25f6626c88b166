// Package render draws maps, paths, searches and cost fields: as PNG, SVG and
// animated GIF, as text for a terminal, and as a trace for the Posthoc viewer.
//
// Every picture starts from a [Map]. A grid with more than 1,024 cells on a side
// is scaled down to square tiles of several cells, so the memory that a picture
// holds depends on neither the size of the grid nor the length of the search.
package render

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"unicode/utf8"

	pb "example.com/gridpath/gen/gridpath/v1"
)

const (
	maxTiles     = 1024 // along either side of a picture
	maxGridSide  = 1 << 16
	maxGridCells = 1 << 28
)

// A Map is a grid as a set of rules sees it: with the weights and walls of
// terrain, the blocked cells, and the margin that an agent's radius rules out.
type Map struct {
	board
	turnsMatter bool
}

// NewMap reads a grid in any form but an id. Rules may be nil.
func NewMap(grid *pb.Grid, rules *pb.Rules) (*Map, error) {
	if grid.GetId() != "" {
		return nil, errors.New("render: a grid's id cannot be drawn: get the stored grid first")
	}
	if len(grid.GetRows()) > 0 {
		var err error
		if grid, err = decodeRows(grid); err != nil {
			return nil, err
		}
	}
	width, height := int(grid.GetWidth()), int(grid.GetHeight())
	if min(width, height) < 1 || max(width, height) > maxGridSide || width > maxGridCells/height {
		return nil, fmt.Errorf("render: a grid of %d × %d cells is empty or past the limit", width, height)
	}
	if n := len(grid.GetCells()); n != 0 && n != width*height {
		return nil, fmt.Errorf("render: %d values do not fill a grid of %d × %d", n, width, height)
	}
	turns := rules.GetTurns()
	limited := turns != nil && turns.MaxAngle != nil && turns.GetMaxAngle() < 180
	return &Map{
		board:       newWorld(grid, rules).survey(),
		turnsMatter: limited || turns.GetCost() > 0 || turns.GetCostPer90() > 0,
	}, nil
}

// decodeRows turns a grid of text into one of bytes.
func decodeRows(grid *pb.Grid) (*pb.Grid, error) {
	legend := map[string]int32{".": 1, "#": 0, "@": 0}
	maps.Copy(legend, grid.GetLegend())
	rows := grid.GetRows()
	width := utf8.RuneCountInString(rows[0])
	var cells []byte
	for i, row := range rows {
		for _, char := range row {
			value, ok := legend[string(char)]
			if !ok {
				return nil, fmt.Errorf("render: row %d has %q, which is not in the legend", i, char)
			}
			cells = append(cells, byte(value))
		}
		if len(cells) != (i+1)*width {
			return nil, fmt.Errorf("render: row %d is not %d cells wide, as row 0 is", i, width)
		}
	}
	return &pb.Grid{Width: int32(width), Height: int32(len(rows)), Cells: cells}, nil
}

// A world holds every cell of a grid, for as long as it takes to survey it.
type world struct {
	width, height int
	values        []byte // empty for an open board
	weights       [256]float64
	walls         []uint64 // one bit for each cell
	radius        float64
}

func newWorld(grid *pb.Grid, rules *pb.Rules) *world {
	w := &world{
		width:  int(grid.GetWidth()),
		height: int(grid.GetHeight()),
		values: grid.GetCells(),
		radius: rules.GetAgentRadius(),
	}
	isWall := [256]bool{0: true}
	for value := range w.weights {
		w.weights[value] = float64(value)
	}
	for _, terrain := range rules.GetTerrain() {
		value := byte(terrain.GetValue())
		w.weights[value], isWall[value] = terrain.GetWeight(), terrain.GetWall()
	}
	w.walls = make([]uint64, ceilDiv(w.width*w.height, 64))
	for i := range w.width * w.height {
		if isWall[w.value(i)] {
			w.addWall(i)
		}
	}
	for _, cell := range rules.GetBlocked() {
		if row, col := int(cell.GetRow()), int(cell.GetCol()); inRange(row, w.height) && inRange(col, w.width) {
			w.addWall(row*w.width + col)
		}
	}
	return w
}

func (w *world) value(i int) byte {
	if len(w.values) == 0 {
		return 1
	}
	return w.values[i]
}

func (w *world) addWall(i int)     { w.walls[i>>6] |= 1 << (i & 63) }
func (w *world) isWall(i int) bool { return w.walls[i>>6]>>(i&63)&1 != 0 }

// survey sums the cells into tiles.
func (w *world) survey() board {
	b := newBoard(w.width, w.height, ceilDiv(max(w.width, w.height), maxTiles))
	// A logarithm keeps weights of 1, 2 and 3 apart beside one of 255.
	var heaviness [256]float32
	for value, weight := range w.weights {
		heaviness[value] = float32(math.Log1p(weight))
	}
	var present [256]bool
	margins := newMargins(w)
	for row := range w.height {
		inMargin := margins.row(row)
		tiles := b.tiles[row/b.span*b.cols:]
		for x := range b.cols {
			t := &tiles[x]
			for col := x * b.span; col < min((x+1)*b.span, w.width); col++ {
				switch i := row*w.width + col; {
				case w.isWall(i):
					t.walls++
				case inMargin[col]:
					t.margin++
				default:
					t.open++
					t.heaviness += heaviness[w.value(i)]
					present[w.value(i)] = true
				}
			}
		}
	}
	b.lightest = math.MaxFloat32
	for value, h := range heaviness {
		if present[value] {
			b.lightest, b.heaviest = min(b.lightest, h), max(b.heaviest, h)
		}
	}
	return b
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func inRange(i, n int) bool { return 0 <= i && i < n }
