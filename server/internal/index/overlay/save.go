package overlay

import (
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/snapshot"
)

// Save writes an overlay that no edit has changed.
func (o *Overlay) Save(s *snapshot.Stream) {
	snapshot.Value(s, &Plan{Side: o.side, Fields: len(o.landmarks.fields)})
	o.transfer(s)
}

// Load reads the overlay of a world.
func Load(s *snapshot.Stream, w *grid.World) (*Overlay, error) {
	var plan Plan
	if snapshot.Value(s, &plan); s.Err() != nil {
		return nil, s.Err()
	}
	o := newOverlay(w, plan)
	o.transfer(s)
	return o, s.Err()
}

func (o *Overlay) transfer(s *snapshot.Stream) {
	snapshot.Value(s, &o.tick)
	snapshot.Value(s, &o.bytes)
	for t := range o.allTiles() {
		table := o.tile(t).table.Load()
		if snapshot.Holds(s, table != noArcs) {
			snapshot.Pointee(s, &table).transfer(s)
		} else {
			table = noArcs
		}
		o.tile(t).table.Store(table)
	}
	for i := range o.landmarks.fields {
		f := o.landmarks.fields[i].Load()
		snapshot.Each(s, &snapshot.Pointee(s, &f).ticks, snapshot.Slice)
		snapshot.Value(s, &f.direction)
		o.landmarks.fields[i].Store(f)
	}
}

func (t *arcTable) transfer(s *snapshot.Stream) {
	snapshot.Value(s, &t.symmetric)
	lists := t.distinctLists()
	for i := range lists {
		snapshot.Slice(s, &lists[i].arcs)
		snapshot.Slice(s, &lists[i].first)
	}
	if s.Loads() && t.symmetric {
		t.lists[backward] = t.lists[forward]
	}
	snapshot.Slice(s, &t.paths)
	snapshot.Slice(s, &t.firstPath)
}
