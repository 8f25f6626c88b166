package render

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
)

func cell(row, col int32) *pb.Cell { return &pb.Cell{Row: row, Col: col} }

func mustMap(t testing.TB, grid *pb.Grid, rules *pb.Rules) *Map {
	t.Helper()
	m, err := NewMap(grid, rules)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMapShowsTheWallsThatRulesMake(t *testing.T) {
	grid := &pb.Grid{Rows: []string{".#é.."}, Legend: map[string]int32{"é": 5}}
	for name, test := range map[string]struct {
		rules *pb.Rules
		want  string
	}{
		"no rules":     {nil, ".#..."},
		"terrain wall": {&pb.Rules{Terrain: []*pb.Terrain{{Value: 5, Wall: true}}}, ".##.."},
		"flying":       {&pb.Rules{Terrain: []*pb.Terrain{{Value: 0, Weight: proto.Float64(0)}}}, "....."},
		"blocked":      {&pb.Rules{Blocked: []*pb.Cell{cell(0, 4), cell(7, 7)}}, ".#..#"},
		"radius":       {&pb.Rules{AgentRadius: 1}, "m#m.."},
		"both":         {&pb.Rules{AgentRadius: 1, Blocked: []*pb.Cell{cell(0, 4)}}, "m#mm#"},
	} {
		m, got := mustMap(t, grid, test.rules), ""
		for i := range m.tiles {
			switch m.ground(i) {
			case wallColor:
				got += "#"
			case marginColor:
				got += "m"
			default:
				got += "."
			}
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestMarginsMatchTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		width, height := 1+random.IntN(20), 1+random.IntN(20)
		radius := []float64{0.9, 1, math.Sqrt2, 2.5, math.Sqrt(13), 5, 1024}[random.IntN(7)]
		values := make([]byte, width*height)
		for i := range values {
			values[i] = byte(random.IntN(60))
		}
		m := mustMap(t, &pb.Grid{Width: int32(width), Height: int32(height), Cells: values}, &pb.Rules{AgentRadius: radius})
		for i := range values {
			want := false
			for j, value := range values {
				rows, cols := i/width-j/width, i%width-j%width
				want = want || value == 0 && math.Sqrt(float64(rows*rows+cols*cols)) <= radius
			}
			if got := m.mostlyClosed(i); got != want {
				t.Fatalf("%d × %d, radius %g: cell %d is closed: %t, want %t", width, height, radius, i, got, want)
			}
		}
	}
}

func TestHeavierGroundIsDarker(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 4, Height: 1, Cells: []byte{1, 3, 20, 255}}, nil)
	for i := range 3 {
		if m.ground(i).G <= m.ground(i+1).G {
			t.Errorf("cell %d is %v and the heavier one after it is %v", i, m.ground(i), m.ground(i+1))
		}
	}
}

func TestThinWallShowsOnALargeMap(t *testing.T) {
	const width = 16 * maxTiles
	wall := &pb.Rules{}
	for row := range int32(16) {
		wall.Blocked = append(wall.Blocked, cell(row, 100))
	}
	m := mustMap(t, &pb.Grid{Width: width, Height: 16}, wall)
	if m.cols != maxTiles || m.rows != 1 {
		t.Fatalf("got %d × %d tiles, want %d × 1", m.cols, m.rows, maxTiles)
	}
	if with, without := m.ground(100/16), m.ground(0); without.G-with.G < 20 {
		t.Errorf("a tile with the wall is %v, and one without is %v", with, without)
	}
}

func TestNewMapNamesWhatIsWrong(t *testing.T) {
	for want, grid := range map[string]*pb.Grid{
		"get the stored grid": {Id: "abc"},
		"0 × 0":               nil,
		"past the limit":      {Width: 1 << 16, Height: 1 << 16},
		"3 values":            {Width: 2, Height: 2, Cells: []byte{1, 1, 1}},
		"row 1 has 'x'":       {Rows: []string{"..", ".x"}},
		"row 1 is not 2":      {Rows: []string{"..", "."}},
	} {
		if _, err := NewMap(grid, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
