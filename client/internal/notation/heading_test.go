package notation

import (
	"math"
	"testing"

	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
)

func TestAnAngleKeepsItsPrecision(t *testing.T) {
	for tenths := 1; tenths <= 1800; tenths++ {
		degrees := float64(tenths) / 10
		heading := Units{}.headingAt(degrees)
		got := math.Atan2(float64(-heading.GetDRow()), float64(heading.GetDCol())) * 180 / math.Pi
		if math.Abs(got-degrees) > degrees*1e-13 || !proto.Equal(heading, Units{}.headingAt(degrees-360)) {
			t.Errorf("%g° gives %v, which is %v°", degrees, heading, got)
		}
	}
}

func TestARoundedYawStillRunsAlongTheGrid(t *testing.T) {
	for _, yaw := range []float64{1.57, 1.5708, math.Pi / 2} {
		if got := (Units{Frame: &mapfile.Frame{Yaw: yaw}}).headingAt(135); !proto.Equal(got, client.Offset(-1, 1)) {
			t.Errorf("yaw %g: got %v", yaw, got)
		}
	}
}
