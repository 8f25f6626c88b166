package render

import (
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
		"blocked":      {&pb.Rules{Blocked: []*pb.Cell{cell(0, 4)}}, ".#..#"},
		"radius":       {&pb.Rules{AgentRadius: 1}, "m#mmm"},
		"both":         {&pb.Rules{AgentRadius: 1, Blocked: []*pb.Cell{cell(0, 4)}}, "m#mm#"},
		"occupied":     {&pb.Rules{Occupied: []*pb.Cell{cell(0, 1), cell(0, 3)}}, ".#.x."},
	} {
		m, got := mustMap(t, grid, test.rules), ""
		for i := range m.tiles {
			switch m.ground(i) {
			case wallColor:
				got += "#"
			case occupiedColor:
				got += "x"
			case noRoomColor:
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
		"grid: is required":   nil,
		"the limits are":      {Width: 1 << 16, Height: 1 << 16},
		"has 3 bytes":         {Width: 2, Height: 2, Cells: []byte{1, 1, 1}},
		`rows[1]: has "x"`:    {Rows: []string{"..", ".x"}},
		"rows[1]: has 1 char": {Rows: []string{"..", "."}},
	} {
		if _, err := NewMap(grid, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAScreenTellsBodiesFromWalls(t *testing.T) {
	grid := &pb.Grid{Rows: []string{".....", ".....", ".....", "....#"}}
	for want, rules := range map[string]*pb.Rules{
		"::::::::::|::x     ::|::    ::::|::::::::##": {AgentRadius: 1, Occupied: []*pb.Cell{cell(1, 1)}},
		"        ::|        ::|      ::::|::::::::##": {AgentSize: 2},
	} {
		if got := strings.Join(NewSearch(mustMap(t, grid, rules), nil).Screen(80, 24, false).Lines(0, nil), "|"); got != want {
			t.Errorf("%v:\n got %s\nwant %s", rules, got, want)
		}
	}
}

func TestAMarginFadesAwayFromAWall(t *testing.T) {
	m := mustMap(t, &pb.Grid{Width: 9, Height: 9}, &pb.Rules{Margin: &pb.Margin{Distance: 3, Weight: 5}})
	const middleRow = 4 * 9
	for i := middleRow; i < middleRow+3; i++ {
		if m.ground(i).G >= m.ground(i+1).G {
			t.Errorf("column %d is %v, and the next is %v", i-middleRow, m.ground(i), m.ground(i+1))
		}
	}
	if got := m.ground(middleRow + 3); got != lightGround {
		t.Errorf("past the margin, the ground is %v", got)
	}
}
