package render

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

func decodePNG(t *testing.T, write func(io.Writer) error) image.Image {
	t.Helper()
	var file bytes.Buffer
	if err := write(&file); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// wantColors checks the pixel in the middle of each cell, of a map enlarged to side.
func wantColors(t *testing.T, img image.Image, m *Map, side int, want map[[2]int32]color.RGBA) {
	t.Helper()
	for at, c := range want {
		middle := newPicture(&m.board, side).centre(pathfindpb.Cell(cell(at[0], at[1])))
		if got := color.RGBAModel.Convert(img.At(int(middle.x), int(middle.y))); got != c {
			t.Errorf("cell %v is %v, want %v", at, got, c)
		}
	}
}

func found(path ...*pb.Cell) *pb.Result {
	steps := len(path) - 1
	return &pb.Result{Outcome: pb.Outcome_OUTCOME_FOUND, Cost: proto.Float64(float64(steps)), Steps: int32(steps), Path: path}
}

func TestPNGShowsWallsAndPath(t *testing.T) {
	m := mustMap(t, &pb.Grid{Rows: []string{"...", ".#.", "..."}}, nil)
	result := found(cell(0, 0), cell(0, 1), cell(0, 2), cell(1, 2), cell(2, 2))
	img := decodePNG(t, func(w io.Writer) error { return m.WritePNG(w, nil, result) })
	wantColors(t, img, m, stillSide, map[[2]int32]color.RGBA{
		{0, 1}: pathColor, {0, 2}: pathColor, {1, 2}: pathColor, {1, 1}: wallColor, {2, 0}: lightGround,
	})
}

func TestLeapsAreMarkedWhereTheyLand(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 5, Height: 1}, nil)
	img := decodePNG(t, func(w io.Writer) error { return m.WritePNG(w, nil, found(cell(0, 0), cell(0, 2), cell(0, 4))) })
	p := newPicture(&m.board, stillSide)
	for col, landed := range []bool{true, false, true, false, true} {
		middle := p.centre(pathfind.Cell{Col: col})
		besideLine := img.At(int(middle.x), int(middle.y+0.8*p.pathWidth()))
		if (besideLine == pathColor) != landed {
			t.Errorf("column %d: %v beside the line, but landed is %t", col, besideLine, landed)
		}
	}
}

func TestPathShowsOnAScaledMap(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 5000, Height: 100}, nil)
	img := decodePNG(t, func(w io.Writer) error { return m.WritePNG(w, nil, found(cell(52, 0), cell(52, 4999))) })
	if width := img.Bounds().Dx(); width > stillSide+2*border {
		t.Errorf("the picture is %d pixels wide", width)
	}
	wantColors(t, img, m, stillSide, map[[2]int32]color.RGBA{{52, 2500}: pathColor, {5, 2500}: lightGround})
}

func TestSVGHasWallsPathAndCaption(t *testing.T) {
	m := mustMap(t, &pb.Grid{Rows: []string{"...", ".##"}}, nil)
	var file bytes.Buffer
	if err := m.WriteSVG(&file, nil, found(cell(0, 0), cell(0, 1), cell(0, 2))); err != nil {
		t.Fatal(err)
	}
	type path struct {
		Fill   string `xml:"fill,attr"`
		Stroke string `xml:"stroke,attr"`
		D      string `xml:"d,attr"`
	}
	var svg struct {
		Tiles   []path `xml:"g>path"`
		Strokes []path `xml:"path"`
		Text    string `xml:"text"`
	}
	if err := xml.Unmarshal(file.Bytes(), &svg); err != nil {
		t.Fatal(err)
	}
	if got, want := svg.Tiles[0], (path{Fill: hex(wallColor), D: "M1 1h2v1h-2z"}); got != want {
		t.Errorf("the walls are %+v, want %+v", got, want)
	}
	if got, want := svg.Strokes[1], (path{Stroke: hex(pathColor), D: "M254 40L366 40"}); got != want {
		t.Errorf("the path is %+v, want %+v", got, want)
	}
	if !strings.HasPrefix(svg.Text, "cost 2") {
		t.Errorf("the caption is %q", svg.Text)
	}
}

