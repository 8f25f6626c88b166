package mapfile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func asc(rows ...string) string {
	return fmt.Sprintf("ncols %d\nnrows %d\nxllcorner 1000\nyllcorner 2000\ncellsize 10\nNODATA_value -9\n%s\n",
		len(strings.Fields(rows[0])), len(rows), strings.Join(rows, "\n"))
}

func npy(descr, shape string, values any) string {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': (%s), }\n", descr, shape)
	file, _ := binary.Append(append([]byte{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, byte(len(header)), 0}, header...), binary.LittleEndian, values)
	return string(file)
}

// samples returns the files that testdata/make.py wrote, by name.
func samples(t testing.TB, pattern string) map[string]string {
	paths, _ := filepath.Glob("testdata/" + pattern)
	files := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = string(content)
	}
	if len(files) == 0 {
		t.Fatal("no samples")
	}
	return files
}

func TestRastersFromGDALAndNumPy(t *testing.T) {
	cells := make([]byte, 20*18)
	for i := range cells {
		cells[i] = byte(1 + (7*(i/20)+3*(i%20))%100)
	}
	cells[22] = 0
	for path, content := range samples(t, "*.[tn][ip][fy]") {
		want := client.Cells(20, 18, cells)
		if strings.HasSuffix(path, ".tif") {
			want.Frame = &pb.Frame{CellSize: 30, X: 500_000, Y: 4_000_000, Projection: "EPSG:32633"}
		}
		if m, err := mapfile.Load(path, mapfile.Options{}); err != nil || !proto.Equal(m.Grid, want) {
			t.Errorf("%s: got %v, %v", path, m, err)
		}
		if m, err := mapfile.Read(strings.NewReader(content), mapfile.Options{}); err != nil || !proto.Equal(m.Grid, want) {
			t.Errorf("%s as a stream: got %v, %v", path, m, err)
		}
		if _, err := mapfile.Read(strings.NewReader(content[:len(content)-20]), mapfile.Options{}); err == nil {
			t.Errorf("%s was read without its end", path)
		}
	}
}

func TestNumbersKeepTheirWeights(t *testing.T) {
	free, wall := mapfile.Options{Zero: mapfile.ZeroIsFree}, mapfile.Options{Zero: mapfile.ZeroIsWall}
	for _, c := range []struct {
		file    string
		options mapfile.Options
		want    string
	}{
		{"1,#,2\n1.5,1000,1e-3\n", mapfile.Options{}, "real [1 +Inf 2] [1.5 1000 0.001]"},
		{"1,5;2\n0,25;NA\n", mapfile.Options{}, "real [1.5 2] [0.25 +Inf]"},
		{"[[1, 256], [2.5, 3]]", mapfile.Options{}, "real [1 256] [2.5 3]"},
		{"[[null, 2.5]]", mapfile.Options{}, "real [+Inf 2.5]"},
		{"nan,1\ninf,1\n", mapfile.Options{}, "[0 1] [0 1]"},
		{"0,2\n2,1.5\n", free, "real [0 2] [2 1.5]"},
		{"0,2\n2,1.5\n", wall, "real [+Inf 2] [2 1.5]"},
		{"0,2\n2,1.5\n", mapfile.Options{Wall: new(0)}, "real [+Inf 2] [2 1.5]"},
		{"0,1\n1,0\n", free, "real [0 1] [1 0]"},
		{"-9999,2.5\n", mapfile.Options{Wall: new(-9999)}, "real [+Inf 2.5]"},
		{asc("0 1.5", "-9 1000"), mapfile.Options{}, "real [0 1.5] [+Inf 1000]"},
		{asc("0 2", "-9 3"), mapfile.Options{}, "real [0 2] [+Inf 3]"},
		{asc("0 2", "-9 3"), wall, "[0 2] [0 3]"},
		{asc("0 2", "-9 3"), mapfile.Options{Legend: legend{"0": 7, "3.0": 0}}, "[7 2] [0 0]"},
		{asc("0 1", "-9 1"), mapfile.Options{Wall: new(1)}, "[1 0] [0 0]"},
		{asc("1,5 2", "nan 3"), mapfile.Options{}, "real [1.5 2] [+Inf 3]"},
		{"NROWS 2\nNCOLS 2\nCELLSIZE 1\nXLLCENTER 0\nYLLCENTER 0\n1 2 -9999\n4\n", mapfile.Options{}, "[1 2] [0 4]"},
		{strings.Replace(asc("-3.402823e+38 2"), "-9", "-3.4028234663852886e+38", 1), mapfile.Options{}, "[0 2]"},
		{npy("'<f8'", "1, 3", []float64{0, 0.1, math.NaN()}), mapfile.Options{}, "real [0 0.1 +Inf]"},
		{npy("'<i8'", "1, 2, 1", []int64{-1, 300}), mapfile.Options{Wall: new(-1)}, "real [+Inf] [300]"},
		{npy("'|b1'", "1, 2", []byte{0, 1}), mapfile.Options{Wall: new(1)}, "[1 0]"},
	} {
		if m, err := mapfile.Read(strings.NewReader(c.file), c.options); err != nil || show(m) != c.want {
			t.Errorf("%q: got %v, %v; want %s", c.file, m, err, c.want)
		}
	}
}

