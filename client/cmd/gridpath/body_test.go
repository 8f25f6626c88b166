package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"example.com/gridpath/client/internal/testserver"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

var robotMap = flag.String("robot-map", office, "drive the robot on the ROS map in this YAML")

// gap has a door of one cell at row 1, and one of two at rows 4 and 5.
const gap = "...#...\n.......\n...#...\n...#...\n.......\n.......\n"

func TestBodyFlags(t *testing.T) {
	const across = "solve - --from 1,1 --to 1,5 --draw=false "
	const open = "solve 9x9 --from 0,0 --to 4,4 --draw=false "
	disc := testserver.WriteFile(t, "disc.json", `{"agentRadius": 1.5, "margin": {"distance": 9, "weight": 4}}`)
	expect(t, []expectation{
		{gap, across + "--radius 0.5", exitOK, "cost 4,"},
		{gap, across + "--radius 0.99", exitNo, "unreachable"},
		{gap, across + "--size 2", exitOK, "cost 10,"},
		{gap, across + "--size 2cells --margin 0 --rules " + disc, exitOK, "cost 10,"},
		{"", "solve 2x1 --from 0,0 --to 0,1 --margin 1", exitOK, "cost 1.5,"},
		{"", "solve 2x1 --from 0,0 --to 0,1 --margin 1 --margin-weight 6", exitOK, "cost 4,"},
		{"", "solve 2x1 --from 0,0 --to 0,1 --margin 1 --radius 0 --rules " + disc, exitOK, "cost 3,"},
		{gap, "field - --from 1,1 --size 2", exitOK, "2,1,inf,inf,"},
		{gap, "matrix - --from 1,1 --to 1,5 --size 2", exitOK, `"1,1",10`},

		{"", open + "--radius 2.9", exitNo, "the start is blocked, as the agent does not fit there\nGive --snap"},
		{"", open + "--radius 1.5 --snap 1", exitNo, "No cell within --snap"},
		{"", open + "--radius 1.5 --snap 1.5", exitOK, "snapped from 0,0 to 1,1\npath 1,1 "},
		{"", "trace 9x9 --from 0,0 --to 8,8 --size 2", exitNo, "the goal is blocked, as the agent does not fit there\nGive --closest"},
		{"", open + "--blocked 0,0", exitNo, "the start is blocked\nIt is in --blocked"},
		{"", open + "--occupied 4,4", exitNo, "The goal is occupied"},
		{"0,0,4,4", "batch 9x9 - --radius 1.5", exitOK, "turns,no_room\n1,start-blocked,false,inf,0,0,true\n"},
		{"0,0,4,4", "batch 9x9 - --radius 1.5 --snap 2", exitOK, "1,found,false,6,"},
		{`{"start": {}, "goal": {"row": 4, "col": 4}, "snap": 1}`, "batch 9x9 - --radius 1.5 --snap 2", exitOK, "start-blocked"},

		{"", open + "--radius 1 --size 2", exitError, "not both"},
		{"", open + "--size 1.5", exitError, "--size: \"1.5\" is not a whole number"},
		{"", open + "--radius 20cm", exitError, "--radius: \"20cm\" is not a length"},
		{"", open + "--snap -1", exitError, "--snap: "},
		{"", open + "--margin 2000", exitError, "--margin: rules.margin.distance"},
		{"", open + "--margin 2 --margin-weight -1", exitError, "--margin-weight: "},
		{"", open + "--margin-weight 2", exitError, "needs --margin"},
		{"", open + "--occupied 9,9", exitError, "--occupied: "},
		{"", "field 9x9 --from 0,0 --radius 2000 --out " + filepath.Join(t.TempDir(), "a.png"), exitError, "--radius: rules.agent_radius"},
	})
}

func TestOneBatchRoutesEveryUnitRoundTheOthers(t *testing.T) {
	file := testserver.WriteFile(t, "units.csv", "row,col\n0,0\n0,1\n")
	expect(t, []expectation{
		{"0,0,0,2\n0,1,0,3\n", "batch 4x2 - --path-format none --occupied @" + file, exitOK, "1,found,false,4,4,2,\n2,found,false,2,2,0,\n"},
		{"", "field 4x2 --from 0,0 --occupied @" + file + " --out " + file, exitError, "would replace"},
	})
}

