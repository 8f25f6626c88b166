package overlay

import (
	"encoding/binary"
	"slices"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// An arcFinder is one goroutine's scratch memory for making arc tables.
type arcFinder struct {
	flood
	frontier *bucket.Queue
	draft    arcTable
	// between has the costs from place to place, and then those from the other end.
	between       [2][]float64
	arriving      [mostBorder][]arc
	runs, earlier []byte
}

// find floods a patch from each of its border cells.
func (f *arcFinder) find(l *layout, w *grid.World, t tileAt, slab *work.Slab[arc]) *arcTable {
	f.load(l, w, t)
	d, out := &f.draft, &f.draft.lists[forward]
	out.arcs, out.first, d.paths, d.firstPath, f.between[forward] = out.arcs[:0], out.first[:0], d.paths[:0], d.firstPath[:0], f.between[forward][:0]
	for _, source := range l.border {
		out.first, d.firstPath = append(out.first, uint16(len(out.arcs))), append(d.firstPath, uint32(len(d.paths)))
		if f.cells[source.cell].legal != 0 {
			f.findFrom(int(source.cell))
		} else {
			f.between[forward] = append(f.between[forward], unreached[:len(l.border)]...)
		}
	}
	if len(out.arcs) == 0 {
		return noArcs
	}
	out.first = append(out.first, uint16(len(out.arcs)))
	table := &arcTable{symmetric: w.Symmetric(), paths: slices.Clone(d.paths), firstPath: slices.Clone(d.firstPath)}
	if table.symmetric {
		table.lists[forward] = f.finish(forward, slab)
		table.lists[backward] = table.lists[forward]
	} else {
		f.reverse()
		table.lists = [2]arcList{f.finish(forward, slab), f.finish(backward, slab)}
	}
	return table
}

func (f *arcFinder) findFrom(source int) {
	f.forget()
	f.run(f.frontier, source, 0, throughBorder)
	f.earlier = f.earlier[:0]
	out := &f.draft.lists[forward]
	for place, b := range f.border {
		end := int(b.cell)
		cost := f.costs[end]
		f.between[forward] = append(f.between[forward], cost)
		if end != source && grid.IsFinite(cost) && !f.splits(end) {
			out.arcs = append(out.arcs, newArc(cost, place))
			f.addPath(source, end)
		}
	}
}

// splits reports whether a border cell cuts the way to another into two cheaper ones, so
// that it needs no arc. Were a part too slight to count, two arcs could each excuse the other.
func (f *arcFinder) splits(end int) bool {
	const slight = 0x1p-30
	via, cost := f.cells[end].via, f.costs[end]
	return via != direct && f.costs[via] > slight*cost && f.costs[via] < (1-slight)*cost
}

func (f *arcFinder) addPath(source, end int) {
	shift, runs := countBits(f.world), f.runs[:0]
	for cell := end; cell != source; {
		var move uint8
		move, cell = f.stepBack(cell)
		if last := len(runs) - 1; last >= 0 && runs[last]>>shift == move && (runs[last]+1)>>shift == move {
			runs[last]++
		} else {
			runs = append(runs, move<<shift)
		}
	}
	slices.Reverse(runs)
	kept := 0
	for kept < min(len(runs), len(f.earlier)) && runs[kept] == f.earlier[kept] {
		kept++
	}
	paths := binary.AppendUvarint(binary.AppendUvarint(f.draft.paths, uint64(kept)), uint64(len(runs)-kept))
	f.draft.paths, f.runs, f.earlier = append(paths, runs[kept:]...), f.earlier, runs
}

// reverse drafts the backward list and costs from the forward ones.
func (f *arcFinder) reverse() {
	places, back := len(f.border), &f.draft.lists[backward]
	f.between[backward] = append(f.between[backward][:0], f.between[forward]...)
	for from := range places {
		for _, a := range f.draft.lists[forward].from(uint8(from)) {
			f.arriving[a.place()] = append(f.arriving[a.place()], newArc(a.cost(), from))
		}
		for to, cost := range f.between[forward][from*places:][:places] {
			f.between[backward][to*places+from] = cost
		}
	}
	back.arcs, back.first = back.arcs[:0], append(back.first[:0], 0)
	for place, arcs := range f.arriving[:places] {
		back.arcs, f.arriving[place] = append(back.arcs, arcs...), arcs[:0]
		back.first = append(back.first, uint16(len(back.arcs)))
	}
}

// finish returns a copy of a drafted list, with leadsOn set.
func (f *arcFinder) finish(d direction, slab *work.Slab[arc]) arcList {
	draft, places := &f.draft.lists[d], len(f.border)
	list := arcList{slab.Clone(draft.arcs), slices.Clone(draft.first)}
	for from := range places {
		costs := f.between[d][from*places:][:places]
		for i, a := range draft.from(uint8(from)) {
			if isOnTheWay(a.cost(), draft.from(a.place()), costs) {
				list.from(uint8(from))[i] |= leadsOn
			}
		}
	}
	return list
}

// isOnTheWay reports whether, from a place that costs so much, some arc is no clear detour.
func isOnTheWay(cost float64, onward []arc, costs []float64) bool {
	const clearly = 1 + 0x1p-24
	return slices.ContainsFunc(onward, func(a arc) bool { return cost+a.cost() <= clearly*costs[a.place()] })
}
