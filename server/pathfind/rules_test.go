package pathfind

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/gridpath/server/internal/grid"
)

// A setting is all that a caller can say of a world.
type setting struct {
	Grid      Grid
	Rules     Rules
	Obstacles Obstacles
}

// ruleEffects has an entry for each rule: a change to it, and the trait that this must
// bring in. A rule may have none only if every engine reads it through the world's prices
// or open cells, without knowing of it.
var ruleEffects = map[string]struct {
	change func(*setting)
	trait  grid.Traits
}{
	"Rules.MoveSet":            {func(s *setting) { s.Rules.MoveSet = Knight }, grid.OtherMoves},
	"Rules.Moves.DRow":         {customMove(func(m *Move) { m.DRow = 2 }), grid.OtherMoves},
	"Rules.Moves.DCol":         {customMove(func(m *Move) { m.DCol = 2 }), grid.OtherMoves},
	"Rules.Moves.Cost":         {customMove(func(m *Move) { m.Cost = new(2.0) }), grid.OtherMoves},
	"Rules.Moves.Clear.DRow":   {customMove(func(m *Move) { m.Clear = []Offset{{DRow: 1}} }), grid.OtherMoves},
	"Rules.Moves.Clear.DCol":   {customMove(func(m *Move) { m.Clear = []Offset{{DCol: 1}} }), grid.OtherMoves},
	"Rules.Corners":            {func(s *setting) { s.Rules.Corners = OneOpen }, grid.CutCorners},
	"Rules.StepCost":           {func(s *setting) { s.Rules.StepCost = new(0.0) }, grid.FreeSteps},
	"Rules.Terrain.Value":      {func(s *setting) { s.Rules.Terrain = []Terrain{{Value: 1, Weight: new(0.0)}} }, grid.FreeSteps},
	"Rules.Terrain.Weight":     {func(s *setting) { s.Rules.Terrain = []Terrain{{Weight: new(2.0)}} }, grid.Weighted},
	"Rules.Terrain.Wall":       {func(s *setting) { s.Rules.Terrain = []Terrain{{Value: 7, Wall: true}} }, 0},
	"Rules.Terrain.Exits.DRow": {exits(Offset{DRow: 1}), grid.Restricted},
	"Rules.Terrain.Exits.DCol": {exits(Offset{DCol: 1}), grid.Restricted},
	"Rules.Charge":             {func(s *setting) { s.Rules.Charge, s.Grid.Cells[0] = ChargeMean, 2 }, grid.MeanCharged},
	"Rules.Climb.MaxUp":        {climb(Climb{MaxUp: new(1.0)}), grid.Restricted},
	"Rules.Climb.MaxDown":      {climb(Climb{MaxDown: new(1.0)}), grid.Restricted},
	"Rules.Climb.CostUp":       {climb(Climb{CostUp: 1}), grid.ClimbCosts},
	"Rules.Climb.CostDown":     {climb(Climb{CostDown: 1}), grid.ClimbCosts},
	"Rules.Turns.MinRun":       {func(s *setting) { s.Rules.Turns.MinRun = 2 }, grid.Runs},
	"Rules.Turns.MaxRun":       {func(s *setting) { s.Rules.Turns.MaxRun = 2 }, grid.Runs},
	"Grid.Weights":             {func(s *setting) { s.Grid.Cells, s.Grid.Weights = nil, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9} }, grid.Weighted},
	"Grid.Layout":              {func(s *setting) { s.Grid.Layout, s.Rules.MoveSet = HexOddRows, 0 }, grid.Hexagonal},
	"Grid.WrapRows":            {func(s *setting) { s.Grid.WrapRows = true }, grid.Wrapped},
	"Grid.WrapCols":            {func(s *setting) { s.Grid.WrapCols = true }, grid.Wrapped},
	"Grid.Links":               {func(s *setting) { s.Grid.Links = []Link{{To: Cell{Col: 2}}} }, grid.Linked},
	"Rules.Turns.Cost":         {func(s *setting) { s.Rules.Turns.Cost = 1 }, grid.AxisTurns},
	"Rules.Turns.CostPer90":    {func(s *setting) { s.Rules.Turns.CostPer90 = 1 }, grid.OtherTurns},
	"Rules.Turns.MaxAngle":     {func(s *setting) { s.Rules.Turns.MaxAngle = new(90.0) }, grid.BarredTurns},
	"Rules.AgentRadius":        {func(s *setting) { s.Rules.AgentRadius = 1 }, grid.Bodied},
	"Rules.AgentSize":          {func(s *setting) { s.Rules.AgentSize = 2 }, grid.Bodied},
	"Rules.Margin.Distance":    {func(s *setting) { s.Rules.Margin = Margin{Distance: 2, Weight: 1} }, grid.Weighted},
	"Rules.Margin.Weight":      {func(s *setting) { s.Rules.Margin = Margin{Distance: 2, Weight: 2} }, grid.Weighted},
	"Obstacles.Blocked.Row":    {func(s *setting) { s.Obstacles.Blocked = []Cell{{Row: 1}} }, 0},
	"Obstacles.Blocked.Col":    {func(s *setting) { s.Obstacles.Blocked = []Cell{{Col: 1}} }, 0},
	"Obstacles.Occupied.Row":   {func(s *setting) { s.Obstacles.Occupied = []Cell{{Row: 1}} }, grid.Occupied},
	"Obstacles.Occupied.Col":   {func(s *setting) { s.Obstacles.Occupied = []Cell{{Col: 1}} }, grid.Occupied},
}

