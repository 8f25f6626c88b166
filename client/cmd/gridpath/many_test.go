package main

import (
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gridpath/client/internal/testserver"
)

func TestBatch(t *testing.T) {
	batch := "batch " + testserver.WriteFile(t, "map.txt", "..#.\n") + " - "
	const query = `{"start": {}, "goal": {"col": 1}`
	expect(t, []expectation{
		{"0,0,0,1\n\n0,0,0,3\n", batch, exitOK, "line,outcome,partial,cost,steps,turns\n1,found,false,1,1,0\n3,unreachable,false,inf,0,0\n"},
		{"to_row,to_col,from_row,from_col\n0,3,0,0\n", batch + "--closest --path-format cells", exitOK, `2,unreachable,true,1,1,0,"0,0 0,1"`},
		{query + "}\n" + query + `, "maxCost": 1}`, batch + "--max-cost 0", exitOK, "1,none-within-max-cost,false,inf,0,0\n2,found,"},
		{"0 0 0 1", batch + "--json --draw", exitOK, `"path":[{"row":0,"col":0},{"row":0,"col":1}],"points":[],"drawing":"SG#.`},
		{"-2,0.7,2,0.7", "batch " + office + " - --metres", exitOK, "1,found,false,4,40,0"},
		{"0,0,0,1\n\n0,0,0,4\n", batch, exitError, "standard input: line 3: queries[1].goal"},
		{query + "}\n{", batch, exitError, "line 2"},
		{"0;0;0;1,200\n", batch, exitError, "thousands"},
		{"0,0,0\n", batch, exitError, "line 1"},
		{"\n", batch, exitError, "no queries"},
		{"", "batch - -", exitError, "both"},
	})
}

func TestBatchPastTheServersLimit(t *testing.T) {
	const queries = 100_002
	var input strings.Builder
	for i := range queries {
		fmt.Fprintf(&input, "0,0,0,%d\n", i%3)
	}
	lines := strings.Fields(succeeds(t, input.String(), "batch", "3x1", "-"))
	if len(lines) != queries+1 || lines[queries] != "100002,found,false,2,2,0" {
		t.Fatalf("got %d lines, the last %q", len(lines), lines[len(lines)-1])
	}
}

func TestMatrix(t *testing.T) {
	expect(t, []expectation{
		{"S.G#G", "matrix -", exitOK, "from,\"0,2\",\"0,4\"\n\"0,0\",2,inf\n"},
		{"S.G#G", "matrix - --from 0,0 --from 0,1 --move 0,1", exitOK, "\"0,0\",0,1\n\"0,1\",inf,0\n"},
		{"S.G#G", "matrix - --to 0,1 --to 0,2 --max-cost 1 --json", exitOK, `"targets":[{"col":1,"row":0},{"col":2,"row":0}],"costs":[[1,null]]}`},
		{"...", "matrix -", exitError, "give --from"},
	})
}

func TestMatrixPastTheServersLimit(t *testing.T) {
	const side = 501
	var cells strings.Builder
	for col := range side {
		fmt.Fprintf(&cells, "0,%d\n", col)
	}
	file := "@" + testserver.WriteFile(t, "cells.csv", cells.String())
	lines := strings.Fields(succeeds(t, "", "matrix", "501x1", "--from", file))
	if len(lines) != side+1 || !strings.HasPrefix(lines[side], `"0,500",500,499,`) {
		t.Fatalf("got %d lines, the last %.40q", len(lines), lines[len(lines)-1])
	}
	// With more sources than targets, it is the targets that are split.
	lines = strings.Fields(succeeds(t, "", "matrix", "501x2", "--from", "1,0", "--from", file, "--to", file))
	if len(lines) != side+2 || !strings.HasPrefix(lines[1], `"1,0",1,2,`) || !strings.HasSuffix(lines[1], ",498,499,500,501") {
		t.Fatalf("got %d lines, the first %q", len(lines), lines[1])
	}
}

