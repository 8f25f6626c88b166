package render

import (
	"math"
	"slices"
)

type point struct{ x, y float64 }

func (p point) plus(q point, times float64) point { return point{p.x + times*q.x, p.y + times*q.y} }

func (p point) length() float64 { return math.Hypot(p.x, p.y) }

// sideways is a quarter turn clockwise.
func (p point) sideways() point { return point{-p.y, p.x} }

// shortened returns a share of a line's length, from its start.
func shortened(line []point, share float64) []point {
	left := 0.0
	for i := 1; i < len(line); i++ {
		left += share * line[i].plus(line[i-1], -1).length()
	}
	for i := 1; i < len(line) && share < 1; i++ {
		way := line[i].plus(line[i-1], -1)
		if left < way.length() {
			return append(line[:i:i], line[i-1].plus(way, left/way.length()))
		}
		left -= way.length()
	}
	return line
}

// curveStep is about how many pixels lie between the points of a curve.
const curveStep = 3.0

// curve joins two points by a parabola, whose middle is bend / 2 of their distance off the straight line.
func curve(from, to point, bend float64) []point {
	way := to.plus(from, -1)
	points := make([]point, 2+int(way.length()/curveStep))
	for i := range points {
		t := float64(i) / float64(len(points)-1)
		points[i] = from.plus(way, t).plus(way.sideways(), 2*bend*t*(1-t))
	}
	return points
}

// dashed cuts a curve into dashes and gaps, each of about so many points.
func dashed(points []point, length int) (dashes [][]point) {
	for piece := range slices.Chunk(points, 2*length) {
		dashes = append(dashes, piece[:min(length, len(piece))])
	}
	return dashes
}

// arrowhead is a V with its tip at one point, which points away from another.
func arrowhead(from, tip point, size float64) []point {
	way := tip.plus(from, -1)
	scale := size / max(way.length(), 1e-9)
	base := tip.plus(way, -scale)
	return []point{base.plus(way.sideways(), 0.6*scale), tip, base.plus(way.sideways(), -0.6*scale)}
}
