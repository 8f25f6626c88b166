package render

import (
	"image/color"
	"io"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
)

var hexLayouts = []pb.Layout{pb.Layout_LAYOUT_HEX_ODD_ROWS, pb.Layout_LAYOUT_HEX_EVEN_ROWS, pb.Layout_LAYOUT_HEX_ODD_COLS, pb.Layout_LAYOUT_HEX_EVEN_COLS}

func TestHexesAreDrawnBesideTheirNeighbours(t *testing.T) {
	for _, layout := range hexLayouts {
		m := mustMap(t, &pb.Grid{Rows: []string{"....", ".#..", "...."}, Layout: layout}, nil)
		p, img := newPicture(&m.board, stillSide), decodePNG(t, func(w io.Writer) error { return m.WritePNG(w, nil, nil) })
		wall := pathfind.Cell{Row: 1, Col: 1}
		for _, move := range (pathfind.Rules{}).Offsets(m.outline) {
			way := p.centre(m.outline.Step(wall, move)).plus(p.centre(wall), -1)
			// A hex ends half way to each neighbour, and further out between two.
			for at, want := range map[point]color.RGBA{
				p.centre(wall).plus(way, 0.46): wallColor, p.centre(wall).plus(way, 0.54): lightGround, p.centre(wall).plus(way.sideways(), 0.53): wallColor,
			} {
				if got := color.RGBAModel.Convert(img.At(int(at.x), int(at.y))); got != want {
					t.Errorf("%v, towards %v: %v is %v, want %v", layout, move, at, got, want)
				}
			}
		}
	}
}

func TestAPathIsNotDrawnAcrossTheMapForASeamOrALink(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 7, Height: 5, WrapCols: true, Links: []*pb.Link{{From: cell(4, 0), To: cell(4, 6)}}}, nil)
	for _, path := range [][]*pb.Cell{{cell(0, 0), cell(0, 6)}, {cell(4, 0), cell(4, 6)}} {
		img := decodePNG(t, func(w io.Writer) error { return m.WritePNG(w, nil, found(path...)) })
		row := path[0].Row
		wantColors(t, img, m, stillSide, map[[2]int32]color.RGBA{{row, 0}: pathColor, {row, 3}: lightGround, {row, 6}: pathColor})
	}
	wantColors(t, decodePNG(t, func(w io.Writer) error { return m.WritePNG(w, nil, nil) }), m, stillSide, map[[2]int32]color.RGBA{{4, 0}: joinColor, {4, 6}: joinColor})
}

func TestWaypointsFollowHexesSeamsAndLinks(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 4, Height: 6, Layout: hexLayouts[0], WrapCols: true, Links: []*pb.Link{{From: cell(3, 0), To: cell(4, 1)}}}, nil)
	path := []*pb.Cell{cell(0, 3), cell(1, 3), cell(2, 0), cell(3, 0), cell(4, 1), cell(5, 1)} // all down and to the right
	if got := m.Waypoints(path); !slices.EqualFunc(got, []*pb.Cell{path[0], path[3], path[4], path[5]}, func(a, b *pb.Cell) bool { return proto.Equal(a, b) }) {
		t.Errorf("got %v", got)
	}
}

func TestRealWeightsAreShaded(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 3, Height: 1, Weights: []float64{0.007, 0.008, 0.01}}, nil)
	if m.ground(0).G <= m.ground(1).G || m.ground(1).G <= m.ground(2).G {
		t.Errorf("got %v, %v and %v", m.ground(0), m.ground(1), m.ground(2))
	}
}

func TestScreenShowsHexesSeamsAndLinks(t *testing.T) {
	grid := &pb.Grid{Rows: []string{"#...", ".#.."}, Links: []*pb.Link{{From: cell(0, 2), To: cell(1, 3)}}}
	for _, test := range []struct {
		layout pb.Layout
		want   string
	}{
		{hexLayouts[0], "|##  >    |\n|   ##  < |"},
		{hexLayouts[2], "|####     >      |\n|####            |\n|                |\n|    ####     <  |\n|    ####        |"},
	} {
		grid.Layout, grid.WrapCols = test.layout, true
		if got := strings.Join(NewSearch(mustMap(t, grid, nil), nil).Screen(80, 24, false).Lines(0, nil), "\n"); got != test.want {
			t.Errorf("%v gave\n%s", test.layout, got)
		}
	}
}
