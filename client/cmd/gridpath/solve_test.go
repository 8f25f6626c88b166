package main

import (
	"encoding/json"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"example.com/gridpath/client/internal/testserver"
	pb "example.com/gridpath/gen/gridpath/v1"
)

const (
	office  = "../../../docs/maps/office.yaml"
	dungeon = "../../../docs/maps/dungeon.txt"
	// The only cheapest way round, with four moves, is along the top.
	bend = "S..\n##.\n..G\n"
)

func TestSolveFlags(t *testing.T) {
	const open = "solve 5x5 --from 0,0 --to 2,4 "
	rules := testserver.WriteFile(t, "rules.json", byteOrderMark+`{"moveSet": "MOVE_SET_KING", "stepCost": 2, "turns": {"cost": 7}}`)
	walls := testserver.WriteFile(t, "walls.csv", "col,row\n1,0\n1,1\n")
	expect(t, []expectation{
		{bend, "solve -", exitOK, "S**\n##*\n..G\ncost 4, 4 steps, 1 turn\npath 0,0 0,2 2,2\n"},
		{bend, "solve - --path-format cells --draw=false", exitOK, "path 0,0 0,1 0,2 1,2 2,2\n"},
		{bend, "solve - --from G --to S --to (0,1)", exitOK, "cost 3,"},
		{bend, "solve - --algorithm dijkstra --stats", exitOK, "engine dijkstra, 5 expansions"},
		{bend, "solve - --moves octile --corners one-open", exitOK, "cost 3.414213562,"},
		{bend, "solve - --terrain 0=0.5", exitOK, "cost 3,"},
		{bend, "solve - --legend #=2,.=4", exitOK, "cost 9,"},
		{bend, `solve - --legend {"#":2} --terrain 2=wall,1=3`, exitOK, "cost 12,"},
		{"S,=G", "solve - --legend ,=2,==3", exitOK, "cost 6,"},
		{bend, "solve - --turn-cost 10 --start-heading up --goal-heading 1,0", exitOK, "cost 24, 4 steps, 2 turns"},
		{bend, "solve - --turn-cost-per-90 9 --start-heading 135deg", exitOK, "cost 26.5,"},
		{bend, "solve - --turn-cost 1 --goal-heading 270deg", exitOK, "cost 5,"},
		{"", "solve 2x1 --from 0,0 --to 0,1 --start-heading 10deg --max-angle 10", exitOK, "cost 1,"},
		{"", open + "--moves MOVE_SET_KNIGHT", exitOK, "cost 2,"},
		{"", open + "--step-cost 0", exitOK, "cost 0,"},
		{"", open + "--step-cost 0.1", exitOK, "cost 0.6,"},
		{"", open + "--step-cost 1e12", exitOK, "cost 6000000000000,"},
		{"", open + "--move 1,2:cost=2.5", exitOK, "cost 5,"},
		{"", open + "--blocked @" + walls + " --blocked 2,1", exitOK, "cost 8,"},
		{"", "trace 2x1 --from 0,0 --to 0,1 --step-cost 1e-5", exitOK, "0,1=1e-05"},
		{"", open + "--rules " + rules + " --turn-cost 1", exitOK, "cost 9,"},
		{"", "solve 300x1 --from 0,0 --to 0,299", exitOK, "cost 299,"},
		{"[[0,1],[0,0]]", "solve - --wall 1 --from 0,0 --to 1,1", exitOK, "cost 2,"},
		{"type octile\nheight 2\nwidth 2\nmap\n..\n..\n", "solve - --from 0,0 --to 1,1 --moves octile", exitOK, "cost 1.414213562,"},
		{"type octile\nheight 2\nwidth 2\nmap\n..\n..\n", "solve - --from 0,0 --to 1,1 --move 0,1 --move 1,0", exitOK, "cost 2,"},

		{"S#G", "solve -", exitNo, "no path: the goal is unreachable"},
		{"S#G", "solve - --json", exitNo, `"outcome":"OUTCOME_UNREACHABLE"`},
		{bend, "solve - --from 1,0", exitNo, "the start is blocked"},
		{bend, "solve - --to 1,0", exitNo, "the goal is blocked"},
		{bend, "solve - --max-cost 3 --closest", exitNo, "none is within --max-cost\nclosest: cost 3, 3 steps"},
		{bend, "solve - --max-angle 45", exitNo, "unreachable"},
		{bend, "solve - --radius 1", exitNo, "the start is blocked"},
		{"", open + "--move 1,2:clear=0,1:clear=1,1 --blocked 1,1", exitNo, "unreachable"},
	})
}

