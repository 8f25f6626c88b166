package mapfile_test

import (
	"errors"
	"image"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/gridpath/client/internal/geo"
	"example.com/gridpath/client/mapfile"
)

// checkRead requires a whole grid with its marks on it, or else an *Error.
func checkRead(t *testing.T, m *mapfile.Map, err error) {
	if err != nil {
		if _, ok := errors.AsType[*mapfile.Error](err); !ok {
			t.Fatalf("%v is not an *Error", err)
		}
		return
	}
	width, height := m.Grid.GetWidth(), m.Grid.GetHeight()
	if width < 1 || height < 1 || len(m.Grid.GetCells())+len(m.Grid.GetWeights()) != int(width)*int(height) {
		t.Fatalf("%d × %d has %d cells", width, height, len(m.Grid.GetCells()))
	}
	if slices.ContainsFunc(m.Grid.GetWeights(), func(weight float64) bool { return !(weight >= 0) || weight > 1e12 && !math.IsInf(weight, 1) }) {
		t.Fatalf("accepted the weights %v", m.Grid.GetWeights())
	}
	for _, mark := range append(m.Starts, m.Goals...) {
		if mark.GetRow() >= height || mark.GetCol() >= width {
			t.Fatalf("%v is off the %d × %d map", mark, width, height)
		}
	}
}

// fuzzText also requires that Windows line ends change nothing.
func fuzzText(f *testing.F, format mapfile.Format) {
	for _, c := range readable {
		f.Add(c.text, c.options.Wall != nil)
	}
	for _, c := range faulty {
		f.Add(c.text[:min(len(c.text), 200)], false)
	}
	f.Add("Title\n# 2 2\n,0,1\n0,\"1,0\",5,\n1,2,3,\n", false)
	f.Add("a b\n# 1 2\n1 5 5\n", true)
	f.Fuzz(func(t *testing.T, text string, wallIsOne bool) {
		options := mapfile.Options{Format: format}
		if wallIsOne {
			options.Wall = new(1)
		}
		m, err := mapfile.Read(strings.NewReader(text), options)
		checkRead(t, m, err)
		if err != nil || strings.Contains(text, "\r") || !utf8.ValidString(text) {
			return
		}
		again, err := mapfile.Read(strings.NewReader(savings["CRLF"](text)), options)
		if err != nil || show(again) != show(m) {
			t.Fatalf("with CRLF, got %v, %v; want %s", again, err, show(m))
		}
	})
}

func FuzzText(f *testing.F)     { fuzzText(f, mapfile.Text) }
func FuzzTable(f *testing.F)    { fuzzText(f, mapfile.Table) }
func FuzzJSON(f *testing.F)     { fuzzText(f, mapfile.JSON) }
func FuzzMovingAI(f *testing.F) { fuzzText(f, mapfile.MovingAI) }

func FuzzImage(f *testing.F) {
	for _, file := range images(f) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		config, _, _ := image.DecodeConfig(strings.NewReader(file))
		if pixels := config.Width * config.Height; pixels > 1<<20 && pixels <= mapfile.MaxCells {
			t.Skip("allowed, but slow")
		}
		m, err := mapfile.Read(strings.NewReader(file), mapfile.Options{Format: mapfile.Image})
		checkRead(t, m, err)
	})
}

func FuzzROS(f *testing.F) {
	settings := strings.TrimPrefix(rosYAML, "image: room.img\n")
	for _, extra := range []string{"", "mode: scale\nnegate: 1\n", "mode: raw\n", "mode: [a\n"} {
		f.Add(settings + extra)
	}
	f.Fuzz(func(t *testing.T, settings string) {
		// The image is fixed, so that no input names a file outside the test's folder.
		m, err := loadROS(t, "image: room.img\n"+settings, rosGreys, mapfile.Options{})
		checkRead(t, m, err)
		if err == nil && m.Format == mapfile.ROS {
			if o := m.Occupancy; o.Free+o.Occupied+o.Unknown+o.Between != 5 || !(m.Frame.Resolution > 0) {
				t.Fatalf("got %+v and %+v", o, m.Frame)
			}
		}
	})
}

func FuzzScenario(f *testing.F) {
	f.Add(scenario)
	f.Add("0 a 1 1 0 0 0 0 0")
	f.Fuzz(func(t *testing.T, text string) {
		problems, _ := mapfile.ReadScenario(strings.NewReader(text))
		for _, p := range problems {
			if int(max(p.Start.GetRow(), p.Goal.GetRow())) >= p.Height || int(max(p.Start.GetCol(), p.Goal.GetCol())) >= p.Width || !(p.Length >= 0) {
				t.Fatalf("accepted %+v", p)
			}
		}
	})
}

func FuzzList(f *testing.F) {
	f.Add("y,x\n1,2\n")
	f.Add("# note\n\"1,5\";2\n")
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := readList(text)
		for _, row := range rows {
			if len(row.Numbers) != 2 || row.Line < 1 {
				t.Fatalf("accepted %+v", row)
			}
		}
	})
}

// fuzzFormat requires a sound grid and frame, or else an *Error.
func fuzzFormat(f *testing.F, format mapfile.Format, seeds []string, other mapfile.Options) {
	for _, seed := range seeds {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, file string, useOther bool) {
		if strings.Contains(strings.ToLower(file), "source") {
			t.Skip("it could name a file outside the test's folder")
		}
		var options mapfile.Options
		if useOther {
			options = other
		}
		options.Format = format
		m, err := mapfile.Read(strings.NewReader(file), options)
		checkRead(t, m, err)
		if err != nil {
			return
		}
		if frame := m.Grid.GetFrame(); frame != nil && !(frame.CellSize > 0 && !math.IsNaN(0*(frame.X+frame.Y+frame.Yaw+frame.CellSize))) {
			t.Fatalf("accepted the frame %v", frame)
		}
		if m.Placement != nil {
			projection := geo.Projection(m.Placement.Projection)
			if again := projection.Keys().Projection(); projection.Keys() != nil && again.Unit() != projection.Unit() {
				t.Fatalf("%q (%q as WKT) changes its unit when written as %q", projection, projection.PRJ(), again)
			}
		}
	})
}

var zeroIsFree = mapfile.Options{Zero: mapfile.ZeroIsFree}

func FuzzASC(f *testing.F) {
	fuzzFormat(f, mapfile.ASC, []string{asc("0 1.5", "-9 1e3"), "NCOLS 1\nNROWS 1\nXLLCENTER 0\nYLLCENTER 0\nDX 1\nDY 2\n1,5"}, zeroIsFree)
}

func FuzzGeoTIFF(f *testing.F) {
	fuzzFormat(f, mapfile.GeoTIFF, slices.Sorted(maps.Values(samples(f, "*.tif"))), zeroIsFree)
}

func FuzzNPY(f *testing.F) {
	fuzzFormat(f, mapfile.NPY, append(slices.Sorted(maps.Values(samples(f, "*.npy"))), npy("'|i1'", "1, 1, 2", []byte{0, 1})), zeroIsFree)
}

func FuzzTiled(f *testing.F) {
	seeds := tiledEncodings()
	for _, c := range tiledMeanings {
		seeds = append(seeds, c.file)
	}
	seeds = append(seeds, tmx(`orientation="hexagonal" infinite="1"`, csvLayer("walls", `<chunk x="-1" y="3" width="2" height="1">0,1</chunk>`)))
	fuzzFormat(f, mapfile.Tiled, seeds, wallLayer)
}

func FuzzTiledCSV(f *testing.F) {
	fuzzFormat(f, mapfile.Table, []string{"-1,0\nrock,-2147483647\n"}, wallLayer)
}
