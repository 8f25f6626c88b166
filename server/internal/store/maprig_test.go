package store

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"testing"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

const world = "world"

// A replica uses one map as a server does: from the last head that it saw.
type replica struct {
	*Store
	tb    testing.TB
	meter work.Meter
	head  *Head
}

func newReplica(tb testing.TB, s *Store) *replica {
	tb.Helper()
	r := &replica{Store: s, tb: tb, meter: work.HostOf(tb.Context())}
	head, err := s.OpenMap(tb.Context(), r.meter, world)
	r.must(err)
	r.head = head
	return r
}

func (r *replica) must(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}

func (r *replica) try(write Write) (revision uint64, err error) {
	r.head, revision, err = r.WriteMap(r.tb.Context(), r.meter, r.head, write)
	return revision, err
}

func (r *replica) write(write Write) uint64 {
	r.tb.Helper()
	revision, err := r.try(write)
	r.must(err)
	return revision
}

func (r *replica) tryCompact() error {
	head, err := r.Checkpoint(r.tb.Context(), r.meter, r.head)
	if err != nil {
		return err
	}
	r.head = head
	return r.Clean(r.tb.Context(), head)
}

func (r *replica) compact() {
	r.tb.Helper()
	r.must(r.tryCompact())
}

func (r *replica) compactIfDue() {
	if r.head.NeedsCheckpoint() {
		r.compact()
	}
}

// want catches up, and compares the map with a grid, which is empty for no map.
func (r *replica) want(revision uint64, want pathfind.Grid) {
	r.tb.Helper()
	got, err := r.cells()
	r.must(err)
	if r.head.Revision() != revision || got.Width != want.Width || !bytes.Equal(got.Cells, want.Cells) {
		r.tb.Fatalf("the map is at revision %d, want %d; the same cells: %v", r.head.Revision(), revision, bytes.Equal(got.Cells, want.Cells))
	}
}

func (r *replica) cells() (pathfind.Grid, error) {
	head, err := r.Advance(r.tb.Context(), r.meter, r.head)
	if err != nil {
		return pathfind.Grid{}, err
	}
	r.head = head
	if !head.Exists() {
		return pathfind.Grid{}, nil
	}
	g, err := r.Base(r.tb.Context(), r.meter, head)
	if err == nil {
		err = g.Apply(head.Edits()...)
	}
	return g, err
}

func setCell(row, col int, value byte) Write {
	return Write{Edits: []pathfind.Edit{{At: pathfind.Cell{Row: row, Col: col}, Value: value}}}
}

// repaint is an edit of every cell, too large for a slot on all but the smallest grids.
func repaint(g pathfind.Grid, random *rand.Rand) Write {
	cells := make([]byte, g.Width*g.Height)
	for i := range cells {
		cells[i] = byte(random.Uint32())
	}
	return Write{Edits: []pathfind.Edit{{Height: g.Height, Width: g.Width, Cells: cells}}}
}

func (w Write) as(id byte) Write {
	w.ID = WriteID{id}
	return w
}

func (w Write) ifAt(revision uint64) Write {
	w.IfRevision = &revision
	return w
}

// after returns what a write makes of a grid.
func after(g pathfind.Grid, write Write) pathfind.Grid {
	switch {
	case write.Grid != nil:
		return *write.Grid
	case len(write.Edits) == 0:
		return pathfind.Grid{}
	}
	g.Cells = bytes.Clone(g.Cells)
	if err := g.Apply(write.Edits...); err != nil {
		panic(err)
	}
	return g
}

// openUnsynced opens a folder for many writes that need not survive a power cut.
func openUnsynced(tb testing.TB, dir string) *Store {
	s := open(tb, "file://"+dir)
	skip := func(*os.File) error { return nil }
	s.objects.(*folder).sync, s.objects.(*folder).syncSlots = skip, skip
	return s
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}
