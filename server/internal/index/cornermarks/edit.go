package cornermarks

import (
	"cmp"
	"slices"

	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/subgoal"
	"example.com/gridpath/server/internal/work"
)

// MostRepairEffort is about the nanoseconds that a few searches of the whole map would take.
func (m *Marks) MostRepairEffort() int64 { return 4e6 + 512*int64(m.built) }

// Edited returns the marks for a version of their world whose open cells differ only in some
// areas. It returns nil if m is, or if a repair would take over MostRepairEffort. What it
// copies stays reserved.
func (m *Marks) Edited(meter work.Meter, w *grid.World, areas []grid.Rect) (*Marks, error) {
	if m == nil || w.Traits().Within(Supports) && compass.StepsOf(w) != m.steps {
		return nil, nil
	}
	d := m.draft(meter, m.MostRepairEffort())
	err := d.follow(w, areas)
	d.repairEffort = m.MostRepairEffort() - d.effort
	return d.finish(err)
}

// RepairEffort returns what it took for Edited to return these marks.
func (m *Marks) RepairEffort() int64 { return m.repairEffort }

func (d *draft) follow(w *grid.World, areas []grid.Rect) error {
	around := make([]grid.Rect, len(areas))
	for i, area := range areas {
		around[i] = area.Grown(1, 1).Within(w.Bounds())
		if err := d.spend(100 * around[i].Height() * (1 + area.Width()/64)); err != nil {
			return err
		}
	}
	if err := d.widenSight(w.OpenCells, around); err != nil {
		return err
	}
	changed, err := d.findChanged(around)
	if err != nil {
		return err
	}
	for _, c := range changed {
		if err := d.relink(c); err != nil {
			return err
		}
	}
	return d.spread(changed)
}

// widenSight takes in the cells that are open now, and their corners.
func (d *draft) widenSight(now grid.Bitmap, areas []grid.Rect) error {
	old := d.base.sight
	open, err := old.Open.Rederive(d.meter, areas, func(c grid.Cell) uint64 { return old.Open.Word(c) | now.Word(c) })
	if err != nil {
		return err
	}
	plain, err := old.Plain.Bitmap().Rederive(d.meter, areas, func(c grid.Cell) uint64 {
		return open.Word(c) &^ (d.base.nodesAt(c) | subgoal.In(open, c) | subgoal.In(now, c))
	})
	if err != nil {
		return err
	}
	d.sight.Open = open
	d.sight.Plain, err = old.Plain.Edited(d.meter, plain, areas)
	return cmp.Or(err, d.spend(20*len(open))) // for copying the lists of rows
}

func (m *Marks) nodesAt(first grid.Cell) uint64 {
	return m.sight.Open.Word(first) &^ m.sight.Plain.Bitmap().Word(first)
}

// findChanged adds the new nodes, and returns all that may have new links. A new link has a
// new node at one end, or else runs by a cell on the rim of an opening, which sees both ends.
func (d *draft) findChanged(areas []grid.Rect) (changed []grid.Cell, err error) {
	for first := range grid.WordsIn(areas) {
		nodes := d.nodesAt(first)
		for c := range grid.CellsOf(first, nodes&^d.base.nodesAt(first)|d.rimAt(first)) {
			isNode := nodes>>(c.Col-first.Col)&1 != 0
			if _, added := d.tileAt(c).find(c); isNode && !added {
				if err := d.addNode(c); err != nil {
					return nil, err
				}
			}
			if isNode {
				changed = append(changed, c)
			}
			seen, err := d.look(c)
			if err != nil {
				return nil, err
			}
			for _, l := range seen {
				changed = append(changed, l.cell())
			}
		}
	}
	slices.SortFunc(changed, func(a, b grid.Cell) int { return cmp.Or(a.Row-b.Row, a.Col-b.Col) })
	return slices.Compact(changed), nil
}

// rimAt returns a bit for each of 64 cells that was open, and is beside one that has opened.
func (d *draft) rimAt(first grid.Cell) (rim uint64) {
	before, after := d.base.sight.Open, d.sight.Open
	for _, o := range compass.Offsets {
		rim |= after.Word(first.Plus(o)) &^ before.Word(first.Plus(o))
	}
	return rim & before.Word(first)
}
