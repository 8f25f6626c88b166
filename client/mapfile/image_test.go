package mapfile_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/image/bmp"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
)

func encode(t testing.TB, picture image.Image, encoder func(io.Writer, image.Image) error) string {
	t.Helper()
	var file bytes.Buffer
	if err := encoder(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// images returns the greys 0 255 100 over 200 255 10, or pixels
// as dark and as light, in every format.
func images(t testing.TB) map[string]string {
	picture := &image.Gray{Pix: []byte{0, 255, 100, 200, 255, 10}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)}
	return map[string]string{
		"PNG":           encode(t, picture, png.Encode),
		"BMP":           encode(t, picture, bmp.Encode),
		"GIF":           encode(t, picture, func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }),
		"PGM":           "P5\n# made by a robot\n3 2\n255\n" + string(picture.Pix),
		"PGM with CRLF": "P5\r\n3 2\r\n255\r\n" + string(picture.Pix),
		"16-bit PGM":    "P5 3 2 65535\n\x00\x00\xff\xff\x64\x64\xc8\xc8\xff\xff\x0a\x0a",
		"PBM":           "P4\n3 2\n\xa0\x3f",
		"plain PBM":     "P1\n# a room\n3 2\n101\n0 0 1",
		"PPM":           "P6 3 2 255\n\x00\x00\x00\xff\xff\xff\xff\x00\xff\x00\xff\x00\xff\xff\xff\x0a\x0a\x0a",
		"plain PPM":     "P3 3 2 1\n0 0 0  1 1 1  1 0 1\n0 1 0  1 1 1  0 0 1",
		"plain PGM":     "P2\n3 2 # size\n15\n0 15 6\n12 15 1",
	}
}

func TestDarkPixelsAreWalls(t *testing.T) {
	for name, file := range images(t) {
		for invert, want := range map[bool]string{false: "[0 1 0] [1 1 0]", true: "[1 0 1] [0 0 1]"} {
			m, err := mapfile.Read(strings.NewReader(file), mapfile.Options{Invert: invert})
			if err != nil || show(m) != want {
				t.Errorf("%s, invert %v: got %v, %v; want %s", name, invert, m, err, want)
			}
		}
	}
}

func TestPGMWhoseFirstPixelsLookLikeText(t *testing.T) {
	picture, format, err := image.Decode(strings.NewReader("P5 3 1 255\n\n# "))
	if err != nil || format != "pgm" || string(picture.(*image.Gray).Pix) != "\n# " {
		t.Fatalf("got %v, %s, %v", picture, format, err)
	}
}

func transparentThenBlack(t *testing.T) string {
	picture := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	picture.Set(1, 0, color.Black)
	return encode(t, picture, png.Encode)
}

func TestTransparentPixelsOfAPlainImageAreOpen(t *testing.T) {
	m, err := mapfile.Read(strings.NewReader(transparentThenBlack(t)), mapfile.Options{})
	if err != nil || show(m) != "[1 0]" {
		t.Fatalf("got %v, %v", m, err)
	}
}

func TestBadImagesAreRefusedWithoutAllocatingForThem(t *testing.T) {
	// A PNG's width and height are bytes 16 to 24, in a chunk whose checksum follows at 29.
	huge := []byte(images(t)["PNG"])
	binary.BigEndian.PutUint64(huge[16:], 20_000<<32|20_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for file, want := range map[string]string{
		string(huge):                "20000 × 20000 is past the limit",
		"P5 65537 1 255\n":          "past the limit",
		"P5 16384 16384 255\nabc":   "pixel 4 of 268435456: unexpected EOF",
		"P5 99999999999999 1 255\n": "too large",
		"P5 0 0 255\n":              "no cells",
		"P2 1 1 0\n0":               "maximum grey",
		"P2 1 1 9\n10":              "over the header's maximum",
		"P1 1 1\n2":                 "not 0 or 1",
		"P6 16384 16384 255\nabcd":  "pixel 2 of 268435456: unexpected EOF",
		"P2 1 1 9\nx":               "not a digit",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := mapfile.Read(strings.NewReader(file), mapfile.Options{})
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), want) || allocated > 4<<20 {
			t.Errorf("got %v after allocating %d bytes, want %q", err, allocated, want)
		}
	}
}