func TestDescribe(t *testing.T) {
	for want, result := range map[string]*pb.Result{
		"cost 0|0 steps|0 turns":         found(cell(0, 0)),
		"cost 1,234.57|1 step|1 turn":    {Cost: proto.Float64(1234.567), Steps: 1, Turns: 1},
		"cost 0.00125|1 step|0 turns":    {Cost: proto.Float64(0.00125), Steps: 1},
		"no path":                        {Outcome: pb.Outcome_OUTCOME_UNREACHABLE},
		"no path|closest at cost 3|3 st": {Outcome: pb.Outcome_OUTCOME_UNREACHABLE, Partial: true, Cost: proto.Float64(3), Steps: 3},
	} {
		if got := strings.ReplaceAll(describe(result), separator, "|"); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFieldRunsFromLightToDark(t *testing.T) {
	m := mustMap(t, &pb.Grid{Rows: []string{"...", ".#."}}, nil)
	field, inf := NewField(m, nil), math.Inf(1)
	field.Add(&pb.SolveFieldResponse{FirstRow: 0, Width: 3, Costs: []float64{0, 4, inf}})
	field.Add(&pb.SolveFieldResponse{FirstRow: 1, Width: 3, Costs: []float64{8, inf, inf}})
	wantColors(t, decodePNG(t, field.WritePNG), m, stillSide, map[[2]int32]color.RGBA{
		{0, 0}: ramp(0), {0, 1}: ramp(0.5), {1, 0}: ramp(1), {1, 1}: wallColor, {0, 2}: lightGround,
	})
}

// Order must not rest on hue, which colour-blind readers may not see.
func TestRampDarkensAtEveryStep(t *testing.T) {
	previous := uint16(math.MaxUint16)
	for step := range rampSteps + 1 {
		grey := color.Gray16Model.Convert(ramp(float64(step) / rampSteps)).(color.Gray16).Y
		if grey >= previous {
			t.Errorf("step %d is no darker than the one before", step)
		}
		previous = grey
	}
}

type fullDisk struct{}

var errFull = errors.New("disk full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteErrorsAreReturned(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 2, Height: 2}, nil)
	started := &pb.TraceResponse{Event: &pb.TraceResponse_Started{Started: &pb.TraceStarted{}}}
	for name, err := range map[string]error{
		"PNG":     m.WritePNG(fullDisk{}, nil, nil),
		"SVG":     m.WriteSVG(fullDisk{}, nil, nil),
		"GIF":     NewSearch(m, nil).WriteGIF(t.Context(), fullDisk{}),
		"Posthoc": NewPosthoc(fullDisk{}, m, nil).Add(started),
	} {
		if !errors.Is(err, errFull) {
			t.Errorf("%s: got %v, want %v", name, err, errFull)
		}
	}
}

func TestALineIsDrawnInPlaceOfThePath(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 5, Height: 3}, nil)
	result := found(cell(0, 0), cell(0, 4), cell(2, 4))
	result.Points = []*pb.Point{{}, {Row: 2, Col: 4}}
	img := decodePNG(t, func(w io.Writer) error { return m.WritePNG(w, nil, result) })
	wantColors(t, img, m, stillSide, map[[2]int32]color.RGBA{{1, 2}: pathColor, {0, 3}: lightGround})

	search := NewSearch(m, nil)
	search.Add(&pb.TraceResponse{Event: &pb.TraceResponse_Result{Result: result}})
	if got, want := strings.Join(search.Screen(5, 3, false).Lines(0, nil), "|"), "*    | **  |   **"; got != want {
		t.Errorf("the screen has %q, want %q", got, want)
	}
	wantColors(t, decodePNG(t, search.pictureAt(0, 3, 4, stillSide).writePNG), m, stillSide, map[[2]int32]color.RGBA{{1, 2}: pathColor, {2, 4}: lightGround})
}

func TestAHeatMapPlacesACroppedBand(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 5, Height: 3}, nil)
	heat := NewField(m, nil)
	heat.Add(&pb.SolveFieldResponse{FirstRow: 1, FirstCol: 3, Width: 1, Costs: []float64{0, 1}})
	wantColors(t, decodePNG(t, heat.WritePNG), m, stillSide, map[[2]int32]color.RGBA{{1, 3}: ramp(0), {2, 3}: ramp(1), {1, 0}: lightGround})
}

func TestACornerIsADotAndLeavesItsCellAlone(t *testing.T) {
	m := mustMap(t, &pb.Grid{Rows: []string{"...", ".#.", "..."}}, nil)
	search := NewSearch(m, nil)
	search.Add(&pb.TraceResponse{Event: &pb.TraceResponse_Batch{Batch: &pb.ExpansionBatch{Expansions: []*pb.Expansion{
		{Step: 1, Row: 1, Col: 1, Corner: true, Discovered: []*pb.Discovery{{Row: 1, Col: 2, Corner: true}}},
	}}}})
	img, corner := decodePNG(t, search.WritePNG), newPicture(&m.board, stillSide).pixel(point{2, 1})
	wantColors(t, img, m, stillSide, map[[2]int32]color.RGBA{{1, 1}: wallColor, {1, 2}: lightGround})
	if got := img.At(int(corner.x), int(corner.y)); got != frontierColor {
		t.Errorf("the corner is %v", got)
	}
	if got, want := strings.Join(search.Screen(3, 3, false).Lines(1, nil), "|"), ".  | #o|   "; got != want {
		t.Errorf("the screen has %q, want %q", got, want)
	}
}
