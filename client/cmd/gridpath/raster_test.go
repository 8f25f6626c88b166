package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gridpath/client/internal/raster"
	"example.com/gridpath/client/internal/testserver"
	"example.com/gridpath/client/mapfile"
)

const (
	ascHeader = "ncols 3\nnrows 2\nxllcorner 1000\nyllcorner 2000\ncellsize 10\nNODATA_value -9\n"
	marsh     = ascHeader + "1 -9 0.5\n1.5 1000 2\n"
	utmTIFF   = "../../mapfile/testdata/byte-strips.tif"
)

func TestAFrameIsStoredWithItsMap(t *testing.T) {
	for file, ends := range map[string]string{
		testserver.WriteFile(t, "marsh.asc", marsh): " --from 1005,2015 --to 1025,2015",
		office: " --from -2,0.7 --to 2,0.7 --radius 0.2",
	} {
		id := strings.TrimSpace(succeeds(t, "", "grid", "put", file))
		succeeds(t, "", "map", "put", "framed", file)
		want := succeeds(t, "", strings.Fields("solve "+file+" --metres"+ends)...)
		_, place, _ := strings.Cut(succeeds(t, "", "info", file), "resolution")
		expect(t, []expectation{
			{"", "solve " + id + " --metres" + ends, exitOK, want},
			{"", "solve framed --metres" + ends, exitOK, want},
			{"", "solve framed --wrap none --metres" + ends, exitOK, want},
			{"", "info framed", exitOK, "resolution" + place},
		})
		succeeds(t, "", "grid", "rm", id)
		succeeds(t, "", "map", "rm", "framed")
	}
	expect(t, []expectation{{marsh, "solve - --metres --from 1005,2015 --to 1025,2015", exitOK, "cost 10040, 4 steps"}})
}

func TestCellsThatAreNoLengthGiveNoDistance(t *testing.T) {
	oblong := strings.Replace(marsh, "cellsize 10", "dx 10\ndy 5", 1)
	degrees := strings.NewReplacer("1000\n", "10\n", "2000", "45", "cellsize 10", "cellsize 0.001").Replace(marsh)
	expect(t, []expectation{
		{oblong, "field - --metres --from 1005,2005", exitError, "not square, but 10 × 5"},
		{degrees, "field - --metres --from 10,45", exitError, "--assume-metres"},
		{degrees, "field - --metres --from 10,45 --assume-metres", exitOK, "0,1,1.002"},
		{marsh, "field - --metres --from 1005,2005 --layout hex-odd-rows", exitError, "hexes"},
	})
	for _, file := range []string{oblong, degrees} {
		if got := gridpath(t, file, "field", "-", "--from", "0,0"); got.code != exitOK || !strings.Contains(got.stderr, "are no distances") {
			t.Errorf("got %+v", got)
		}
		if got := gridpath(t, file, "field", "-", "--from", "0,0", "--radius", "5m"); got.code != exitError {
			t.Errorf("got %+v", got)
		}
	}
}

func TestFilesThatLeaveADoubtNameTheFlag(t *testing.T) {
	const level = `<map orientation="orthogonal" width="2" height="1"><layer name="a"><data encoding="csv">0,1</data></layer></map>`
	expect(t, []expectation{
		{"0,1.5\n2,3\n", "info -", exitError, "--zero wall"},
		{"0,1.5\n2,3\n", "field - --from 0,1 --zero free", exitOK, "0,0\n2,3\n"},
		{"-1,4\n4,-1\n", "info -", exitError, "--wall-layer NAME"},
		{"-1,4\n-1,-1\n", "field - --from 0,0 --wall-layer a", exitOK, "0,inf\n1,2\n"},
		{"-0.5,4\n4,1\n", "info -", exitError, "--legend '-0.5=0'"},
		{"-0.5,4\n4,1\n", "info - --legend=-0.5=0", exitOK, "1 walls"},
		{level, "info -", exitError, "\"a\", with 1 tile\nGive --wall-layer NAME"},
		{level, "field - --from 0,0 --wall-layer a", exitOK, "0,inf\n"},
		{marsh, "field - --from 1005,2015", exitError, "give --metres"},
		{"..\n.#\n", "info - --wall-layer a", exitError, "only a Tiled map"},
		{marsh, "info - --wall-layer a", exitError, "only a Tiled map"},
	})
}

