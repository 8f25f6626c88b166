package pathfind

import (
	"reflect"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/grid"
)

// A setting is all that a caller can say of a world.
type setting struct {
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
	"Rules.MoveSet":          {func(s *setting) { s.Rules.MoveSet = Knight }, grid.OtherMoves},
	"Rules.Moves.DRow":       {customMove(func(m *Move) { m.DRow = 2 }), grid.OtherMoves},
	"Rules.Moves.DCol":       {customMove(func(m *Move) { m.DCol = 2 }), grid.OtherMoves},
	"Rules.Moves.Cost":       {customMove(func(m *Move) { m.Cost = new(2.0) }), grid.OtherMoves},
	"Rules.Moves.Clear.DRow": {customMove(func(m *Move) { m.Clear = []Offset{{DRow: 1}} }), grid.OtherMoves},
	"Rules.Moves.Clear.DCol": {customMove(func(m *Move) { m.Clear = []Offset{{DCol: 1}} }), grid.OtherMoves},
	"Rules.Corners":          {func(s *setting) { s.Rules.Corners = OneOpen }, grid.CutCorners},
	"Rules.StepCost":         {func(s *setting) { s.Rules.StepCost = new(0.0) }, grid.FreeSteps},
	"Rules.Terrain.Value":    {func(s *setting) { s.Rules.Terrain = []Terrain{{Value: 1}} }, grid.FreeSteps},
	"Rules.Terrain.Weight":   {func(s *setting) { s.Rules.Terrain = []Terrain{{Weight: 2}} }, grid.Weighted},
	"Rules.Terrain.Wall":     {func(s *setting) { s.Rules.Terrain = []Terrain{{Value: 7, Wall: true}} }, 0},
	"Rules.Turns.Cost":       {func(s *setting) { s.Rules.Turns.Cost = 1 }, grid.AxisTurns},
	"Rules.Turns.CostPer90":  {func(s *setting) { s.Rules.Turns.CostPer90 = 1 }, grid.OtherTurns},
	"Rules.Turns.MaxAngle":   {func(s *setting) { s.Rules.Turns.MaxAngle = new(90.0) }, grid.OtherTurns},
	"Rules.AgentRadius":      {func(s *setting) { s.Rules.AgentRadius = 1 }, grid.Bodied},
	"Rules.AgentSize":        {func(s *setting) { s.Rules.AgentSize = 2 }, grid.Bodied},
	"Rules.Margin.Distance":  {func(s *setting) { s.Rules.Margin = Margin{Distance: 2, Weight: 1} }, grid.Weighted},
	"Rules.Margin.Weight":    {func(s *setting) { s.Rules.Margin = Margin{Distance: 2, Weight: 2} }, grid.Weighted},
	"Obstacles.Blocked.Row":  {func(s *setting) { s.Obstacles.Blocked = []Cell{{Row: 1}} }, 0},
	"Obstacles.Blocked.Col":  {func(s *setting) { s.Obstacles.Blocked = []Cell{{Col: 1}} }, 0},
	"Obstacles.Occupied.Row": {func(s *setting) { s.Obstacles.Occupied = []Cell{{Row: 1}} }, grid.Occupied},
	"Obstacles.Occupied.Col": {func(s *setting) { s.Obstacles.Occupied = []Cell{{Col: 1}} }, grid.Occupied},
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
		m := must(Compile(t.Context(), Grid{Width: 3, Height: 2, Cells: []byte{1, 1, 1, 1, 1, 0}}, s.Rules))
		return must(m.WithObstacles(t.Context(), s.Obstacles)).solver.World().Traits(), must(s.Rules.Key())
	}
	plain := setting{Rules: Rules{MoveSet: Octile}}
	plainTraits, plainKey := compile(plain)
	keys := map[string]string{plainKey: "no rule"}
	for _, rule := range leaves("", reflect.TypeFor[setting]()) {
		effect, listed := ruleEffects[rule]
		if !listed {
			t.Errorf("%s is new: give it a trait in package grid, and an entry in ruleEffects", rule)
			continue
		}
		changed := plain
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
	if got := leaves("", reflect.TypeFor[Grid]()); !slices.Equal(got, []string{"Width", "Height", "Cells"}) {
		t.Errorf("a grid has %v: give what is new a trait too", got)
	}
}

func TestTheOrderOfListsChangesNeitherKeyNorIndex(t *testing.T) {
	usual := Rules{MoveSet: Octile, Terrain: []Terrain{{Value: 3, Wall: true}, {Value: 2, Weight: 1}}}
	reversed := Rules{Moves: listedMoves(grid.Octile(grid.BothOpen)), Terrain: []Terrain{usual.Terrain[1], {Value: 1, Weight: 1}, usual.Terrain[0]}}
	slices.Reverse(reversed.Moves)
	slices.Reverse(reversed.Moves[0].Clear)
	if must(usual.Key()) != must(reversed.Key()) {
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
