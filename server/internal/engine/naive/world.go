package naive

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"example.com/gridpath/server/internal/grid"
)

// A World is a grid under rules.
type World struct {
	grid  grid.Grid
	rules grid.Rules
	// ground holds the cells that are no walls, and Weights those where the agent fits.
	ground, Weights map[grid.Cell]float64
	occupied        []grid.Cell
}

// New applies rules and obstacles to a grid.
func New(g *grid.Grid, rules grid.Rules, blocked, occupied []grid.Cell) *World {
	w := &World{grid: *g, rules: rules, ground: map[grid.Cell]float64{}, occupied: occupied}
	for row := range g.Height {
		for col := range g.Width {
			at := grid.Cell{Row: row, Col: col}
			if weight := w.terrainAt(at).Weight; weight < math.Inf(1) {
				w.ground[at] = weight
			}
		}
	}
	for _, c := range blocked {
		delete(w.ground, c)
	}
	w.Weights = w.underSquare(w.underDisc())
	return w
}

func (w *World) terrainAt(c grid.Cell) grid.Terrain {
	index, value := c.Row*w.grid.Width+c.Col, byte(1)
	if w.grid.Weights != nil {
		return grid.Terrain{Weight: w.grid.Weights[index]}
	}
	if w.grid.Values != nil {
		value = w.grid.Values[index]
	}
	for _, t := range w.rules.Terrain {
		if t.Value == value {
			return t
		}
	}
	if value == 0 {
		return grid.Terrain{Weight: math.Inf(1)}
	}
	return grid.Terrain{Weight: float64(value)}
}

func (w *World) underDisc() map[grid.Cell]float64 {
	body, fits := w.rules.Body, map[grid.Cell]float64{}
	for at, weight := range w.ground {
		room := w.clearance(at, body.Radius+body.Margin.Distance) - body.Radius
		if room < -1e-9 {
			continue
		}
		if room < body.Margin.Distance && body.Margin.Distance > 0 {
			weight += body.Margin.Weight * (1 - max(room, 0)/body.Margin.Distance)
		}
		fits[at] = weight
	}
	return fits
}

// clearance is exact as far as reach.
func (w *World) clearance(at grid.Cell, reach float64) float64 {
	least, inset := math.Inf(1), 0.5
	if w.rules.AnyAngle { // from the whole square
		inset = 1
	}
	for ring := 1; 0.8*float64(ring-1) < min(reach, least); ring++ {
		for along := -ring; along <= ring; along++ {
			for _, o := range []grid.Offset{{DRow: ring, DCol: along}, {DRow: -ring, DCol: along}, {DRow: along, DCol: ring}, {DRow: along, DCol: -ring}} {
				switch {
				case !w.IsWall(w.Beside(at, o)):
				case w.grid.Layout == grid.Square:
					least = min(least, math.Hypot(max(math.Abs(float64(o.DRow))-inset, 0), max(math.Abs(float64(o.DCol))-inset, 0)))
				default:
					least = min(least, w.Length(o)-0.5)
				}
			}
		}
	}
	return least
}

func (w *World) underSquare(cells map[grid.Cell]float64) map[grid.Cell]float64 {
	size, fits := max(w.rules.Body.Size, 1), map[grid.Cell]float64{}
next:
	for at := range cells {
		heaviest := 0.0
		for i := range size * size {
			weight, open := cells[w.Beside(at, grid.Offset{DRow: i / size, DCol: i % size})]
			if !open {
				continue next
			}
			heaviest = max(heaviest, weight)
		}
		fits[at] = heaviest
	}
	return fits
}

// IsWall reports whether a cell is a wall or off the grid, whatever the agent's body.
func (w *World) IsWall(c grid.Cell) bool {
	_, isGround := w.ground[c]
	return !isGround
}

// Snap returns the nearest open cell within a distance, or else the start.
func (w *World) Snap(start grid.Cell, distance float64) grid.Cell {
	near := slices.SortedFunc(maps.Keys(w.Weights), func(a, b grid.Cell) int {
		return cmp.Or(cmp.Compare(w.Gap(a, []grid.Cell{start}), w.Gap(b, []grid.Cell{start})), cmp.Compare(a.Row, b.Row), cmp.Compare(a.Col, b.Col))
	})
	if len(near) == 0 || math.Sqrt(float64(w.Gap(near[0], []grid.Cell{start}))) > distance {
		return start
	}
	return near[0]
}

// MustNotWander reports whether a path must be the shortest of the cheapest.
func (w *World) MustNotWander() bool {
	weights, moves := slices.Collect(maps.Values(w.ground)), w.rules.Moves
	margin := w.rules.Body.Margin.Distance * w.rules.Body.Margin.Weight
	if len(weights) == 0 || w.turnsMatter() || len(w.grid.Links) > 0 || w.rules.Climb.CostUp+w.rules.Climb.CostDown > 0 ||
		margin > 0 && w.rules.StepCost > 0 {
		return false
	}
	isKing := len(moves) == 8 && w.grid.Layout == grid.Square && !slices.ContainsFunc(moves, func(m grid.Move) bool {
		return m.DRow*m.DRow > 1 || m.DCol*m.DCol > 1 || m.Cost != moves[0].Cost
	})
	return w.rules.StepCost*slices.Max(weights) == 0 || isKing && slices.Min(weights) == slices.Max(weights)
}

func (w *World) turnsMatter() bool {
	turns := w.rules.Turns
	return turns.Cost > 0 || turns.CostPer90 > 0 || turns.MaxAngle < 180 || turns.MinRun+turns.MaxRun > 0
}
