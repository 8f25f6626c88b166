package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const meadow = ascHeader + "1 1 1\n1 1 1\n"

// written runs a command with --out, and returns the file.
func written(t *testing.T, stdin, args, name string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), name)
	succeeds(t, stdin, append(strings.Fields(args), "--out", out)...)
	content, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestSmoothing(t *testing.T) {
	const across, inMetres = " 5x3 --from 0,0 --to 2,4 --smooth", "solve - --metres --from 1005,2015 --to 1025,2005 --smooth"
	expect(t, []expectation{
		{"", "solve" + across, exitOK, "\npoints 0,0 2,4\n"},
		{"", "solve" + across + " --json --path-format none", exitOK, `"path":[],"points":[{"row":0,"col":0},{"row":2,"col":4}]`},
		{"0,0,2,4\n", "batch 5x3 - --smooth", exitOK, `,points` + "\n" + `1,found,false,6,6,1,"0,0 2,4"`},
		{meadow, inMetres, exitOK, "\npoints 1005,2015 1025,2005\n"},
		{meadow, inMetres + " --json", exitOK, `"points":[{"x":1005,"y":2015},{"x":1025,"y":2005}],"drawing"`},

		{"", "solve" + across + " --turn-cost 1", exitError, "--smooth: options.smooth: cannot be combined with turns"},
		{"0,0,2,4\n", "batch 5x3 - --smooth --wrap rows", exitError, "--smooth: options.smooth: cannot be combined with wrap_rows"},
	})
	if got := written(t, meadow, inMetres, "way.geojson"); !strings.Contains(got, `"coordinates":[[1005,2015],[1025,2005]]`) {
		t.Errorf("the GeoJSON is %s", got)
	}
	if got := written(t, "", "trace"+across, "way.trace.yaml"); !strings.Contains(got, "route: [{x: 0.5, y: 0.5}, {x: 4.5, y: 2.5}, {x: 4.5, y: 2.5}]") {
		t.Errorf("the Posthoc trace is %s", got)
	}
}

func TestFieldsCroppedAndByHeading(t *testing.T) {
	const turning = "field 2x2 --turn-cost 10 "
	expect(t, []expectation{
		{"", "field 9000x9000 --from 5,8999 --max-cost 1 --crop", exitOK, "row,8998,8999\n4,inf,1\n5,1,0\n6,inf,1\n"},
		{"", "field 9000x9000 --from 5,8999 --max-cost 1 --list", exitOK, "row,col,cost\n4,8999,1\n5,8998,1\n5,8999,0\n6,8999,1\n"},
		{"", "field 2x2 --from 0,0 --blocked 0,0 --list", exitOK, "row,col,cost\n"},
		{"", turning + "--from 0,0 --heading down", exitOK, "0,11\n1,12\n"},
		{"", turning + "--to 0,0 --heading up --facing left", exitOK, "10,11\n11,12\n"},
		{"", turning + "--from 0,0 --heading down --facing right --facing down --list --max-cost 11", exitOK,
			"row,col,cost,facing_d_row,facing_d_col\n0,1,11,0,1\n0,0,0,1,0\n1,0,1,1,0\n"},

		{"", turning + "--from 0,0 --facing up --facing down", exitError, "needs --list or --json"},
		{"", turning + "--from 0,0 --heading sideways", exitError, "--heading: "},
		{"", turning + "--from 0,0 --crop --out x.npy", exitError, "leave out --crop"},
		{"", turning + "--from 0,0 --blocked 0,0 --crop --out " + filepath.Join(t.TempDir(), "x.asc"), exitError, "no cell has a cost"},
	})
	got := strings.Join(strings.Fields(written(t, meadow, "field - --from 0,2 --max-cost 0 --crop", "reach.asc")), " ")
	if want := "ncols 1 nrows 1 xllcorner 1020 yllcorner 2010 cellsize 10"; !strings.HasPrefix(got, want) {
		t.Errorf("the raster is %q, want %q", got, want)
	}
}

func TestAnyAngle(t *testing.T) {
	const pillar, anyAngle = "S.#.G\n.....\n", " - --moves any-angle"
	const field, inMetres = ascHeader + "1 -9 1\n1 1 1\n", anyAngle + " --metres --from 1005,2015 --to 1025,2015"
	expect(t, []expectation{
		{pillar, "solve" + anyAngle, exitOK, "S*#*G\n..*..\ncost 4.16227766, 3 steps, 2 turns\npoints 0,0 0.5,1.5 0.5,2.5 0,4\n"},
		{pillar, "solve" + anyAngle + " --json", exitOK, `"path":[],"points":[{"row":0,"col":0},{"row":0.5,"col":1.5},`},
		{pillar, "solve" + anyAngle + " --from 0,2 --snap 1", exitOK, "snapped from 0,2 to 0,1\n"},
		{pillar, "trace" + anyAngle, exitOK, "at any angle"},
		{pillar, "trace" + anyAngle, exitOK, "  0.5,1.5=1.581"},
		{pillar, "matrix" + anyAngle, exitOK, `"0,0",4.16227766`},
		{"0,0,3,4\n", "batch 5x4" + anyAngle + " --path-format waypoints", exitOK, "turns,points\n" + `1,found,false,5,1,0,"0,0 3,4"`},
		{field, "solve" + inMetres, exitOK, "cost 24.14213562, 3 steps, 2 turns\npoints 1005,2015 1010,2010 1020,2010 1025,2015\n"},

		{pillar, "solve" + anyAngle + " --turn-cost 1", exitError, "--moves: rules.move_set: is any-angle, which cannot be combined with turns"},
		{pillar, "solve" + anyAngle + " --smooth", exitError, "--smooth: "},
		{pillar, "field" + anyAngle, exitError, "cannot be combined with a field"},
	})
	if got := written(t, field, "solve"+inMetres, "way.geojson"); !strings.Contains(got, `[[1005,2015],[1010,2010],[1020,2010],[1025,2015]]`) {
		t.Errorf("the GeoJSON is %s", got)
	}
	got := written(t, pillar, "trace"+anyAngle, "way.trace.yaml")
	for _, want := range []string{"{type: expanding, id: 18, x: 1.5, y: 0.5, pId: 1, g:", "{type: end, id: 5, x: 4, y: 0, pId: 19, g:"} {
		if !strings.Contains(got, want) {
			t.Errorf("the Posthoc trace lacks %q: %s", want, got)
		}
	}
}
