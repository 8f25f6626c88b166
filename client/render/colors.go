package render

import (
	"fmt"
	"image/color"
)

// No two meanings differ by red against green. The ramp darkens steadily, so
// its order survives any colour blindness, and the ends differ in shape.
var (
	paper         = rgb(0xffffff)
	lightGround   = rgb(0xf4f1ea)
	heavyGround   = rgb(0xb8a488)
	noRoomColor   = rgb(0xaeb4bf)
	occupiedColor = rgb(0x0b6b66)
	wallColor     = rgb(0x232a36)
	frontierColor = rgb(0xffc933)
	pathColor     = rgb(0xe4520b)
	joinColor     = rgb(0x8a2fb8) // of links, seams and exits
	goalTileColor = rgb(0x87005f) // where a tile is too small for a bullseye
	rampStops     = []color.RGBA{rgb(0xc9f0dc), rgb(0x7fd6d0), rgb(0x4db0dc), rgb(0x5088dc), rgb(0x6c62cc)}
)

const rampSteps = 32

// ramp gives the colour of a fraction from 0 (early or cheap) to 1 (late or dear).
func ramp(fraction float64) color.RGBA {
	return rampColors[int(min(max(fraction, 0), 1)*rampSteps+0.5)]
}

var rampColors = func() (colors [rampSteps + 1]color.RGBA) {
	for step := range colors {
		at := float64(step*(len(rampStops)-1)) / rampSteps
		stop := min(int(at), len(rampStops)-2)
		colors[step] = mix(rampStops[stop], rampStops[stop+1], at-float64(stop))
	}
	return colors
}()

// mix goes a fraction of the way from one colour to another.
func mix(from, to color.RGBA, fraction float64) color.RGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*fraction + 0.5) }
	return color.RGBA{channel(from.R, to.R), channel(from.G, to.G), channel(from.B, to.B), 0xff}
}

func rgb(code uint32) color.RGBA {
	return color.RGBA{uint8(code >> 16), uint8(code >> 8), uint8(code), 0xff}
}

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// nearest finds colours in a palette, and remembers what it found.
type nearest struct {
	palette color.Palette
	found   map[color.RGBA]uint8
}

func newNearest(palette color.Palette) nearest {
	return nearest{palette, map[color.RGBA]uint8{}}
}

func (n nearest) index(c color.RGBA) uint8 {
	i, ok := n.found[c]
	if !ok {
		i = uint8(n.palette.Index(c))
		n.found[c] = i
	}
	return i
}
