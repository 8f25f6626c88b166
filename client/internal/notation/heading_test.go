package notation

import (
	"math"
	"testing"

	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func TestAnAngleKeepsItsPrecision(t *testing.T) {
	for tenths := 1; tenths <= 1800; tenths++ {
		degrees := float64(tenths) / 10
		heading := headingAt(degrees, 0)
		got := math.Atan2(float64(-heading.GetDRow()), float64(heading.GetDCol())) * 180 / math.Pi
		if math.Abs(got-degrees) > degrees*1e-13 || !proto.Equal(heading, headingAt(degrees-360, 0)) {
			t.Errorf("%g° gives %v, which is %v°", degrees, heading, got)
		}
	}
}

func TestARoundedYawStillRunsAlongTheGrid(t *testing.T) {
	for _, yaw := range []float64{1.57, 1.5708, math.Pi / 2} {
		if got := headingAt(Units{Frame: &mapfile.Frame{Yaw: yaw}}.onGrid(135), 0); !proto.Equal(got, client.Offset(-1, 1)) {
			t.Errorf("yaw %g: got %v", yaw, got)
		}
	}
}

func TestHeadingsOnHexesAreAxial(t *testing.T) {
	for layout, headings := range map[pb.Layout]map[string][2]int{
		pb.Layout_LAYOUT_HEX_EVEN_ROWS: {"right": {0, 1}, "up-right": {-1, 1}, "up-left": {-1, 0}, "down-right": {1, 0}, "240deg": {1, -1}, "up": {-2, 1}},
		pb.Layout_LAYOUT_HEX_ODD_COLS:  {"up": {-1, 0}, "up-right": {-1, 1}, "up-left": {0, -1}, "down-right": {0, 1}, "210deg": {1, -1}, "right": {-1, 2}},
	} {
		u := Units{Head: func() (*pb.Grid, error) { return &pb.Grid{Layout: layout}, nil }}
		for text, want := range headings {
			if got, err := u.ParseHeading(text); err != nil || !proto.Equal(got, client.Offset(want[0], want[1])) {
				t.Errorf("%s on %v gave %v, %v", text, layout, got, err)
			}
		}
	}
}
