package grid

import "slices"

// span describes the offsets that some sequence of moves could add up to on an
// endless open board. They lie on a lattice, and inside a cone.
type span struct {
	// The lattice is every sum of multiples of slant and of (0, colPeriod).
	slant     Offset
	colPeriod int
	// No move has a negative dot product with an inward normal.
	inward []Offset
}

func newSpan(moves []Move) span {
	var s span
	for _, m := range moves {
		// Euclid's algorithm on the rows leaves a remainder along the columns.
		rest := m.Offset
		for rest.DRow != 0 {
			part := rest.Times(s.slant.DRow / rest.DRow)
			s.slant, rest = rest, Offset{s.slant.DRow - part.DRow, s.slant.DCol - part.DCol}
		}
		s.colPeriod = GCD(s.colPeriod, rest.DCol)
		if s.colPeriod != 0 {
			s.slant.DCol %= s.colPeriod
		}
		for _, normal := range []Offset{m.Offset, {m.DCol, -m.DRow}, {-m.DCol, m.DRow}} {
			if !slices.ContainsFunc(moves, func(other Move) bool { return normal.Dot(other.Offset) < 0 }) {
				s.inward = append(s.inward, normal)
			}
		}
	}
	return s
}

func (s *span) contains(o Offset) bool {
	if s.slant.DRow != 0 {
		part := s.slant.Times(o.DRow / s.slant.DRow)
		if o.DRow != part.DRow || !divides(s.colPeriod, o.DCol-part.DCol) {
			return false
		}
	} else if o.DRow != 0 || !divides(s.colPeriod, o.DCol) {
		return false
	}
	return !slices.ContainsFunc(s.inward, func(normal Offset) bool { return normal.Dot(o) < 0 })
}

func divides(period, n int) bool { return n == 0 || period != 0 && n%period == 0 }

// GCD returns the greatest common divisor, which is never negative.
func GCD(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
