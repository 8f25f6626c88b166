package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// ruleFlags say what may move where, and at what price.
type ruleFlags struct {
	file                              string
	moveSet                           pb.MoveSet
	corners                           pb.Corners
	moves, terrain                    []string
	blocked, occupied                 []string
	body                              bodyFlags
	stepCost                          *float64
	turnCost, turnCostPer90, maxAngle *float64
}

func (f *ruleFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(enumFlag[pb.MoveSet]{&f.moveSet}, "moves", "the move `SET`: "+enumChoices[pb.MoveSet]()+" (default orthogonal)")
	flags.StringArrayVar(&f.moves, "move", nil, "in place of --moves, a `MOVE` of your own: DROW,DCOL[:cost=N][:clear=DROW,DCOL]...; repeatable")
	flags.Var(enumFlag[pb.Corners]{&f.corners}, "corners", "the `RULE` for the two cells beside a diagonal step: "+enumChoices[pb.Corners]()+" (default both-open)")
	flags.Var(optionalFloat{&f.stepCost}, "step-cost", "multiply the cost of every move (default 1)")
	flags.StringSliceVar(&f.terrain, "terrain", nil, "reprice the map's values: `PAIRS` as in 3=1.5,9=wall")
	flags.Var(optionalFloat{&f.turnCost}, "turn-cost", "add this for every turn")
	flags.Var(optionalFloat{&f.turnCostPer90}, "turn-cost-per-90", "add this for every 90° turned")
	flags.Var(optionalFloat{&f.maxAngle}, "max-angle", "forbid turns of more than these `DEGREES` (default 180)")
	flags.StringArrayVar(&f.blocked, "blocked", nil, "make walls of these `CELLS`")
	flags.StringArrayVar(&f.occupied, "occupied", nil, "let no move enter these `CELLS`, such as other units'; a path may start on one")
	f.body.addTo(cmd)
	flags.StringVar(&f.file, "rules", "", "start from the API's Rules in this JSON `FILE`; the flags above override it")
}

func (f *ruleFlags) build(m *mapfile.Map, u units) (*pb.Rules, error) {
	rules, err := loadRules(f.file)
	if err != nil {
		return nil, fmt.Errorf("--rules: %w", err)
	}
	if err := f.setMoves(rules); err != nil {
		return nil, err
	}
	if f.terrain != nil {
		if rules.Terrain, err = parseEach("terrain", f.terrain, parseTerrain); err != nil {
			return nil, err
		}
	}
	if f.blocked != nil {
		if rules.Blocked, err = u.parseCells("blocked", f.blocked, m, mapfile.MaxListCells); err != nil {
			return nil, err
		}
	}
	if f.occupied != nil {
		if rules.Occupied, err = u.parseCells("occupied", f.occupied, m, mapfile.MaxListCells); err != nil {
			return nil, err
		}
	}
	if err := f.body.apply(rules, m, u); err != nil {
		return nil, err
	}
	if turns := rules.Turns; turns != nil { // a file's are in cells, and the flags' in u
		turns.Cost, turns.CostPer90 = u.cost(turns.Cost), u.cost(turns.CostPer90)
	}
	f.setNumbers(rules)
	if u.frame != nil {
		rules.StepCost = new(u.cost(*cmp.Or(rules.StepCost, new(1.0))))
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
		rules.Moves, err = parseEach("move", f.moves, parseMove)
	}
	rules.Corners = cmp.Or(f.corners, rules.Corners)
	return err
}

func (f *ruleFlags) setNumbers(rules *pb.Rules) {
	rules.StepCost = cmp.Or(f.stepCost, rules.StepCost)
	turns := cmp.Or(rules.Turns, &pb.Turns{})
	turns.Cost = *cmp.Or(f.turnCost, &turns.Cost)
	turns.CostPer90 = *cmp.Or(f.turnCostPer90, &turns.CostPer90)
	turns.MaxAngle = cmp.Or(f.maxAngle, turns.MaxAngle)
	if proto.Size(turns) > 0 {
		rules.Turns = turns
	}
}

func parseEach[T any](flag string, texts []string, parse func(string) (T, error)) ([]T, error) {
	values := make([]T, len(texts))
	for i, text := range texts {
		var err error
		if values[i], err = parse(text); err != nil {
			return nil, inFlag(flag, err)
		}
	}
	return values, nil
}

func parseMove(text string) (*pb.Move, error) {
	parts := strings.Split(text, ":")
	offset, err := parseOffset(parts[0])
	if err != nil {
		return nil, err
	}
	move := &pb.Move{DRow: offset.GetDRow(), DCol: offset.GetDCol()}
	for _, part := range parts[1:] {
		switch name, value, _ := strings.Cut(part, "="); name {
		case "cost":
			err = optionalFloat{&move.Cost}.Set(value)
		case "clear":
			offset, err = parseOffset(value)
			move.Clear = append(move.Clear, offset)
		default:
			err = fmt.Errorf("%q is not cost=N or clear=DROW,DCOL", part)
		}
		if err != nil {
			return nil, err
		}
	}
	return move, nil
}

func parseTerrain(text string) (*pb.Terrain, error) {
	left, right, paired := strings.Cut(text, "=")
	value, err := strconv.ParseUint(strings.TrimSpace(left), 10, 8)
	if !paired || err != nil {
		return nil, fmt.Errorf("%q is not VALUE=WEIGHT or VALUE=wall, for a value from 0 to 255", text)
	}
	terrain := &pb.Terrain{Value: int32(value), Wall: strings.TrimSpace(right) == "wall"}
	if terrain.Wall {
		return terrain, nil
	}
	return terrain, optionalFloat{&terrain.Weight}.Set(right)
}