// inert lists the parts of a grid that no engine needs to know of by themselves.
var inert = []string{"Grid.Width", "Grid.Height", "Grid.Cells", "Grid.Heights", "Grid.Frame"}

func exits(o Offset) func(*setting) {
	return func(s *setting) { s.Rules.Terrain = []Terrain{{Value: 1, Exits: []Offset{o}}} }
}

func climb(c Climb) func(*setting) {
	return func(s *setting) { s.Rules.Climb, s.Grid.Heights = &c, make([]float64, 9) }
}

func listedMoves(moves []grid.Move) (list []Move) {
	for _, m := range moves {
		list = append(list, Move{m.DRow, m.DCol, &m.Cost, m.Clear})
	}
	return list
}

// customMove lists the octile moves, and changes one.
func customMove(change func(*Move)) func(*setting) {
	return func(s *setting) {
		s.Rules = Rules{Moves: listedMoves(grid.Octile(grid.BothOpen))}
		change(&s.Rules.Moves[0])
	}
}

// leaves returns the paths of the numbers and booleans in a type.
func leaves(path string, t reflect.Type) (paths []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return leaves(path, t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			paths = append(paths, leaves(path+"."+field.Name, field.Type)...)
		}
		return paths
	}
	return []string{path[1:]}
}

func TestEveryRuleReachesTheTraitsAndTheKey(t *testing.T) {
	compile := func(s setting) (grid.Traits, string) {
		m := must(Compile(t.Context(), s.Grid, s.Rules))
		return must(m.WithObstacles(t.Context(), s.Obstacles)).solver.World().Traits(), must(s.Rules.Key(m.Outline()))
	}
	plain := setting{Grid: Grid{Width: 3, Height: 3, Cells: []byte{1, 1, 1, 1, 1, 0, 1, 1, 1}}, Rules: Rules{MoveSet: Octile}}
	plainTraits, plainKey := compile(plain)
	keys := map[string]string{plainKey: "no rule"}
	for _, rule := range leaves("", reflect.TypeFor[setting]()) {
		if parts := strings.Split(rule, "."); parts[0] == "Grid" {
			rule = "Grid." + parts[1]
		}
		effect, listed := ruleEffects[rule]
		if slices.Contains(inert, rule) {
			continue
		}
		if !listed {
			t.Errorf("%s is new: give it a trait in package grid, and an entry in ruleEffects", rule)
			continue
		}
		changed := plain
		changed.Grid.Cells = slices.Clone(plain.Grid.Cells)
		effect.change(&changed)
		traits, key := compile(changed)
		if !effect.trait.Within(traits &^ plainTraits) {
			t.Errorf("%s does not bring in its trait", rule)
		}
		if other, taken := keys[key]; taken && !reflect.DeepEqual(changed.Rules, plain.Rules) {
			t.Errorf("%s has the key of %s", rule, other)
		}
		keys[key] = rule
	}
}

func TestTheOrderOfListsChangesNeitherKeyNorIndex(t *testing.T) {
	usual := Rules{MoveSet: Octile, Terrain: []Terrain{{Value: 3, Wall: true}, {Value: 2, Weight: new(1.0)}}}
	reversed := Rules{Moves: listedMoves(grid.Octile(grid.BothOpen)), Terrain: []Terrain{usual.Terrain[1], {Value: 1, Weight: new(1.0)}, usual.Terrain[0]}}
	slices.Reverse(reversed.Moves)
	slices.Reverse(reversed.Moves[0].Clear)
	if must(usual.Key(Outline{})) != must(reversed.Key(Outline{})) {
		t.Error("the keys differ")
	}
	m := must(Compile(t.Context(), must(ParseGrid([]string{"....", ".#..", "...."}, nil)), reversed))
	if index := must(m.Prepare(t.Context())); index.Name != "subgoal-hierarchy" {
		t.Errorf("the reversed list gets %+v", index)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
