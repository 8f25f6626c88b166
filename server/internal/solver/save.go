package solver

import (
	"cmp"
	"errors"
	"io"

	"example.com/gridpath/server/internal/index/cellgraph"
	"example.com/gridpath/server/internal/index/ch"
	"example.com/gridpath/server/internal/index/cornergraph"
	"example.com/gridpath/server/internal/index/cornermarks"
	"example.com/gridpath/server/internal/index/overlay"
	"example.com/gridpath/server/internal/index/snapshot"
	"example.com/gridpath/server/internal/index/subgoal"
	"example.com/gridpath/server/internal/planner"
	"example.com/gridpath/server/internal/work"
)

// savedVersion is a hash of some saved samples, so a test makes it change when they do.
const savedVersion uint64 = 0x227b32ec181c347b

// The reasons why an index cannot be saved or loaded, besides snapshot.ErrDamaged.
var (
	ErrNotBuiltHere = errors.New("the map has no index of its own: it was never prepared, or has been edited since")
	ErrOtherVersion = errors.New("the saved index is from another version of gridpath, or another kind of processor")
	ErrOtherMap     = errors.New("the saved index is for another grid, or other rules")
)

// SaveIndex writes what Prepare built for the world without its obstacles.
func (s *Solver) SaveIndex(meter work.Meter, w io.Writer) error {
	if !s.base.index.ready() || s.base.index.patched() {
		return ErrNotBuiltHere
	}
	stream := snapshot.Saving(meter, w)
	s.base.transferHeader(stream)
	s.base.index.peek().save(stream, s.base.marks.peek())
	return stream.Close()
}

// LoadIndex does the job of Prepare with what SaveIndex wrote.
func (s *Solver) LoadIndex(meter work.Meter, r io.Reader) error {
	account := &work.Account{Meter: meter}
	defer account.Close()
	stream, w := snapshot.Loading(account, r), s.base.world.World
	s.base.transferHeader(stream)
	x := &index{basis: w, world: w}
	marks, err := x.load(stream)
	if err != nil {
		return err
	}
	return s.base.adopt(account, x, marks)
}

func (s *Solver) transferHeader(stream *snapshot.Stream) {
	// Bytes in another order, or a shorter int, make these read as something else.
	const intBytes = 4 << (^uint(0) >> 63)
	want := [2]uint64{savedVersion, intBytes}
	version := want
	if snapshot.Value(stream, &version); version != want {
		stream.Fail(ErrOtherVersion)
	}
	digest, err := s.exact.Digest(stream.Meter())
	stream.Fail(err)
	saved := digest
	if snapshot.Value(stream, &saved); saved != digest {
		stream.Fail(ErrOtherMap)
	}
}

func (x *index) save(s *snapshot.Stream, marks *cornermarks.Marks) {
	snapshot.Value(s, &x.chief)
	if snapshot.Holds(s, x.hierarchy != nil) {
		if graph, ok := x.hierarchy.Network.(*subgoal.Graph); ok {
			graph.Save(s)
		}
		x.hierarchy.Hierarchy.Transfer(s)
	}
	if snapshot.Holds(s, x.overlay != nil) {
		x.overlay.Save(s)
	}
	if snapshot.Holds(s, x.landmarks != nil) {
		x.landmarks.Transfer(s)
	}
	if snapshot.Holds(s, marks != nil) {
		marks.Save(s)
	}
	if x.basis.AnyAngle && snapshot.Holds(s, x.corners != nil) {
		x.corners.Transfer(s)
	}
}

func (x *index) load(s *snapshot.Stream) (marks *cornermarks.Marks, err error) {
	snapshot.Value(s, &x.chief)
	if snapshot.Holds(s, false) {
		x.hierarchy = &ch.Index{World: x.basis, Hierarchy: new(ch.Hierarchy)}
		if x.chief == planner.SubgoalHierarchy {
			x.hierarchy.Network, err = subgoal.Load(s, x.basis)
		} else {
			x.hierarchy.Network, err = cellgraph.New(s.Meter(), x.basis)
		}
		s.Fail(err)
		x.hierarchy.Hierarchy.Transfer(s)
	}
	if snapshot.Holds(s, false) {
		x.overlay, err = overlay.Load(s, x.basis)
	}
	if snapshot.Holds(s, false) {
		snapshot.Pointee(s, &x.landmarks).Transfer(s)
	}
	if snapshot.Holds(s, false) {
		marks, err = cornermarks.Load(s, x.basis)
	}
	if x.basis.AnyAngle && snapshot.Holds(s, false) {
		x.corners, err = cornergraph.Load(s, x.basis)
	}
	return marks, cmp.Or(s.Close(), err)
}
