package overlay

import (
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/work"
)

// landmarks bound the costs in one overlay, and in those that edits have only made dearer.
type landmarks struct {
	basis *Overlay
	// revision counts the edits that made something cheaper, and cheapenedRows has the last
	// of them for each row of tiles.
	revision      int64
	cheapenedRows []int64
	fields        []atomic.Pointer[field]
	// symmetric says that a field from a landmark is also the field to it.
	symmetric bool
}

// A field has the cost between a landmark and each node. All that a bound needs of it is
// that along an arc it never changes by more than the arc's cost, rounded down.
type field struct {
	// ticks is by row of tiles. Repaired fields share the rows that are unchanged.
	ticks [][]float64
	// direction is forward for costs from the landmark, and backward for those to it.
	direction direction
	// revision is that of the landmarks which the field holds for.
	revision int64
	// tried is the effort that has proved too little to repair it.
	tried int64
}

// farthest stands for any greater cost, and for no path. Capping costs keeps them bounds, and
// ticks are whole numbers so that sums of them are exact.
const farthest = 1 << 50

func (f *field) at(n node) float64 { return f.ticks[n.row()][n.inRow()] }

// outdated returns the landmarks for an overlay with cheaper ground, none of them repaired.
func (l *landmarks) outdated(basis *Overlay) *landmarks {
	next := &landmarks{basis, l.revision + 1, slices.Clone(l.cheapenedRows), make([]atomic.Pointer[field], len(l.fields)), l.symmetric && basis.world.Symmetric()}
	for i := range l.fields {
		next.fields[i].Store(l.fields[i].Load())
	}
	return next
}

var errTooMuchEffort = errors.New("the repair would take too long")

// A surveyor is one goroutine's scratch memory for measuring and repairing fields.
type surveyor struct {
	*Overlay
	account  *work.Account
	pace     work.Pacer
	frontier *bucket.Queue
	// findArcs is for a patch that has changed since they were last found.
	findArcs func(tileAt) (*arcTable, error)
	// allowance is the effort that is left, in about nanoseconds.
	allowance int64

	draft *field
	// shared has the rows that the draft must copy before it writes to them.
	shared [][]float64
	// slab holds the rows of a build. A repair has none, since its rows are soon replaced.
	slab *work.Slab[float64]
}

func (s *surveyor) spend(effort int) error {
	s.allowance -= int64(effort)
	if s.allowance < 0 {
		return errTooMuchEffort
	}
	return s.pace.Spend(effort)
}

func (s *surveyor) begin(from *field) {
	const usualRise = 1 << 43
	s.draft, s.shared = &field{ticks: slices.Clone(from.ticks), direction: from.direction}, from.ticks
	s.frontier.Reset(usualRise, 0)
}

// measure returns the field of a landmark, which has a node in each part of the overlay.
func (s *surveyor) measure(landmark []node, d direction) (*field, error) {
	blank := slices.Repeat([]float64{farthest}, s.tileCols<<s.slotShift)
	s.begin(&field{ticks: slices.Repeat([][]float64{blank}, s.tileRows), direction: d})
	for _, n := range landmark {
		s.lower(n, 0)
	}
	return s.draft, s.settle()
}

// repair lowers a field wherever the tiles that got cheaper give a shorter way.
func (s *surveyor) repair(f *field) (*field, error) {
	s.begin(f)
	s.draft.revision = s.landmarks.revision
	for row, tiles := range s.tiles {
		if s.landmarks.cheapenedRows[row] <= f.revision {
			continue
		}
		for col, t := range tiles {
			if t.cheapened > f.revision {
				if err := s.relaxPatch(tileAt{int32(row), int32(col)}); err != nil {
					return nil, err
				}
			}
		}
	}
	return s.draft, s.settle()
}

func (s *surveyor) relaxPatch(t tileAt) error {
	list, err := s.arcsOf(t)
	if err != nil {
		return err
	}
	for place, b := range s.border {
		s.relax(t, list.from(uint8(place)), s.draft.at(s.node(t, b)))
	}
	return s.spend(2 * len(list.arcs))
}

// settle is Dijkstra's algorithm from the nodes that have been lowered.
func (s *surveyor) settle() error {
	for s.frontier.Ready() {
		key, state := s.frontier.Pop()
		ticks := s.draft.at(node(state))
		if key != ticks {
			continue
		}
		owner, slot := s.locate(node(state))
		for _, m := range slot.patches {
			t, ok := m.patch(owner)
			if !ok {
				continue
			}
			list, err := s.arcsOf(t)
			if err != nil {
				return err
			}
			s.relax(t, list.from(m.place), ticks)
		}
		if err := s.spend(nodeEffort); err != nil {
			return err
		}
	}
	return s.account.Cover(s.frontier.Bytes())
}

func (s *surveyor) arcsOf(t tileAt) (list *arcList, err error) {
	table := s.tile(t).table.Load()
	if table == nil {
		table, err = s.findArcs(t)
	}
	if err != nil {
		return nil, err
	}
	return &table.lists[s.draft.direction], nil
}

func (s *surveyor) relax(t tileAt, arcs []arc, ticks float64) {
	first, perTick := s.node(t, borderCell{}), 1/s.tick
	for _, a := range arcs {
		if total, to := ticks+math.Floor(a.cost()*perTick), first+s.fromFirst[a.place()]; total < s.draft.at(to) {
			s.lower(to, total)
		}
	}
}

func (s *surveyor) copyRow(row []float64) []float64 {
	if s.slab == nil {
		return slices.Clone(row)
	}
	return s.slab.Clone(row)
}

func (s *surveyor) lower(n node, ticks float64) {
	row := &s.draft.ticks[n.row()]
	if &(*row)[0] == &s.shared[n.row()][0] {
		*row = s.copyRow(*row)
	}
	(*row)[n.inRow()] = ticks
	s.frontier.Push(ticks, uint32(n))
}