func TestSolveErrorsNameTheirCause(t *testing.T) {
	expect(t, []expectation{
		{"", "solve gone.txt", exitError, `no file "gone.txt"`},
		{"", "solve 0x0 --from 0,0 --to 0,0", exitError, "no cells"},
		{"01\n10\n", "solve - --from 0,0 --to 1,1", exitError, "--wall 0 or --wall 1"},
		{"S.\n~G\n", "solve -", exitError, `line 2: column 1: "~" is not in the legend`},
		{"..\n", "solve -", exitError, "there is no start"},
		{"S.\n", "solve -", exitError, "there is no goal"},
		{"SSG\n", "solve -", exitError, "2 starts"},
		{bend, "solve - --from 3,0", exitError, "--from: query.start"},
		{bend, "solve - --from 0.5,0", exitError, "whole numbers"},
		{bend, "solve - --from 4294967296,0", exitError, "not a cell"},
		{bend, "solve - --to 1,2,3", exitError, `--to: "1,2,3" is not ROW,COL`},
		{bend, "solve - --moves rook", exitError, "orthogonal|octile|king|knight|death-knight"},
		{bend, "solve - --moves king --move 0,1", exitError, "not both"},
		{"", "solve 2x2 --from 0,0 --to 1,1 --rules " + testserver.WriteFile(t, "rules.json", `{"stepCost": -1}`), exitError, "--rules: rules.step_cost"},
		{"", "field 2x2 --to 5,5", exitError, "--to: origins[0]"},
		{"", "info 99999x9", exitError, "past the limit"},
		{"", "limits --timeout -1s", exitError, "negative"},
		{"", "limits --addr 50051", exitError, "not HOST:PORT"},
		{"[{}]", "batch 2x2 -", exitError, "one query a line"},
		{bend, "solve - --move 0,0", exitError, "--move: rules.moves[0]"},
		{bend, "solve - --move 0,1:price=2", exitError, "cost=N"},
		{bend, "solve - --corners any", exitError, "--corners: "},
		{bend, "solve - --turn-cost -1", exitError, "--turn-cost: "},
		{bend, "solve - --max-cost NaN", exitError, "not a number"},
		{bend, "solve - --terrain 2", exitError, "VALUE=WEIGHT"},
		{bend, "solve - --legend ~=300", exitError, "0 to 255"},
		{bend, "solve - --start-heading sideways", exitError, "--start-heading: "},
		{bend, "solve - --metres", exitError, "needs a ROS map"},
		{"", "solve 2x2 --wall 1", exitError, "--wall is for reading a file"},
		{"", "solve 300x1 --from 0,0 --to 0,1 --draw", exitError, "--draw: "},
	})
}

func TestSolveJSONIsTheAPIsResult(t *testing.T) {
	result := &pb.Result{}
	if err := protojson.Unmarshal([]byte(succeeds(t, bend, "solve", "-", "--json")), result); err != nil {
		t.Fatal(err)
	}
	if result.GetCost() != 4 || len(result.GetPath()) != 5 || result.GetDrawing() != "" {
		t.Fatalf("got %v", result)
	}
}