const rosYAML = "image: room.img\nresolution: 0.5\norigin: [1, 2, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.8\n"

func loadROS(t *testing.T, yaml, picture string, options mapfile.Options) (*mapfile.Map, error) {
	folder := t.TempDir()
	writeFile(t, folder, "room.img", picture)
	return mapfile.Load(writeFile(t, folder, "room.yaml", yaml), options)
}

// rosGreys are 0%, 20%, 50.2%, 80% and 100% black: both thresholds are inclusive.
const rosGreys = "P2 5 1 255 255 204 127 51 0"

func TestROSModes(t *testing.T) {
	for _, c := range []struct {
		extra, picture string
		unknown        byte
		want           string
		counts         mapfile.Occupancy
	}{
		{"", rosGreys, 0, "[1 1 0 0 0]", mapfile.Occupancy{Free: 2, Occupied: 2, Unknown: 1}},
		{"", rosGreys, 7, "[1 1 7 0 0]", mapfile.Occupancy{Free: 2, Occupied: 2, Unknown: 1}},
		{"negate: 1\n", rosGreys, 0, "[0 0 0 1 1]", mapfile.Occupancy{Free: 2, Occupied: 2, Unknown: 1}},
		{"negate: yes\n", rosGreys, 0, "[0 0 0 1 1]", mapfile.Occupancy{Free: 2, Occupied: 2, Unknown: 1}},
		{"negate: Off\n", rosGreys, 0, "[1 1 0 0 0]", mapfile.Occupancy{Free: 2, Occupied: 2, Unknown: 1}},
		{"", "P3 2 1 255 255 160 255 160 255 160", 7, "[7 1]", mapfile.Occupancy{Free: 1, Unknown: 1}},
		{"negate: false\nmode: scale\n", rosGreys, 0, "[1 1 51 0 0]", mapfile.Occupancy{Free: 2, Occupied: 2, Between: 1}},
		{"mode: raw\n", "P2 4 1 255 0 30 100 101", 7, "[1 31 0 7]", mapfile.Occupancy{Free: 1, Occupied: 1, Unknown: 1, Between: 1}},
		{"saved_by:\n  mode: other\n", transparentThenBlack(t), 7, "[7 0]", mapfile.Occupancy{Occupied: 1, Unknown: 1}},
	} {
		m, err := loadROS(t, rosYAML+c.extra, c.picture, mapfile.Options{Unknown: c.unknown})
		if err != nil || show(m) != c.want || *m.Occupancy != c.counts {
			t.Errorf("%q: got %v, %v; want %s, %+v", c.extra, m, err, c.want, c.counts)
		}
	}
}

func TestTheSaversUnknownGreyIsUnknown(t *testing.T) {
	yaml := strings.Replace(rosYAML, "0.2", "0.25", 1)
	for _, c := range []struct{ extra, picture, want string }{
		{"", "P2 3 1 255 0 205 254", "[0 7 1]"},
		{"", "P2 3 1 255 200 205 254", "[1 1 1]"},
		{"mode: scale\n", "P2 3 1 255 0 205 254", "[0 1 1]"},
	} {
		if m, err := loadROS(t, yaml+c.extra, c.picture, mapfile.Options{Unknown: 7}); err != nil || show(m) != c.want {
			t.Errorf("%s%s: got %v, %v; want %s", c.extra, c.picture, m, err, c.want)
		}
	}
	for alone, want := range map[string]string{
		"P2 3 1 255 0 205 254":              "[0 0 1]",
		"P2 4 1 255 0 205 254 255":          "[0 0 1 1]",
		"P2 6 1 255 15 140 203 254 254 255": "[0 0 0 1 1 1]", // turned in an editor
		"P2 5 1 255 0 90 205 230 255":       "[0 0 1 1 1]",   // a drawing's soft edge
	} {
		if m, err := mapfile.Read(strings.NewReader(alone), mapfile.Options{}); err != nil || show(m) != want {
			t.Errorf("%s: got %v, %v; want %s", alone, m, err, want)
		}
	}
}

