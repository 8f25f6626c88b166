package notation

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

var namedHeadings = map[string]float64{
	"right": 0, "up-right": 45, "up": 90, "up-left": 135, "left": 180, "down-left": 225, "down": 270, "down-right": 315,
}

// ParseHeading reads DROW,DCOL, a name such as up-left, or an angle such as 90deg.
func (u Units) ParseHeading(text string) (*pb.Offset, error) {
	if degrees, ok := strings.CutSuffix(text, "deg"); ok {
		angle, err := ParseNumber(degrees)
		head, headErr := u.head()
		return headingAt(u.onGrid(angle), head.GetLayout()), cmp.Or(err, headErr)
	}
	if angle, ok := namedHeadings[text]; ok {
		head, err := u.head()
		if int(angle)%90 != 0 {
			angle = nearestMove(angle, head.GetLayout())
		}
		return headingAt(angle, head.GetLayout()), err
	}
	offset, err := parseOffset(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w, a name such as up or down-left, or an angle such as 90deg", err)
	case u.Frame != nil:
		return nil, errors.New("with --metres, a pair could be x,y or rows and columns: give an angle such as 90deg")
	}
	return offset, nil
}

// nearestMove bends a diagonal towards the neighbouring hex, if there are hexes.
func nearestMove(degrees float64, layout pb.Layout) float64 {
	switch layout {
	case pb.Layout_LAYOUT_HEX_ODD_ROWS, pb.Layout_LAYOUT_HEX_EVEN_ROWS:
		return math.Round(degrees/60) * 60
	case pb.Layout_LAYOUT_HEX_ODD_COLS, pb.Layout_LAYOUT_HEX_EVEN_COLS:
		return math.Round((degrees-30)/60)*60 + 30
	}
	return degrees
}

// yawRounding is how far, in degrees, a yaw written as 3.14 is from what it means.
const yawRounding = 0.1

// onGrid turns an angle that in metres is from the world's x axis into one from the grid's right.
func (u Units) onGrid(degrees float64) float64 {
	if u.Frame != nil && u.Frame.Yaw != 0 {
		degrees -= u.Frame.Yaw * 180 / math.Pi
		// Or else driving straight on would be charged as a turn.
		if alongGrid := math.Round(degrees/45) * 45; math.Abs(degrees-alongGrid) < yawRounding {
			degrees = alongGrid
		}
	}
	return degrees
}

// headingAt points anticlockwise from the right.
func headingAt(degrees float64, layout pb.Layout) *pb.Offset {
	// Every way to write an angle must give the same offset.
	degrees = math.Round((degrees-360*math.Floor(degrees/360))*1e9) / 1e9
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	down, right := -sin, cos
	switch root3 := math.Sqrt(3); layout { // Offsets on hexes are axial.
	case pb.Layout_LAYOUT_HEX_ODD_ROWS, pb.Layout_LAYOUT_HEX_EVEN_ROWS:
		down, right = 2*down/root3, right-down/root3
	case pb.Layout_LAYOUT_HEX_ODD_COLS, pb.Layout_LAYOUT_HEX_EVEN_COLS:
		down, right = down-right/root3, 2*right/root3
	}
	rows, cols := wholeRatio(math.Abs(down), math.Abs(right))
	return client.Offset(int(math.Copysign(rows, down)), int(math.Copysign(cols, right)))
}

// wholeRatio returns 32-bit numbers in the ratio a : b, by continued fractions.
// Scaling and rounding is too coarse: 20deg could exceed a --max-angle of 20.
func wholeRatio(a, b float64) (p, q float64) {
	p, q, lastP, lastQ := 1.0, 0.0, 0.0, 1.0
	for b > 0 {
		rest := math.Mod(a, b)
		times := math.Round((a - rest) / b)
		nextP, nextQ := times*p+lastP, times*q+lastQ
		if max(nextP, nextQ) > math.MaxInt32 {
			break
		}
		p, q, lastP, lastQ = nextP, nextQ, p, q
		a, b = b, rest
	}
	return p, q
}
