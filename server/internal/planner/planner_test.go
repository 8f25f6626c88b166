package planner_test

import (
	"slices"
	"testing"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/work"
)

const (
	octile    = grid.EightWay | grid.UnequalMoves | grid.ClearOffsets | grid.FreeTurns
	knight    = grid.OtherMoves | grid.FreeTurns
	raceTrack = grid.FourWay | grid.AxisTurns
	robot     = octile&^grid.FreeTurns | grid.OtherTurns | grid.Bodied
	floors    = octile | grid.Linked
	// unheardOf stands for a rule that is added later.
	unheardOf = grid.AllTraits + 1
)

// far is a long query with one goal on a 512 × 512 map that has nothing built.
func far(traits grid.Traits, changes ...func(*planner.Facts)) planner.Facts {
	f := planner.Facts{Map: planner.Map{Traits: traits, Cells: 512 * 512}, Traits: traits, Goals: 1, Steps: 400}
	for _, change := range changes {
		change(&f)
	}
	return f
}

func ready(e planner.Engine) func(*planner.Facts) {
	return func(f *planner.Facts) { f.Ready |= e.Set() }
}

func declined(e planner.Engine) func(*planner.Facts) {
	return func(f *planner.Facts) { f.Declined |= e.Set() }
}

func with(t grid.Traits) func(*planner.Facts) { return func(f *planner.Facts) { f.Traits |= t } }

func goals(n int) func(*planner.Facts) {
	return func(f *planner.Facts) { f.Goals, f.Traits = n, f.Traits|grid.ManyGoals }
}

func steps(n float64) func(*planner.Facts) { return func(f *planner.Facts) { f.Steps = n } }

