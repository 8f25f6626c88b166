package pathfind

import (
	"cmp"
	"context"
	"io"

	"example.com/gridpath/server/internal/work"
)

// An Index describes what Prepare has built.
type Index struct {
	// Name is for people, and is empty if no index helps.
	Name  string
	Bytes int64
	// Stale says that the map has been edited since its index was built. Answers are still
	// exact, and Prepare would bring back their full speed.
	Stale bool
}

// Prepare builds whatever index helps the map, unless it has one that is not stale. An
// index changes speed, never costs. A build can take seconds, and queries go on meanwhile.
// Maps that were edited from this one, even during the build, take the index up too.
func (m *Map) Prepare(ctx context.Context) (Index, error) {
	if err := cmp.Or(ctx.Err(), m.solver.Prepare(work.NewTeam(ctx))); err != nil {
		return Index{}, err
	}
	index, _ := m.Index()
	return index, nil
}

// Index returns the map's index, and whether Prepare has succeeded.
func (m *Map) Index() (index Index, prepared bool) {
	described, prepared := m.solver.Index()
	return Index(described), prepared
}

// Progress returns how much of the Prepare that is running is done, from 0 to 1.
func (m *Map) Progress() float64 { return m.solver.Progress() }

// WorthPreparing reports whether the map's searches so far have taken about as long as
// Prepare would.
func (m *Map) WorthPreparing() bool { return m.solver.WorthPreparing() }

// WriteIndex saves what Prepare has built for this map, which must not have been edited since.
func (m *Map) WriteIndex(ctx context.Context, w io.Writer) error {
	return m.solver.SaveIndex(work.HostOf(ctx), w)
}

// ReadIndex does the job of Prepare, many times faster, with what WriteIndex saved. That is
// only a cache. It is refused if it is damaged, or was written for another grid, other rules or
// another version of this package, and then the map is as it was and can be prepared. The
// checks catch accidents, not forgeries, so read only what you wrote.
func (m *Map) ReadIndex(ctx context.Context, r io.Reader) (Index, error) {
	if err := m.solver.LoadIndex(work.HostOf(ctx), r); err != nil {
		return Index{}, err
	}
	index, _ := m.Index()
	return index, nil
}
