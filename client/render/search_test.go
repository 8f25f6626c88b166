package render

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	pb "example.com/gridpath/gen/gridpath/v1"
)

func batchOf(expansions ...*pb.Expansion) *pb.TraceResponse {
	return &pb.TraceResponse{Event: &pb.TraceResponse_Batch{Batch: &pb.ExpansionBatch{Expansions: expansions}}}
}

func ending(result *pb.Result) *pb.TraceResponse {
	return &pb.TraceResponse{Event: &pb.TraceResponse_Result{Result: result}}
}

// sweep expands every cell above lastRow in reading order, and discovers the one below each.
func sweep(s *Search, lastRow int32) {
	expansion := &pb.Expansion{Discovered: []*pb.Discovery{{}}}
	message := batchOf(expansion)
	for row := range lastRow {
		for col := range int32(s.board.width) {
			expansion.Step, expansion.Row, expansion.Col = expansion.Step+1, row, col
			expansion.Discovered[0].Row, expansion.Discovered[0].Col = row+1, col
			s.Add(message)
		}
	}
}

func TestPNGIsColoredByFirstExpansion(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 4, Height: 1}, nil)
	s := NewSearch(m, nil)
	s.Add(batchOf(
		&pb.Expansion{Step: 1, Col: 0},
		&pb.Expansion{Step: 2, Col: 1, Discovered: []*pb.Discovery{{Col: 2}}},
		&pb.Expansion{Step: 3, Col: 0},
	))
	wantColors(t, decodePNG(t, s.WritePNG), m, stillSide, map[[2]int32]color.RGBA{
		{0, 0}: ramp(0), {0, 1}: ramp(0.5), {0, 2}: frontierColor, {0, 3}: lightGround,
	})
}

func decodeGIF(t *testing.T, s *Search) *gif.GIF {
	t.Helper()
	var file bytes.Buffer
	if err := s.WriteGIF(t.Context(), &file); err != nil {
		t.Fatal(err)
	}
	film, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	return film
}

// played shows a GIF after some frames.
func played(film *gif.GIF, frames int) image.Image {
	canvas := image.NewRGBA(film.Image[0].Rect)
	for _, frame := range film.Image[:frames] {
		draw.Draw(canvas, frame.Rect, frame, frame.Rect.Min, draw.Over)
	}
	return canvas
}

func TestShortGIFShowsEachStepThenThePath(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 3, Height: 3}, nil)
	s := NewSearch(m, nil)
	sweep(s, 1)
	s.Add(ending(found(cell(0, 1), cell(0, 2))))
	film := decodeGIF(t, s)
	for frames, want := range map[int]map[[2]int32]color.RGBA{
		1:               {{0, 0}: lightGround, {1, 0}: lightGround},
		2:               {{0, 0}: ramp(0), {1, 0}: frontierColor, {0, 1}: lightGround},
		3:               {{0, 1}: ramp(0.5), {1, 1}: frontierColor, {0, 2}: lightGround},
		len(film.Image): {{0, 0}: ramp(0), {0, 2}: pathColor, {1, 2}: frontierColor, {2, 2}: lightGround},
	} {
		wantColors(t, played(film, frames), m, animationSide, want)
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAMillionExpansionsMakeAShortGIFInFixedMemory(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 20_000, Height: 100}, nil)
	s := NewSearch(m, nil)
	before := liveBytes()
	sweep(s, 50)
	if grown := liveBytes() - before; grown > 100<<10 {
		t.Errorf("%d expansions took %d bytes", s.Steps(), grown)
	}
	s.Add(ending(found(slices.Repeat([]*pb.Cell{cell(0, 0), cell(0, 1)}, 100)...)))
	film, hundredths := decodeGIF(t, s), 0
	for _, delay := range film.Delay {
		hundredths += delay
	}
	if len(film.Image) >= 90 || hundredths >= 1000 {
		t.Errorf("got %d frames over %d hundredths of a second", len(film.Image), hundredths)
	}
}

func TestPlainScreenTellsTilesApart(t *testing.T) {
	m := mustMap(t, &pb.Grid{Rows: []string{"....", "...#", "~..."}, Legend: map[string]int32{"~": 9}}, nil)
	s := NewSearch(m, &pb.Query{Start: cell(0, 0), Goal: cell(0, 2)})
	sweep(s, 1)
	s.Add(ending(found(cell(0, 0), cell(0, 1), cell(0, 2))))
	screen := s.Screen(80, 24, false)
	if got, want := screen.Lines(2, cell(0, 1)), []string{"S @ G   ", "o o   ##", "~       "}; !slices.Equal(got, want) {
		t.Errorf("after two steps: got %q, want %q", got, want)
	}
	if got, want := screen.Lines(4, nil), []string{"S * G . ", "o o o ##", "~       "}; !slices.Equal(got, want) {
		t.Errorf("at the end: got %q, want %q", got, want)
	}
	if got, want := s.Screen(5, 24, false).Lines(4, nil), []string{"S*G.", "ooo#", "~   "}; !slices.Equal(got, want) {
		t.Errorf("in five columns: got %q, want %q", got, want)
	}
}

func TestScreenFitsAnyTerminal(t *testing.T) {
	escapes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, grid := range []*pb.Grid{{Width: 1, Height: 1}, {Width: 41, Height: 23}, {Width: 3000, Height: 7}, {Width: 7, Height: 3000}} {
		s := NewSearch(mustMap(t, grid, nil), nil)
		for _, size := range []image.Point{{2, 1}, {80, 22}, {201, 57}} {
			for _, colored := range []bool{false, true} {
				lines := s.Screen(size.X, size.Y, colored).Lines(0, nil)
				width := utf8.RuneCountInString(escapes.ReplaceAllString(lines[0], ""))
				if width > size.X || len(lines) > size.Y || strings.Contains(lines[0], "\x1b") != colored {
					t.Errorf("%v in %v, colored %t: got %d lines like %q", grid, size, colored, len(lines), lines[0])
				}
			}
		}
	}
}