func TestChoose(t *testing.T) {
	spent := func(f *planner.Facts) { f.Spent = 50_000 }
	fewTautRuns := func(f *planner.Facts) { f.Map.FewTautRuns = true }
	subgoals := ready(planner.SubgoalHierarchy)
	for name, c := range map[string]struct {
		facts planner.Facts
		want  planner.Engine
	}{
		"terrain across two tiles":          {far(octile|grid.Weighted, ready(planner.Overlay), steps(40)), planner.Overlay},
		"a short query on terrain":          {far(octile|grid.Weighted, ready(planner.Overlay), steps(10)), planner.AStar},
		"changed tiles on the way":          {far(octile|grid.Weighted, ready(planner.Overlay), steps(40), func(f *planner.Facts) { f.ChangedTiles = 2 }), planner.Sweep},
		"a short query that turns out long": {far(octile|grid.Weighted, steps(5), declined(planner.AStar)), planner.Sweep},
		"hexes":                             {far(grid.OtherMoves | grid.FreeTurns | grid.Hexagonal), planner.Sweep},
		"limited runs":                      {far(grid.FourWay | grid.OtherTurns | grid.Runs), planner.WholeRuns},
		"runs of mixed moves":               {far(grid.OtherMoves | grid.OtherTurns | grid.Runs | grid.MixedRuns), planner.AStar},
		"rooms":                             {far(octile), planner.JumpPoint},
		"a short query":                     {far(octile, steps(40)), planner.Canonical},
		"a short query after others":        {far(octile, steps(40), spent), planner.JumpPoint},
		"a tiny query after others":         {far(octile, steps(5), spent), planner.Canonical},
		"a tiny query with a table":         {far(octile, steps(5), ready(planner.JumpPoint)), planner.JumpPoint},
		"tables that did not fit":           {far(octile, func(f *planner.Facts) { f.Failures = 6 }), planner.Canonical},
		"an open board":                     {far(octile, func(f *planner.Facts) { f.Map.Bare = true }), planner.Canonical},
		"scattered walls":                   {far(octile, func(f *planner.Facts) { f.Map.Scattered = true }), planner.Canonical},
		"a huge map":                        {far(octile, steps(8000), func(f *planner.Facts) { f.Map.Cells = 8192 * 8192 }), planner.JumpPoint},
		"several goals":                     {far(octile, goals(2)), planner.Canonical},
		"floors with stairs":                {far(floors), planner.JumpPoint},
		"links all over":                    {far(floors, func(f *planner.Facts) { f.Map.Scattered = true }), planner.Sweep},
		"links of a vast cost":              {far(floors | grid.SlightSteps), planner.AStar},
		"occupied cells":                    {far(octile, with(grid.Occupied)), planner.JumpPoint},
		"terrain":                           {far(octile | grid.Weighted), planner.Sweep},
		"a knight":                          {far(knight), planner.UnitCost},
		"a race track":                      {far(raceTrack), planner.TurnCost},
		"a race track with headings":        {far(raceTrack, with(grid.Headings)), planner.AStar},
		"free ground":                       {far(octile | grid.FreeSteps), planner.AStar},

		"prepared floors":                {far(floors, subgoals), planner.SubgoalHierarchy},
		"prepared rooms":                 {far(octile, subgoals), planner.SubgoalHierarchy},
		"prepared, with occupied cells":  {far(octile, subgoals, with(grid.Occupied)), planner.SubgoalHierarchy},
		"prepared, with obstacles met":   {far(octile, subgoals, declined(planner.SubgoalHierarchy)), planner.JumpPoint},
		"prepared, with a few goals":     {far(octile, subgoals, goals(16)), planner.SubgoalHierarchy},
		"prepared, with many goals":      {far(octile, subgoals, ready(planner.Landmarks), goals(17)), planner.Canonical},
		"prepared rooms, now with mud":   {far(octile|grid.Weighted, subgoals), planner.SubgoalHierarchy},
		"prepared terrain":               {far(octile|grid.Weighted, ready(planner.Overlay)), planner.Overlay},
		"the same, for a near goal":      {far(octile|grid.Weighted, ready(planner.Overlay), steps(9)), planner.AStar},
		"and with a long way round":      {far(octile|grid.Weighted, ready(planner.Overlay), steps(9), declined(planner.AStar)), planner.Overlay},
		"a prepared race track":          {far(raceTrack, ready(planner.CellHierarchy)), planner.CellHierarchy},
		"the same with headings":         {far(raceTrack, ready(planner.CellHierarchy), ready(planner.Landmarks), with(grid.Headings)), planner.Landmarks},
		"a prepared robot":               {far(robot, ready(planner.Landmarks)), planner.Landmarks},
		"a robot among few walls":        {far(robot|grid.BarredTurns, fewTautRuns, ready(planner.Landmarks)), planner.Taut},
		"the same, for a short way":      {far(robot, fewTautRuns, steps(9)), planner.AStar},
		"with too sharp a turn found":    {far(robot|grid.BarredTurns, fewTautRuns, declined(planner.Taut)), planner.AStar},
		"a robot with several goals":     {far(robot, fewTautRuns, goals(2)), planner.AStar},
		"a rule that no engine has seen": {far(octile|unheardOf, subgoals, ready(planner.JumpPoint), ready(planner.Landmarks)), planner.AStar},
	} {
		if got := planner.Choose(c.facts); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestDescribeCountsLinks(t *testing.T) {
	for links, want := range map[int]planner.Map{8: {Bare: true}, 100: {}, 5000: {Scattered: true}} {
		g := &grid.Grid{Width: 256, Height: 256, Links: slices.Repeat([]grid.Link{{To: grid.Cell{Row: 9}, Cost: 1}}, links)}
		w, err := grid.Compile(work.HostOf(t.Context()), g, grid.DefaultRules())
		if err != nil {
			t.Fatal(err)
		}
		if got := planner.Describe(w); got.Bare != want.Bare || got.Scattered != want.Scattered {
			t.Errorf("an open board with %d links is %+v", links, got)
		}
	}
}

func TestIndexes(t *testing.T) {
	type companion struct {
		overlay   bool
		landmarks int
	}
	none, tiles := companion{}, companion{overlay: true}
	for name, c := range map[string]struct {
		m                 planner.Map
		hierarchy         planner.Engine
		beside, insteadOf companion
	}{
		"an open board":        {planner.Map{Traits: octile, Bare: true}, planner.None, none, none},
		"rooms":                {planner.Map{Traits: octile}, planner.SubgoalHierarchy, none, none},
		"scattered walls":      {planner.Map{Traits: octile, Scattered: true}, planner.SubgoalHierarchy, tiles, tiles},
		"floors with stairs":   {planner.Map{Traits: floors}, planner.SubgoalHierarchy, none, none},
		"links all over":       {planner.Map{Traits: floors, Scattered: true}, planner.SubgoalHierarchy, companion{landmarks: 4}, companion{landmarks: 16}},
		"hexes":                {planner.Map{Traits: knight | grid.Hexagonal}, planner.CellHierarchy, tiles, tiles},
		"wrapped rooms":        {planner.Map{Traits: octile | grid.Wrapped}, planner.CellHierarchy, companion{landmarks: 4}, companion{landmarks: 16}},
		"many scattered walls": {planner.Map{Traits: octile, Scattered: true, Cells: 2048 * 2048}, planner.None, tiles, tiles},
		"cut corners":          {planner.Map{Traits: octile | grid.CutCorners}, planner.CellHierarchy, none, none},
		"terrain":              {planner.Map{Traits: octile | grid.Weighted}, planner.None, tiles, tiles},
		"a knight":             {planner.Map{Traits: knight}, planner.CellHierarchy, none, none},
		"a knight on terrain":  {planner.Map{Traits: knight | grid.Weighted}, planner.None, tiles, tiles},
		"a far leaper":         {planner.Map{Traits: knight | grid.FarMoves}, planner.CellHierarchy, none, none},
		"a race track":         {planner.Map{Traits: raceTrack}, planner.CellHierarchy, companion{landmarks: 4}, companion{landmarks: 4}},
		"a robot":              {planner.Map{Traits: robot}, planner.None, companion{landmarks: 4}, companion{landmarks: 16}},
	} {
		plan := func(hasHierarchy bool) companion {
			_, wanted := planner.PlanOverlay(c.m)
			return companion{wanted, planner.LandmarkCount(c.m, hasHierarchy)}
		}
		if hierarchy := planner.PlanIndex(c.m).Hierarchy; hierarchy != c.hierarchy || plan(true) != c.beside || plan(false) != c.insteadOf {
			t.Errorf("%s: %q with %+v, or %+v without it", name, hierarchy, plan(true), plan(false))
		}
	}
}

func TestChooseForMatrix(t *testing.T) {
	const whole = 512 * 512
	terrain := planner.Map{Traits: octile | grid.Weighted, Cells: whole}
	for name, c := range map[string]struct {
		m      planner.Map
		ready  planner.Engine
		matrix planner.Matrix
		want   planner.Engine
	}{
		"a square on a hierarchy":    {planner.Map{Traits: octile}, planner.SubgoalHierarchy, planner.Matrix{Sources: 99, Targets: 99, Area: whole}, planner.SubgoalHierarchy},
		"one long row":               {planner.Map{Traits: octile}, planner.SubgoalHierarchy, planner.Matrix{Sources: 1, Targets: 9999, Area: whole}, planner.Sweep},
		"a square on an overlay":     {terrain, planner.Overlay, planner.Matrix{Sources: 99, Targets: 99, Area: whole}, planner.Sweep},
		"a few far pairs":            {terrain, planner.Overlay, planner.Matrix{Sources: 3, Targets: 5, Area: whole}, planner.ByPairs},
		"a small square in rooms":    {planner.Map{Traits: octile}, planner.None, planner.Matrix{Sources: 40, Targets: 40, Area: whole}, planner.ByPairs},
		"far pairs on an open board": {planner.Map{Traits: knight, Bare: true}, planner.None, planner.Matrix{Sources: 2, Targets: 2, Area: whole}, planner.ByPairs},
		"near neighbours":            {terrain, planner.Overlay, planner.Matrix{Sources: 99, Targets: 99, Area: 900}, planner.AStar},
		"no index":                   {terrain, planner.None, planner.Matrix{Sources: 99, Targets: 99, Area: whole}, planner.Sweep},
	} {
		if got := planner.ChooseForMatrix(c.m, c.m.Traits, c.ready.Set()&^planner.None.Set(), c.matrix); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
