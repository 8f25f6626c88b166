package solver

import (
	"sync/atomic"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A patchable is a table or index that can follow its world through edits.
type patchable[T any] interface {
	// Edited returns it for a world that differs from its own only in some areas.
	Edited(meter work.Meter, w *grid.World, areas []grid.Rect) (T, error)
}

// A carried holds a solver's table or index. One that is built for any version of a map is
// offered to all the others, so that a build is never lost to the edits that overtake it.
type carried[T patchable[T]] struct {
	owner *Solver
	own   atomic.Pointer[version[T]]
	// latest is the last that any version of the map has built.
	latest *atomic.Pointer[version[T]]
	// base is set in a view, which takes only its base's.
	base *carried[T]
}

type version[T any] struct {
	value T
	world *grid.World
	// origin is the build that this was patched from, or that it is.
	*origin
}

type origin struct {
	// number rises with each build, and edits counts those that its world had been through.
	number, edits int64
}

func (c *carried[T]) begin(owner *Solver) { c.owner, c.latest = owner, new(atomic.Pointer[version[T]]) }

func (c *carried[T]) view(owner *Solver, base *carried[T]) { c.owner, c.base = owner, base }

// inherit patches what a parent has for the world after an edit.
func (c *carried[T]) inherit(meter work.Meter, owner *Solver, parent *carried[T]) error {
	c.owner, c.latest = owner, parent.latest
	_, err := c.take(meter, parent.source())
	return err
}

// inheritAsItIs leaves the patching to get.
func (c *carried[T]) inheritAsItIs(owner *Solver, parent *carried[T]) {
	c.owner, c.latest = owner, parent.latest
	c.own.Store(parent.source())
}

// behind reports whether get would have to patch something.
func (c *carried[T]) behind() bool {
	v := c.source()
	return v != nil && v.world != c.owner.world.World
}

// source returns the version to use, which may first need patching, or nil.
func (c *carried[T]) source() *version[T] {
	own := c.own.Load()
	if c.base != nil {
		if offered := c.base.source(); own == nil || own.origin != offered.origin {
			return offered
		}
		return own
	}
	if offered := c.latest.Load(); own == nil || offered.number > own.number && offered.edits < c.owner.edits && own.edits < c.owner.edits {
		return offered
	}
	return own
}

// ready reports whether get has something to return.
func (c *carried[T]) ready() bool { return c.source() != nil }

// patched reports whether what get returns was built for another version of the map.
func (c *carried[T]) patched() bool {
	v := c.source()
	return v != nil && (v.edits != c.owner.edits || v.world != c.owner.world.World)
}

// peek returns what get would start from, which may be for another world, or the zero T.
func (c *carried[T]) peek() (value T) {
	if v := c.source(); v != nil {
		return v.value
	}
	return value
}

// get returns the table or index for the owner's world, or the zero T.
func (c *carried[T]) get(meter work.Meter) (value T, err error) {
	if c.base != nil { // so that each view does not repeat the base's patches
		if _, err := c.base.get(meter); err != nil {
			return value, err
		}
	}
	return c.take(meter, c.source())
}

func (c *carried[T]) take(meter work.Meter, v *version[T]) (value T, err error) {
	if v == nil {
		return value, nil
	}
	w := c.owner.world.World
	if v.world == w {
		return v.value, nil
	}
	own := c.own.Load()
	value, err = v.value.Edited(meter, w, c.owner.differencesFrom(v.world))
	if err == nil {
		c.own.CompareAndSwap(own, &version[T]{value, w, v.origin})
	}
	return value, err
}

// built keeps what has been built for the owner's world, which is no view.
func (c *carried[T]) built(value T) {
	v := &version[T]{value, c.owner.world.World, &origin{c.owner.builds.Add(1), c.owner.edits}}
	c.latest.Store(v)
	c.own.Store(v)
}
