package main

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
		heading := units{}.headingAt(degrees)
		got := math.Atan2(float64(-heading.GetDRow()), float64(heading.GetDCol())) * 180 / math.Pi
		if math.Abs(got-degrees) > degrees*1e-13 || !proto.Equal(heading, units{}.headingAt(degrees-360)) {
			t.Errorf("%g° gives %v, which is %v°", degrees, heading, got)
		}
	}
	expect(t, []expectation{{"", "solve 2x1 --from 0,0 --to 0,1 --start-heading 10deg --max-angle 10", exitOK, "cost 1,"}})
}

func TestARoundedYawStillRunsAlongTheGrid(t *testing.T) {
	for _, yaw := range []float64{1.57, 1.5708, math.Pi / 2} {
		if got := (units{frame: &mapfile.Frame{Yaw: yaw}}).headingAt(135); !proto.Equal(got, client.Offset(-1, 1)) {
			t.Errorf("yaw %g: got %v", yaw, got)
		}
	}
}