func TestAnImageIsFoundBesideItsYAML(t *testing.T) {
	for _, name := range []string{"/home/someone/maps/room.img", "~/room.img", "../old/room.img", `C:\maps\room.img`} {
		m, err := loadROS(t, strings.Replace(rosYAML, "room.img", name, 1), rosGreys, mapfile.Options{})
		if err != nil || show(m) != "[1 1 0 0 0]" {
			t.Errorf("%s: got %v, %v", name, m, err)
		}
	}
}

func TestROSHoweverItIsSaved(t *testing.T) {
	want := mapfile.Frame{Resolution: 0.5, X: 1, Y: 2, Width: 5, Height: 1}
	for saving, save := range savings {
		if m, err := loadROS(t, save(rosYAML), rosGreys, mapfile.Options{}); err != nil || *m.Frame != want {
			t.Errorf("%s: got %v, %v", saving, m, err)
		}
	}
}

func TestROSFaults(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"0.5", "0,5", "line 2: resolution must be a number above 0"},
		{"[1, 2, 0]", "[1, 2]", "line 3: origin must be"},
		{"2, 0]", "2, -nan]", `line 3: the origin's yaw must be a number (0 if the map is not turned), not "-nan"`},
		{"[1, 2", "[inf, 2", `the origin's x must be a number, not "inf"`},
		{"0.8", "0.8\nnegate: maybe", `line 6: negate must be`},
		{"0.8", "0.1", "line 5: occupied_thresh must be"},
		{"0.8", "0.8\nmode: fancy", "line 6: mode must be"},
		{"0.8", "0.8\nresolution: 1", "line 6"},
		{"free_thresh", "free", "has no free_thresh"},
		{"room.img", "gone.pgm", "gone.pgm"},
		{"room.img", ".", "no regular file"},
		{"room.img", "room.yaml", "not a PNG"},
	} {
		_, err := loadROS(t, strings.Replace(rosYAML, c.old, c.replacement, 1), rosGreys, mapfile.Options{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.replacement, err, c.want)
		}
	}
}

func TestFrame(t *testing.T) {
	level := mapfile.Frame{Resolution: 0.05, X: -1, Y: 0, Width: 40, Height: 10}
	turned := mapfile.Frame{Resolution: 1, X: 10, Y: 20, Yaw: math.Pi / 2, Width: 4, Height: 3}
	for _, c := range []struct {
		frame            mapfile.Frame
		x, y             float64
		row, col         int
		centreX, centreY float64
	}{
		{level, -1, 0, 9, 0, -0.975, 0.025},
		{level, 0, 0.15, 6, 20, 0.025, 0.175},
		{turned, 9.9, 23.2, 2, 3, 9.5, 23.5},
		{turned, 7.1, 20, 0, 0, 7.5, 20.5},
	} {
		if cell, err := c.frame.Cell(c.x, c.y); err != nil || int(cell.GetRow()) != c.row || int(cell.GetCol()) != c.col {
			t.Errorf("Cell(%v, %v) = %v, %v; want %d,%d", c.x, c.y, cell, err, c.row, c.col)
		}
		if x, y := c.frame.Point(client.Cell(c.row, c.col)); math.Hypot(x-c.centreX, y-c.centreY) > 1e-12 {
			t.Errorf("Point(%d,%d) = %v,%v; want %v,%v", c.row, c.col, x, y, c.centreX, c.centreY)
		}
	}
	for _, x := range []float64{-1.01, 1, 1e300, math.NaN()} {
		if cell, err := level.Cell(x, 0); err == nil {
			t.Errorf("x = %v is off the map, but gave %v", x, cell)
		}
	}
	if cells := level.Cells(0.15); cells != 3 {
		t.Errorf("0.15 m is %v cells, want 3", cells)
	}
}
