package notation

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

var namedHeadings = map[string]string{
	"up": "-1,0", "down": "1,0", "left": "0,-1", "right": "0,1",
	"up-left": "-1,-1", "up-right": "-1,1", "down-left": "1,-1", "down-right": "1,1",
}

// ParseHeading reads DROW,DCOL, a name such as up-left, or an angle such as 90deg.
func (u Units) ParseHeading(text string) (*pb.Offset, error) {
	if degrees, ok := strings.CutSuffix(text, "deg"); ok {
		angle, err := ParseNumber(degrees)
		return u.headingAt(angle), err
	}
	if offset, ok := namedHeadings[text]; ok {
		return parseOffset(offset)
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

// yawRounding is how far, in degrees, a yaw written as 3.14 is from what it means.
const yawRounding = 0.1

// headingAt points anticlockwise from the right or, in metres, from the world's x axis.
func (u Units) headingAt(degrees float64) *pb.Offset {
	if u.Frame != nil && u.Frame.Yaw != 0 {
		degrees -= u.Frame.Yaw * 180 / math.Pi
		// Or else driving straight on would be charged as a turn.
		if alongGrid := math.Round(degrees/45) * 45; math.Abs(degrees-alongGrid) < yawRounding {
			degrees = alongGrid
		}
	}
	// Every way to write an angle must give the same offset.
	degrees = math.Round((degrees-360*math.Floor(degrees/360))*1e9) / 1e9
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	rows, cols := wholeRatio(math.Abs(sin), math.Abs(cos))
	return client.Offset(int(math.Copysign(rows, -sin)), int(math.Copysign(cols, cos)))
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