func TestROSMapsInCellsAndMetres(t *testing.T) {
	const solve = "solve " + office + " --draw=false "
	expect(t, []expectation{
		{"", solve + "--from 4,4 --to 4,44", exitOK, "cost 40,"},
		{"", solve + "--meters --from -2,0.7 --to 2,0.7", exitOK, "cost 4, 40 steps, 0 turns\npath -1.95,0.75 2.05,0.75\n"},
		{"", solve + "--metres --from -2,0.7 --to -1.9,0.7 --json", exitOK, `"points":[{"x":-1.95,"y":0.75},{"x":-1.85,"y":0.75}]`},
		{"", solve + "--metres --from -2,0.7 --to 2,0.7 --max-cost 3.9", exitNo, "--max-cost"},
		{"", solve + "--metres --from -2.1,0 --to -2,0 --radius 0.25", exitOK, "cost 0.1,"},
		{"", solve + "--metres --from -2.1,0 --to -2,0 --radius 0.26", exitNo, "the start is blocked"},
		{"", solve + "--from 20,40 --to 20,42", exitNo, "the goal is blocked"},
		{"", solve + "--from 20,40 --to 20,42 --unknown free", exitOK, "cost 2,"},
		{"", solve + "--from 20,40 --to 20,42 --unknown 5", exitOK, "cost 10,"},
		{"", solve + "--metres --from 9,0 --to 0,0", exitError, "--from: 9,0 is off the map"},
		{"", solve + "--metres --from -2,0 --to -2,0 --start-heading 1,0", exitError, "give an angle"},
		{"", "info " + office, exitOK, "919 free, 191 occupied, 42 unknown"},
	})
}

func TestTraceLines(t *testing.T) {
	expect(t, []expectation{
		{bend, "trace - --batch-size 1", exitOK, "     4  1,2         1,0            3         1       3         1  2,2=4\n"},
		{"S#G", "trace - --algorithm bfs", exitNo, "no path"},
		{"S#G", "trace - --json", exitNo, "OUTCOME_UNREACHABLE"},
		{bend, "trace - --to 9,9", exitError, "--to: "},
	})
}

func TestTraceJSONHasEveryExpansion(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(succeeds(t, "", "trace", dungeon, "--json", "--batch-size", "7")), "\n")
	for i, line := range lines {
		var event struct {
			Started   *struct{ Width int }
			Expansion struct{ Step int }
			Result    struct{ Stats struct{ Expanded int } }
		}
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		ok := event.Expansion.Step == i
		switch i {
		case 0:
			ok = event.Started != nil
		case len(lines) - 1:
			ok = event.Result.Stats.Expanded == len(lines)-2
		}
		if !ok {
			t.Fatalf("line %d of %d is %s", i+1, len(lines), line)
		}
	}
}

func TestJudgesGiveThePublishedAnswers(t *testing.T) {
	for _, c := range [][3]string{
		{"death-knight", "7\n6 6 0 1\n", "4\n"},
		{"death-knight", byteOrderMark + "6\r\n5 1 0 5\r\n", "-1\n"},
		{"death-knight", "7\n0 3 4 3", "2\n"},
		{"death-knight", "5\n2 2 2 2", "0\n"},
		{"race-track", "[[0,0,0],[0,0,0],[0,0,0]]", "900\n"},
		{"race-track", "[[0,0,1,0],[0,0,0,0],[0,1,0,1],[1,0,0,0]]", "2100\n"},
		{"race-track", "[[0,1],[1,0]]", "-1\n"},
	} {
		if got := succeeds(t, c[1], "judge", c[0]); got != c[2] {
			t.Errorf("%q: got %q", c, got)
		}
		if got := succeeds(t, c[1], "judge", c[0], "--trace"); !strings.HasPrefix(got, "a-star on") || !strings.HasSuffix(got, "\n"+c[2]) {
			t.Errorf("%q, traced: got %q", c, got)
		}
	}
	expect(t, []expectation{
		{"7 6 6 0 1", "judge death-knight --json", exitOK, `"cost":4`},
		{"7 6 6 0", "judge death-knight", exitError, "has 4 words"},
		{"7 6 6 0 x", "judge death-knight", exitError, `"x" is not a whole number`},
		{"7 6 7 0 1", "judge death-knight", exitError, "N is 7"},
		{"[[0,2]]", "judge race-track", exitError, "only 0 and 1"},
		{"[[0,0],\n[0]]", "judge race-track", exitError, "line 2"},
	})
}