func TestHeightsFromAFile(t *testing.T) {
	dem := testserver.WriteFile(t, "dem.asc", ascHeader+"0 50 0\n-1 2 -9\n")
	id := strings.TrimSpace(succeeds(t, "", "grid", "put", "3x2"))
	defer succeeds(t, "", "grid", "rm", id)
	expect(t, []expectation{
		{"", "field 3x2 --heights " + dem + " --from 0,0 --max-up 5", exitOK, "0,inf,inf\n1,2,inf\n"},
		{"", "field " + id + " --heights " + dem + " --metres --from 1005,2015 --max-up 5 --cost-up 1", exitOK, "0,inf,inf\n10,23,inf\n"},
		{"", "info 2x2 --heights " + dem, exitError, "the heights are 3x2, and the map is 2x2"},
		{"", "field 3x2 --heights " + dem + " --from 0,0 --out " + dem, exitError, "would replace"},
	})
}

func TestAFieldIsWrittenInItsMapsFrame(t *testing.T) {
	source, err := mapfile.Load(utmTIFF, mapfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	id := strings.TrimSpace(succeeds(t, "", "grid", "put", utmTIFF))
	defer succeeds(t, "", "grid", "rm", id)
	for _, name := range []string{utmTIFF, id} {
		for _, ending := range []string{".npy", ".asc", ".tif"} {
			out := filepath.Join(t.TempDir(), "reach"+ending)
			succeeds(t, "", "field", name, "--from", "0,0", "--step-cost", "0.1", "--out", out)
			m, err := mapfile.Load(out, mapfile.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if costs := m.Grid.GetWeights(); len(costs) != 360 || costs[0] != 0 || costs[1] != 0.4 || !math.IsInf(costs[22], 1) {
				t.Errorf("%s has %v", ending, costs)
			}
			if ending != ".npy" && (*m.Frame != *source.Frame || !strings.Contains(m.Placement.Projection, "32633")) {
				t.Errorf("%s lies at %+v", ending, m.Placement)
			}
		}
	}
}

func TestARasterIsNotWrittenWhereItWouldMislead(t *testing.T) {
	folder := t.TempDir()
	expect(t, []expectation{
		{"", "field 2x2 --from 0,0 --layout hex-odd-rows --out " + folder + "/a.tif", exitError, "hexes"},
		{"", "solve 2x2 --from 0,0 --to 1,1 --layout hex-odd-rows --out " + folder + "/a.geojson", exitError, "hexes"},
		{"", "field 2x2 --from 0,0 --list --out " + folder + "/a.npy", exitError, "does not go with --list"},
	})
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("the refusals left %v", left)
	}
}

func TestARouteIsWrittenAsGeoJSON(t *testing.T) {
	out := filepath.Join(t.TempDir(), "route.geojson")
	for _, c := range []struct{ stdin, args, path, want string }{
		{marsh, "- --from 0,0 --to 1,2", "path 0,0 1,0 1,2", "[[1005,2015],[1005,2005],[1015,2005],[1025,2005]]"},
		{"", "1x1 --from 0,0 --to 0,0", "path 0,0", "[[0.5,0.5],[0.5,0.5]]"},
		{"", "9x1 --from 0,1 --to 0,7 --wrap cols", "path 0,1 0,7", "[[[1.5,0.5],[0.5,0.5]],[[8.5,0.5],[7.5,0.5]]]"},
		{"", "9x1 --from 0,0 --to 0,8 --link 0,1:0,7", "path 0,0 0,1 0,7 0,8", "[[[0.5,0.5],[1.5,0.5]],[[7.5,0.5],[8.5,0.5]]]"},
		{"S#G", "-", "no path", ""},
	} {
		got := gridpath(t, c.stdin, slices.Concat([]string{"solve", "--out", out}, strings.Fields(c.args))...)
		var file struct {
			Features []struct {
				Geometry struct{ Coordinates json.RawMessage }
			}
		}
		content, _ := os.ReadFile(out)
		if err := json.Unmarshal(content, &file); err != nil {
			t.Fatalf("%s: %v after %+v", c.args, err, got)
		}
		line := ""
		for _, feature := range file.Features {
			line += string(feature.Geometry.Coordinates)
		}
		if line != c.want || !strings.Contains(got.stdout, c.path) {
			t.Errorf("%s: got %s and %+v", c.args, content, got)
		}
	}
}

func TestALargeRasterLeavesNothingBehind(t *testing.T) {
	const width, height = 4096, mostDoublesInScratch/4096 + 1
	var file bytes.Buffer
	write, err := raster.NewNPYWriter(&file, raster.Header{Width: width, Height: height})
	if err != nil || write(slices.Repeat([]float64{1.5}, width*height)) != nil {
		t.Fatal("the raster was not written")
	}
	path, temporary := testserver.WriteFile(t, "large.npy", file.String()), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	expect(t, []expectation{{"", "solve " + path + " --from 0,0 --to 0,2 --edit 0,1=0.25", exitOK, "cost 1.75,"}})
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