func TestField(t *testing.T) {
	const slope = "S,5,#,1"
	expect(t, []expectation{
		{slope, "field -", exitOK, "0,5,inf,inf\n"},
		{slope, "field - --to S", exitOK, "0,1,inf,inf\n"},
		{slope, "field - --max-cost 4 --list", exitOK, "row,col,cost\n0,0,0\n"},
		{slope, "field - --to 0,0 --include-moves", exitOK, "row,col,cost,d_row,d_col\n0,0,0,0,0\n0,1,1,0,-1\n"},
		{slope, "field - --json", exitOK, `"costs":[0,5,"Infinity","Infinity"]`},
		{"", "field 600x600 --from 599,599 --max-cost 1 --list", exitOK, "row,col,cost\n598,599,1\n599,598,1\n599,599,0\n"},
		{"", "field " + office + " --metres --from -2,0.7 --max-cost 0.1 --list", exitOK, "x,y,cost\n-1.95,0.85,0.1\n"},
		{slope, "field - --include-moves --turn-cost 1", exitError, "--include-moves: "},
		{slope, "field - --from S --to S", exitError, "[from to]"},
		{"..", "field -", exitError, "needs origins"},
	})
}

func TestFieldHeatMap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "heat.PNG")
	succeeds(t, "", "field", dungeon, "--out", path)
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if picture, err := png.Decode(file); err != nil || picture.Bounds().Dx() < 46 {
		t.Fatalf("not a picture of the map: %v", err)
	}
}

func TestOutReplacesAFileOnlyOnSuccess(t *testing.T) {
	path := testserver.WriteFile(t, "costs.csv", "precious")
	for _, c := range [][2]string{{"9,9", "precious"}, {"0,0", "0,1\n"}} {
		gridpath(t, "", "field", "2x1", "--from", c[0], "--out", path)
		content, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(filepath.Dir(path)); string(content) != c[1] || len(files) != 1 {
			t.Errorf("from %s: the file has %q, in a folder of %v", c[0], content, files)
		}
	}
	expect(t, []expectation{{"", "field 2x1 --from 0,0 --out " + filepath.Join(path, "under"), exitError, "cannot write"}})
}

func TestOutEndingChoosesJSON(t *testing.T) {
	path := filepath.Join(t.TempDir(), "answer.json")
	for _, args := range []string{"batch 2x1 -", "matrix 2x1 --from 0,0", "field 2x1 --from 0,0"} {
		succeeds(t, "0,0,0,1", append(strings.Fields(args), "--out", path)...)
		if content, _ := os.ReadFile(path); !json.Valid(content) {
			t.Errorf("%s wrote %q", args, content)
		}
	}
}

func TestScen(t *testing.T) {
	level := testserver.WriteFile(t, "level.map", "type octile\nheight 2\nwidth 4\nmap\n..T.\n..T.\n")
	scenario := func(name, rows string) string {
		path := filepath.Join(filepath.Dir(level), name)
		if err := os.WriteFile(path, []byte("version 1\n"+rows), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	right := scenario("right.scen", "0 maps/level.map 4 2 0 0 1 1 1.41\n0 maps/level.map 4 2 0 0 3 1 0\n")
	wrong := scenario("wrong.scen", "0 level.map 4 2 0 0 1 0 1\n0 level.map 4 2 0 0 1 1 2\n")
	moved := scenario("moved.scen", "0 other.map 4 2 0 0 1 0 1\n")
	expect(t, []expectation{
		{"", "scen " + right, exitOK, "2 of 2 match"},
		{"", "scen --timeout 1h " + right + " " + right, exitOK, "2 of 2 match"},
		{"", "scen --prepared " + right, exitOK, "2 of 2 match"},
		{"", "scen --algorithm bfs " + right, exitOK, "bfs"},
		{"", "scen " + wrong + " " + right, exitNo, "line 3: the length is 2, but from 0,0 to 1,1 gives cost 1.414213562"},
		{"", "scen " + moved, exitError, "other.map"},
		{"", "scen " + moved + " --map " + level, exitOK, "1 of 1 match"},
		{"", "scen " + moved + " --map 9x9", exitError, "line 2: the row is for a map of 4 × 2"},
	})
}
