package solver

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/alt"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/index/cornergraph"
	"example.com/gridpath/server/internal/index/overlay"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/work"
)

// An index has whichever parts fit the rules and the limits, perhaps none.
type index struct {
	// chief is the engine that answers a plain query in the basis.
	chief     planner.Engine
	hierarchy *ch.Index
	overlay   *overlay.Overlay
	landmarks *alt.Table
	corners   *cornergraph.Graph
	// marked says that corner marks were built with the rest.
	marked bool

	// The hierarchy and landmarks know only the basis, and drift is how the world differs from it.
	basis, world *grid.World
	drift        grid.Change
}

// Edited implements patchable. Only the overlay follows an edit. The rest holds as a bound for
// as long as nothing is cheaper than in the basis, so it does again once a door has shut.
func (x *index) Edited(_ work.Meter, w *grid.World, areas []grid.Rect) (*index, error) {
	next := new(*x)
	next.world = w
	if !w.SameScale(x.basis.Prices) {
		return &index{basis: x.basis, world: w, drift: grid.Change{Cheaper: 1}}, nil
	}
	if !x.world.SameScale(x.basis.Prices) {
		return next, nil
	}
	before, after := x.world.ChangeFrom(x.basis, areas...), w.ChangeFrom(x.basis, areas...)
	next.drift.Cheaper += after.Cheaper - before.Cheaper
	next.drift.Dearer += after.Dearer - before.Dearer
	if x.overlay != nil {
		next.overlay = x.overlay.Edited(w, areas)
	}
	return next, nil
}

// stale reports whether the world is no longer the one that the index was built for.
func (x *index) stale() bool { return x.drift != grid.Change{} }

func (x *index) engines() (ready planner.Engines) {
	if x == nil {
		return 0
	}
	if x.overlay != nil {
		ready |= planner.Overlay.Set()
	}
	if x.hierarchy != nil && x.drift.Cheaper == 0 {
		ready |= x.chief.Set()
	}
	if x.landmarks != nil && x.drift.Cheaper == 0 {
		ready |= planner.Landmarks.Set()
	}
	return ready
}

func (x *index) bytes() (bytes int64) {
	if x == nil {
		return 0
	}
	if x.hierarchy != nil {
		bytes += x.hierarchy.Bytes()
	}
	if x.overlay != nil {
		bytes += x.overlay.Bytes()
	}
	if x.landmarks != nil {
		bytes += x.landmarks.Bytes()
	}
	return bytes + x.corners.Bytes()
}
