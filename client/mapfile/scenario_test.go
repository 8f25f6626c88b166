package mapfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

const scenario = "version 1\n0\tmaps/my level.map\t4\t2\t3\t0\t0\t1\t3.41421\n"

func TestScenarioHasXAsTheColumn(t *testing.T) {
	for saving, save := range savings {
		for _, text := range []string{scenario, strings.ReplaceAll(scenario, "\t", " ")} {
			problems, err := mapfile.ReadScenario(strings.NewReader(save(text)))
			if err != nil || len(problems) != 1 {
				t.Fatalf("%s: got %v, %v", saving, problems, err)
			}
			p := problems[0]
			if p.Map != "maps/my level.map" || p.Width != 4 || p.Height != 2 || p.Length != 3.41421 ||
				p.Start.GetRow() != 0 || p.Start.GetCol() != 3 || p.Goal.GetRow() != 1 || p.Goal.GetCol() != 0 {
				t.Errorf("%s: got %+v", saving, p)
			}
		}
	}
}

func TestScenarioFaults(t *testing.T) {
	for text, want := range map[string]string{
		"version 1\n":                        "no rows",
		scenario + "0 a.map 4 2 1 1\n":       "line 3: the row has 6 columns",
		scenario + "0 a.map 4 2 0 2 0 0 1":   "line 3: the start or the goal is off",
		scenario + "0 a.map 4 2 -1 0 0 0 1":  `line 3: the start x is "-1"`,
		scenario + "0 a.map 4 2 0 0 0 0 NaN": `line 3: the length is "NaN"`,
	} {
		if _, err := mapfile.ReadScenario(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMapPathFallsBackToBesideTheScenario(t *testing.T) {
	folder := t.TempDir()
	path, problem := filepath.Join(folder, "a.scen"), mapfile.Problem{Map: "maps/a.map"}
	if got := problem.MapPath(path); got != filepath.Join(folder, "a.map") {
		t.Errorf("with no such folder, got %s", got)
	}
	if err := os.Mkdir(filepath.Join(folder, "maps"), 0o700); err != nil {
		t.Fatal(err)
	}
	if want := writeFile(t, folder, "maps/a.map", ""); problem.MapPath(path) != want {
		t.Errorf("got %s, want %s", problem.MapPath(path), want)
	}
	elsewhere := writeFile(t, t.TempDir(), "a.map", "")
	for name, want := range map[string]string{elsewhere: elsewhere, "/home/someone/a.map": filepath.Join(folder, "a.map")} {
		if got := (mapfile.Problem{Map: name}).MapPath(path); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestMatches(t *testing.T) {
	found := func(cost float64) *pb.Result { return &pb.Result{Outcome: pb.Outcome_OUTCOME_FOUND, Cost: &cost} }
	none := &pb.Result{Outcome: pb.Outcome_OUTCOME_UNREACHABLE}
	for _, c := range []struct {
		goalCol int
		length  float64
		result  *pb.Result
		want    bool
	}{
		{1, 1.41, found(1.41421), true},
		{1, 1.42, found(1.41421), false},
		{1, 0, none, true},
		{1, 0, found(1), false},
		{1, 1, none, false},
		{0, 0, found(0), true},
		{0, 0, none, false},
	} {
		problem := mapfile.Problem{Start: client.Cell(0, 0), Goal: client.Cell(0, c.goalCol), Length: c.length}
		if problem.Matches(c.result) != c.want {
			t.Errorf("%+v: want %v", c, c.want)
		}
	}
}
