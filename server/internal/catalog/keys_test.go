package catalog

import (
	"testing"

	"example.com/gridpath/server/pathfind"
)

func TestARememberedKeyServesOnlyTheSameRulesOnTheSameOutline(t *testing.T) {
	var memo keyMemo
	squares, hexes := pathfind.Outline{Width: 4, Height: 4}, pathfind.Outline{Width: 4, Height: 4, Layout: pathfind.HexOddRows}
	for _, outline := range []pathfind.Outline{squares, hexes} {
		for _, rules := range []pathfind.Rules{{}, {}, {StepCost: new(2.0)}, {StepCost: new(3.0)}, {StepCost: new(-1.0)}, {StepCost: new(-1.0)}, {}} {
			want, wantErr := rules.Key(outline)
			if got, err := memo.of(rules, outline); got != want || (err == nil) != (wantErr == nil) {
				t.Errorf("%+v on %+v has the wrong key, or error %v", rules, outline, err)
			}
		}
	}
}
