package grid

import "slices"

// Symmetric reports whether every path can be walked backwards at the same cost.
func (w *World) Symmetric() bool {
	return w.Uniform() && !slices.ContainsFunc(w.Moves, func(m Move) bool {
		back := w.MoveAt(m.Times(-1))
		return back < 0 || !w.Moves[back].Equal(m.reversed())
	})
}

// Equal reports whether two moves are legal in the same places, at the same cost.
func (m Move) Equal(n Move) bool {
	within := func(a, b []Offset) bool {
		return !slices.ContainsFunc(a, func(o Offset) bool { return !slices.Contains(b, o) })
	}
	return m.Offset == n.Offset && m.Cost == n.Cost && m.Needed == n.Needed && within(m.Clear, n.Clear) && within(n.Clear, m.Clear)
}