func TestTablesOfCostsNameTheEndsWithNoRoom(t *testing.T) {
	for _, command := range []string{"matrix", "field"} {
		got := gridpath(t, gap, command, "-", "--from", "1,1", "--from", "0,3", "--from", "5,0", "--size", "2")
		if got.code != exitOK || !strings.Contains(got.stderr, "does not fit at 5,0, so") {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

func TestALengthOnAROSMapNeedsItsUnit(t *testing.T) {
	const ends = " --from 4,4 --to 4,44 --draw=false "
	image := strings.TrimSuffix(office, "yaml") + "pgm"
	id := strings.TrimSpace(succeeds(t, "", "grid", "put", office))
	bare := strings.TrimSpace(succeeds(t, "", "grid", "put", image))
	defer succeeds(t, "", "grid", "rm", id, bare)
	for _, option := range []string{"--radius", "--size", "--margin", "--snap"} {
		expect(t, []expectation{
			{"", "solve " + office + ends + option + " 0.2", exitError, option + ": on a map in metres, a length needs its unit: write 0.2m or 0.2cells"},
			{"", "solve " + image + ends + option + " 0.2", exitError, "needs its unit"},
			{"", "solve " + image + ends + option + " 0.2m", exitError, "needs a ROS map's YAML"},
			{"", "solve " + id + ends + option + " 2", exitError, "needs its unit"},
			{"", "solve " + bare + ends + option + " 0.2", exitError, "this stored grid has no metres"},
		})
		solve := func(name, length string) string {
			return succeeds(t, "", strings.Fields("solve "+name+ends+"--algorithm a-star "+option+" "+length)...)
		}
		if want := solve(bare, "2"); solve(id, "0.2m") != want || solve(office, "0.2m") != want || solve(office, "2cells") != want {
			t.Errorf("%s: 0.2m, 2cells and 2 differ", option)
		}
	}
	expect(t, []expectation{
		{"", "solve " + office + " --metres --from -2.25,0 --to -2,0 --radius 0.2 --snap 0.1", exitNo, "No cell within"},
		{"", "solve " + office + " --metres --from -2.25,0 --to -2,0 --radius 0.2 --snap 0.2", exitOK, "snapped from -2.25,0.05 to -2.05,0.05"},
	})
}

func TestNoPathTakesARobotNearerToAWallThanItsRadius(t *testing.T) {
	const radius = 0.3
	path := *robotMap
	m, err := mapfile.Load(path, mapfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var trips strings.Builder
	for range 300 {
		fmt.Fprintf(&trips, "%d,%d,%d,%d\n", random.IntN(m.Frame.Height), random.IntN(m.Frame.Width), random.IntN(m.Frame.Height), random.IntN(m.Frame.Width))
	}
	paths, nearest := 0, math.Inf(1)
	for line := range strings.Lines(succeeds(t, trips.String(), "batch", path, "-", "--moves", "octile", "--radius", "0.3m", "--snap", "0.5m", "--json")) {
		result := &pb.Result{}
		if err := protojson.Unmarshal([]byte(line), result); err != nil {
			t.Fatal(err)
		}
		cells := result.GetPath()
		paths += min(1, int(result.GetSteps()))
		for i := 1; i < len(cells); i++ {
			// A step comes nearest to a square at an end or, if it is diagonal, halfway.
			for _, along := range []float64{0, 0.5, 1} {
				row := float64(cells[i-1].Row) + along*float64(cells[i].Row-cells[i-1].Row)
				col := float64(cells[i-1].Col) + along*float64(cells[i].Col-cells[i-1].Col)
				nearest = min(nearest, m.Frame.Resolution*clearance(m.Grid, row, col, int(m.Frame.Cells(radius))+2))
			}
		}
	}
	t.Logf("%d paths come no nearer than %.4f m", paths, nearest)
	if paths < 30 || nearest < radius-1e-9 {
		t.Fail()
	}
}

// clearance is the distance from a point to the nearest wall within reach. All is wall off the grid.
func clearance(grid *pb.Grid, row, col float64, reach int) float64 {
	width, height, nearest := int(grid.GetWidth()), int(grid.GetHeight()), math.Inf(1)
	for r := int(row) - reach; r <= int(row)+reach; r++ {
		for c := int(col) - reach; c <= int(col)+reach; c++ {
			if r < 0 || r >= height || c < 0 || c >= width || grid.GetCells()[r*width+c] == 0 {
				nearest = min(nearest, math.Hypot(max(math.Abs(row-float64(r))-0.5, 0), max(math.Abs(col-float64(c))-0.5, 0)))
			}
		}
	}
	return nearest
}
