package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// ruleFlags say what may move where, and at what price.
type ruleFlags struct {
	file                              string
	moveSet                           pb.MoveSet
	corners                           pb.Corners
	charge                            pb.Charge
	moves, terrain, exits             []string
	climb                             climbFlags
	minRun, maxRun                    *int32
	blocked, occupied                 []string
	body                              bodyFlags
	stepCost                          *float64
	turnCost, turnCostPer90, maxAngle *float64
}

func (f *ruleFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.file, "rules", "", "start from the API's Rules in this JSON `FILE`; other flags override it")
	inGroup(cmd, "Moves and their costs", func() {
		flags.Var(enumFlag[pb.MoveSet]{&f.moveSet}, "moves", "the move `SET`: "+enumChoices[pb.MoveSet]()+" (default orthogonal, or six on hexes)")
		flags.StringArrayVar(&f.moves, "move", nil, "in place of --moves, a `MOVE` of your own: DROW,DCOL[:cost=N][:clear=DROW,DCOL]...; repeatable")
		flags.Var(enumFlag[pb.Corners]{&f.corners}, "corners", "the `RULE` for the two cells beside a diagonal step: "+enumChoices[pb.Corners]()+" (default both-open)")
		flags.Var(optionalFloat{&f.stepCost}, "step-cost", "multiply the cost of every move (default 1)")
		flags.Var(enumFlag[pb.Charge]{&f.charge}, "charge", "the `WEIGHT` that a move pays: that of the cell entered, or the mean of both cells (default entered)")
		flags.StringSliceVar(&f.terrain, "terrain", nil, "reprice the map's values: `PAIRS` as in 3=1.5,9=wall")
		flags.StringArrayVar(&f.exits, "exits", nil, "let only some moves leave cells of a value: `VALUE=MOVES` as in 2=right or 3=up:0,1; repeatable")
		flags.StringArrayVar(&f.blocked, "blocked", nil, "make walls of these `CELLS`")
		flags.StringArrayVar(&f.occupied, "occupied", nil, "let no move enter these `CELLS`, such as other units'; a path may start on one")
	})
	inGroup(cmd, "Turns", func() {
		flags.Var(optionalFloat{&f.turnCost}, "turn-cost", "add this for every turn")
		flags.Var(optionalFloat{&f.turnCostPer90}, "turn-cost-per-90", "add this for every 90° turned")
		flags.Var(optionalFloat{&f.maxAngle}, "max-angle", "forbid turns of more than these `DEGREES` (default 180)")
		flags.Var(optionalInt{&f.minRun}, "min-run", "go straight for at least `N` moves at a time")
		flags.Var(optionalInt{&f.maxRun}, "max-run", "go straight for at most `N` moves at a time")
	})
	inGroup(cmd, "Climbing, on a map with heights", func() { f.climb.addTo(cmd) })
	inGroup(cmd, "The agent's body", func() { f.body.addTo(cmd) })
}

func (f *ruleFlags) build(m *mapfile.Map, u notation.Units) (*pb.Rules, error) {
	rules, err := loadRules(f.file)
	if err != nil {
		return nil, fmt.Errorf("--rules: %w", err)
	}
	if err := f.setMoves(rules); err != nil {
		return nil, err
	}
	if f.terrain != nil {
		rules.Terrain, err = parseEach("terrain", f.terrain, notation.ParseTerrain)
		if err != nil {
			return nil, err
		}
	}
	for _, text := range f.exits {
		if rules.Terrain, err = u.AddExits(rules.Terrain, text); err != nil {
			return nil, inFlag("exits", err)
		}
	}
	if f.blocked != nil {
		rules.Blocked, err = u.ParseCells(f.blocked, m, mapfile.MaxListCells)
		if err != nil {
			return nil, inFlag("blocked", err)
		}
	}
	if f.occupied != nil {
		rules.Occupied, err = u.ParseCells(f.occupied, m, mapfile.MaxListCells)
		if err != nil {
			return nil, inFlag("occupied", err)
		}
	}
	if err := f.body.apply(rules, m, u); err != nil {
		return nil, err
	}
	if turns := rules.Turns; turns != nil { // a file's are in cells, and the flags' in u
		turns.Cost, turns.CostPer90 = u.Cost(turns.Cost), u.Cost(turns.CostPer90)
	}
	f.setNumbers(rules)
	f.climb.apply(rules, u)
	if u.Frame != nil {
		rules.StepCost = new(u.Cost(*cmp.Or(rules.StepCost, new(1.0))))
	}
	return rules, nil
}

func loadRules(path string) (*pb.Rules, error) {
	rules := &pb.Rules{}
	if path == "" {
		return rules, nil
	}
	content, err := readTextFile(path)
	if err != nil {
		return nil, err
	}
	return rules, protojson.Unmarshal([]byte(content), rules)
}

func (f *ruleFlags) setMoves(rules *pb.Rules) (err error) {
	switch {
	case f.moveSet != 0 && f.moves != nil:
		return errors.New("give --moves or --move, not both")
	case f.moveSet != 0:
		rules.MoveSet, rules.Moves = f.moveSet, nil
	case f.moves != nil:
		rules.MoveSet = 0
		rules.Moves, err = parseEach("move", f.moves, notation.ParseMove)
	}
	rules.Corners = cmp.Or(f.corners, rules.Corners)
	return err
}

func (f *ruleFlags) setNumbers(rules *pb.Rules) {
	rules.StepCost, rules.Charge = cmp.Or(f.stepCost, rules.StepCost), cmp.Or(f.charge, rules.Charge)
	turns := cmp.Or(rules.Turns, &pb.Turns{})
	turns.Cost = *cmp.Or(f.turnCost, &turns.Cost)
	turns.CostPer90 = *cmp.Or(f.turnCostPer90, &turns.CostPer90)
	turns.MaxAngle = cmp.Or(f.maxAngle, turns.MaxAngle)
	turns.MinRun, turns.MaxRun = *cmp.Or(f.minRun, &turns.MinRun), *cmp.Or(f.maxRun, &turns.MaxRun)
	if proto.Size(turns) > 0 {
		rules.Turns = turns
	}
}

func parseEach[T any](flag string, texts []string, parse func(string) (T, error)) ([]T, error) {
	values := make([]T, len(texts))
	for i, text := range texts {
		var err error
		values[i], err = parse(text)
		if err != nil {
			return nil, inFlag(flag, err)
		}
	}
	return values, nil
}