func TestAnASCIsReadHoweverItIsSaved(t *testing.T) {
	for saving, save := range savings {
		m, err := mapfile.Read(strings.NewReader(save(asc("1 2.5", "-9 3"))), mapfile.Options{})
		if err != nil || show(m) != "real [1 2.5] [+Inf 3]" || *m.Frame != (mapfile.Frame{Resolution: 10, X: 1000, Y: 2000, Width: 2, Height: 2}) {
			t.Errorf("%s: got %v, %v", saving, m, err)
		}
	}
}

func TestADoubtfulZeroIsAskedAbout(t *testing.T) {
	for file, want := range map[string]error{
		"1,0,2\n1.5,3,4\n":                      mapfile.ErrWhichZero,
		"1,0,2\ninf,3,4\n":                      mapfile.ErrWhichZero,
		npy("'|u1'", "1, 3", []byte{0, 1, 2}):   mapfile.ErrWhichZero,
		npy("'<f4'", "1, 2", []float32{0, 0.5}): mapfile.ErrWhichZero,
		npy("'|b1'", "1, 2", []byte{0, 1}):      mapfile.ErrWhichWall,
		asc("0 1", "-9 1"):                      mapfile.ErrWhichWall,
	} {
		if _, err := mapfile.Read(strings.NewReader(file), mapfile.Options{}); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", file, err, want)
		}
	}
}

// withTag changes the value of one of a little-endian TIFF's tags of one short.
func withTag(t *testing.T, file string, tag, value uint16) string {
	entry := string(binary.LittleEndian.AppendUint16(nil, tag)) + "\x03\x00\x01\x00\x00\x00"
	before, after, found := strings.Cut(file, entry)
	if !found {
		t.Fatalf("no tag %d", tag)
	}
	return before + entry + string(binary.LittleEndian.AppendUint16(nil, value)) + after[2:]
}

func TestFaultsInRastersAreNamed(t *testing.T) {
	const width, height, compression, bands, tileWidth = 256, 257, 259, 277, 322
	tiff := samples(t, "*.tif")["testdata/float32-deflate-tiles.tif"]
	for file, want := range map[string]string{
		asc("1 -2"):                  "row 0, column 1: -2 is outside the range",
		asc("1 3e38"):                "3e+38 is outside the range",
		asc("1 2", "3"):              "ends after 3 of its 4 cells",
		asc("1 2", "3 4 5"):          "line 8: the grid has more than its 2 × 2 cells",
		asc("1 x"):                   `line 7: "x" is not a number`,
		asc("1,500 2"):               "could be thousands",
		"1.500\t2\n":                 "could be thousands",
		"ncols 1\nnrows 1\n5\n":      "the header has no xllcorner",
		"ncols 1\nncols 1\n5\n":      "ncols twice",
		"ncols 1\nnrows 1\nsize 1\n": "not a header line",

		strings.Replace(asc("1"), "ncols 1", "ncols 70000", 1):     "past the limit",
		strings.Replace(asc("1"), "cellsize 10", "cellsize -1", 1): "cellsize above 0",
		npy("'<f8'", "60000, 60000", []byte{}):                     "past the limit",
		npy("'<f8'", "3,", []float64{1, 2, 3}):                     "shape is (3,)",
		npy("'|O'", "1, 1", []byte{}):                              "Python objects",
		npy("'<c16'", "1, 1", []byte{}):                            "complex",
		npy("[('a', '<f8')]", "1, 1", []byte{}):                    "records",
		"\x93NUMPY\x02\x00\xff\xff\xff\xff":                        "header is past the limit",
		withTag(t, withTag(t, tiff, width, 60000), height, 60000):  "past the limit",
		withTag(t, tiff, width, 6000):                              "lists 4 of its 750",
		withTag(t, tiff, tileWidth, 65520):                         "do not suit",
		withTag(t, tiff, bands, 3):                                 "3 bands",
		withTag(t, tiff, compression, 34887):                       "LERC",
		tiff[:len(tiff)-1] + string([]byte{tiff[len(tiff)-1] ^ 1}): "damaged",
	} {
		if _, err := mapfile.Read(strings.NewReader(file), mapfile.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", file, err, want)
		}
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.npz", "PK\x03\x04\x00", ".npz archive"},
		{"a.xlsx", "PK\x03\x04\x00", "spreadsheet"},
		{"a.asc.gz", "\x1f\x8b\x08\x00", "gzip"},
		{"a", "\x89HDF\r\n\x1a\n\x00", "HDF"},
		{"a.gpkg", "SQLite format 3\x00", "GeoPackage"},
		{"a.xyz", "10 20 5\n20 20 6\n", "XYZ points"},
		{"a.png", "RIFF\x00\x01\x00\x00WEBP", "WebP"},
		{"a.tsx", "<?xml version=\"1.0\"?>\n<tileset name=\"a\"/>", "Tiled tileset"},
		{"a.json", `{"name": "a", "type": "tileset"}`, "Tiled tileset"},
		{"a.geojson", `{"type": "FeatureCollection"}`, "GeoJSON"},
		{"a.ldtk", `{"__header__": {"fileType": "LDtk Project JSON"}, "layers": []}`, "LDtk"},
		{"a.vrt", `<VRTDataset rasterXSize="1">`, "virtual raster"},
		{"a.tif", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
	} {
		if _, err := mapfile.Load(writeFile(t, t.TempDir(), c.name, c.content), mapfile.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestAMapWithAnotherFormatsEndingKeepsItsOwnFaults(t *testing.T) {
	_, err := mapfile.Load(writeFile(t, t.TempDir(), "a.dem", "0,1\n1,0\n"), mapfile.Options{})
	if !errors.Is(err, mapfile.ErrWhichWall) {
		t.Fatal(err)
	}
}

const (
	globeWKT = `GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]`
	planeWKT = `PROJCS["mine",` + globeWKT + `,PROJECTION["Transverse_Mercator"],UNIT["Meter",1.0]]`
)

func TestMetresAreGivenOnlyWhereTheyHold(t *testing.T) {
	plain := asc("1 2")
	tiny := strings.NewReplacer("1000", "10", "2000", "45", "cellsize 10", "cellsize 0.0008").Replace(plain)
	for _, c := range []struct {
		file, prj string
		assume    bool
		doubt     string
	}{
		{plain, "", false, ""},
		{plain, planeWKT, false, ""},
		{plain, planeWKT + `,VERTCS["h",UNIT["Foot",0.3048]]`, false, ""},
		{plain, "Projection UTM\nZone 10\nUnits METERS\n", false, ""},
		{plain, globeWKT, true, "in degrees"},
		{plain, strings.Replace(planeWKT, `"Meter",1.0`, `"Foot",0.3048`, 1), true, "not the metre"},
		{plain, strings.Replace(planeWKT, "Transverse_Mercator", "Mercator_Auxiliary_Sphere", 1), false, "Mercator"},
		{strings.Replace(plain, "cellsize 10", "dx 10\ndy 5", 1), "", false, "not square, but 10 × 5"},
		{tiny, "", false, "look like degrees"},
		{tiny, "", true, ""},
		{tiny, planeWKT, false, ""},
	} {
		folder := t.TempDir()
		if c.prj != "" {
			writeFile(t, folder, "a.prj", c.prj)
		}
		m, err := mapfile.Load(writeFile(t, folder, "a.asc", c.file), mapfile.Options{AssumeMetres: c.assume})
		if err != nil {
			t.Fatal(err)
		}
		frame, err := m.Metres()
		if (frame != nil) != (c.doubt == "") || (err == nil) != (c.doubt == "") || err != nil && !strings.Contains(err.Error(), c.doubt) {
			t.Errorf("%q with %q: got %v, %v; want %q", c.file, c.prj, frame, err, c.doubt)
		}
		stored := new(mapfile.Map)
		if stored.PlaceBy(m.Grid); (stored.Frame != nil) != (frame != nil) {
			t.Errorf("%q with %q: once stored, it has the frame %v", c.file, c.prj, stored.Frame)
		}
	}
}

func TestAPRJMustBeAProjectionInARegularFile(t *testing.T) {
	for want, create := range map[string]func(path string) error{
		"not WKT":         func(path string) error { return os.WriteFile(path, []byte("a secret"), 0o600) },
		"past the limit":  func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("A["), 1<<14), 0o600) },
		"no regular file": func(path string) error { return os.Mkdir(path, 0o700) },
	} {
		folder := t.TempDir()
		if err := create(filepath.Join(folder, "a.prj")); err != nil {
			t.Fatal(err)
		}
		if _, err := mapfile.Load(writeFile(t, folder, "a.asc", asc("1")), mapfile.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHeightsComeFromAnyTableOrRaster(t *testing.T) {
	for _, file := range []string{
		asc("0 -2.5", "-9 300"), "0,-2.5\nnan,300\n", "a,b\n0,-2.5\nNA,300\n", `[[0, -2.5], [null, 300]]`,
		npy("'<f4'", "2, 2", []float32{0, -2.5, float32(math.Inf(-1)), 300}),
	} {
		path := writeFile(t, t.TempDir(), "heights", file)
		for want, grid := range map[string]*pb.Grid{
			"[1 1] [0 1]": client.Board(2, 2), "[5 6] [0 8]": client.Cells(2, 2, []byte{5, 6, 7, 8}), "real [0 1] [+Inf 3]": client.Weights(2, 2, []float64{0, 1, 2, 3}),
		} {
			m := &mapfile.Map{Grid: grid}
			err := m.LoadHeights(path, mapfile.Options{})
			if err != nil || show(m) != want || !slices.Equal(grid.Heights, []float64{0, -2.5, 0, 300}) || (m.Frame != nil) != strings.HasPrefix(file, "ncols") {
				t.Errorf("%q: got %v, %v; want %s", file, m, err, want)
			}
		}
	}
}

func TestHeightsMustLieOnTheMap(t *testing.T) {
	for file, want := range map[string]string{
		asc("1 2 3"): "the heights are 3x1, and the map is 2x1",
		strings.Replace(asc("1 2"), "1000", "1005", 1): "corner at 1005,2010",
		"P1 2 1 0 1": "format is image",
		"..\n":       "not a number",
	} {
		m, err := mapfile.Read(strings.NewReader(asc("1 2")), mapfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := m.LoadHeights(writeFile(t, t.TempDir(), "heights", file), mapfile.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestAMapTakesTheProjectionOfItsHeights(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, folder, "dem.prj", globeWKT)
	m, err := mapfile.Read(strings.NewReader(asc("1 2")), mapfile.Options{})
	if err == nil {
		err = m.LoadHeights(writeFile(t, folder, "dem.asc", asc("5 6")), mapfile.Options{})
	}
	if err != nil || m.Grid.GetFrame().GetProjection() != globeWKT || m.Frame != nil {
		t.Fatalf("got %+v, %v", m, err)
	}
}
