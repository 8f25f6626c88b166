package solver

import (
	"errors"
	"math"
	"sync/atomic"

	"example.com/gridpath/server/internal/cellgraph"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/hierarchy"
	"example.com/gridpath/server/internal/landmark"
	"example.com/gridpath/server/internal/reach"
	"example.com/gridpath/server/internal/subgoal"
	"example.com/gridpath/server/internal/work"
)

// The names of the indexes, which are also those of the engines that use them.
const (
	subgoalEngine   = "subgoal-hierarchy"
	hierarchyEngine = "hierarchy"
	landmarkEngine  = "landmarks"
)

// preparation holds a solver's index, once there is one.
type preparation struct{ index atomic.Pointer[index] }

// An index has whichever parts fit the rules and the limits, perhaps none.
type index struct {
	name string
	// The hierarchy answers plain queries, with the network that it was built on.
	network   network
	hierarchy *hierarchy.Hierarchy
	// The landmarks guide the general search in the other queries.
	landmarks *landmark.Table
}

func (p *preparation) indexBytes() int64 {
	if x := p.index.Load(); x != nil {
		return x.bytes()
	}
	return 0
}

func (x *index) bytes() (bytes int64) {
	if x.hierarchy != nil {
		bytes += x.network.Bytes() + x.hierarchy.Bytes()
	}
	if x.landmarks != nil {
		bytes += x.landmarks.Bytes()
	}
	return bytes
}

// Prepared reports whether Prepare has succeeded.
func (s *Solver) Prepared() bool { return s.index.Load() != nil }

// WorthPreparing reports whether the searches so far have taken about as long as
// building an index would, and there is none.
func (s *Solver) WorthPreparing() bool {
	const tooFewToMatter = 1 << 20
	expansions, perCell := s.expansions.Load(), int64(128)
	if expansions < tooFewToMatter || s.Prepared() || s.base.Values == nil {
		return false
	}
	if subgoal.Suits(s.base) {
		perCell = 8
	}
	return expansions >= perCell*int64(s.base.Width*s.base.Height)
}

// Prepare builds whatever index helps, unless that is done, and returns its name
// and size. The name is empty if none helps. Queries go on meanwhile. Afterwards
// nothing stays reserved, and the index counts in Bytes.
func (s *Solver) Prepare(meter work.Meter) (name string, bytes int64, err error) {
	if !s.Prepared() {
		x, err := s.buildIndex(meter)
		if err != nil {
			return "", 0, err
		}
		s.index.CompareAndSwap(nil, x)
	}
	return s.index.Load().name, s.indexBytes(), nil
}

// buildLimits bound a build by counts, so that the same grid and rules always get
// the same index. They come to under 10 s and 256 MiB for 512 × 512 cells, and
// grow to 30 s and 1 GiB at 1024 × 1024 and beyond.
type buildLimits struct{ hierarchyWork, landmarkWork, bytes int64 }

func limitsFor(w *grid.World) buildLimits {
	size := min(max(float64(w.Width*w.Height)/(512*512), 1.0/16), 4)
	effort := math.Pow(size, 0.75)
	return buildLimits{int64(1.5e9 * effort), int64(2.4e8 * effort), int64(224 << 20 * size)}
}

func (s *Solver) buildIndex(meter work.Meter) (*index, error) {
	w, x, limits := s.base, &index{}, limitsFor(s.base)
	if w.Values == nil {
		return x, nil // with no walls or terrain, the rules alone give a tight bound
	}
	account := &work.Account{Meter: meter, Limit: limits.bytes}
	defer account.Close()
	marks := landmark.Limits{Count: 16, Work: limits.landmarkWork}
	tried, err := x.addHierarchy(account, w, limits)
	if err != nil {
		return nil, err
	}
	if tried && w.Turns.Matter() {
		marks.Work /= 3 // fields with turns take seconds, and the hierarchy has had most
	}
	if x.hierarchy != nil || s.specialist != nil {
		marks.Count = 4 // few queries are left to them
	}
	account.Release(max(account.Held()-x.bytes(), 0))
	marks.Bytes = limits.bytes - account.Held()
	if x.landmarks, err = landmark.Build(account, w, marks); unlessOverLimit(err) != nil {
		return nil, err
	}
	if x.hierarchy == nil && x.landmarks != nil {
		x.name = landmarkEngine
	}
	return x, s.findRegions(account)
}

// findRegions lets the queries that no hierarchy answers give up at once on goals
// that are cut off.
func (s *Solver) findRegions(account work.Meter) error {
	const mostEffort = 1 << 29
	if s.regions.Load() != nil || s.regionEffort > mostEffort {
		return nil
	}
	regions, err := reach.Find(account, s.base)
	if err == nil {
		s.regions.Store(regions)
	}
	return unlessOverLimit(err)
}

// addHierarchy contracts the smallest graph that suits a world, if the limits
// allow, and says whether it spent any of them.
func (x *index) addHierarchy(meter work.Meter, w *grid.World, limits buildLimits) (tried bool, err error) {
	const mostLabelBytes = 80 << 20
	leastBytesPerNode := int64(320)
	if !w.Symmetric() {
		leastBytesPerNode = 450
	}
	name, net, err := networkFor(meter, w)
	if net == nil || err != nil || int64(net.Nodes())*leastBytesPerNode > limits.bytes {
		return false, unlessOverLimit(err)
	}
	x.hierarchy, err = hierarchy.Build(meter, net, hierarchy.Limits{Work: limits.hierarchyWork, LabelBytes: mostLabelBytes, Bytes: limits.bytes * 2 / 3})
	if err == nil {
		x.name, x.network = name, net
	}
	return true, unlessOverLimit(err)
}

// unlessOverLimit drops the errors that only mean doing without a part of an index.
func unlessOverLimit(err error) error {
	if errors.Is(err, work.ErrOverLimit) || errors.Is(err, hierarchy.ErrTooDense) {
		return nil
	}
	return err
}

func networkFor(meter work.Meter, w *grid.World) (name string, net network, err error) {
	for move := range w.Moves {
		if w.MovePrice(move)*w.Lightest == 0 {
			return "", nil, nil // a hierarchy's paths could loop over free ground
		}
	}
	if subgoal.Suits(w) {
		net, err = subgoal.New(meter, w)
		return subgoalEngine, net, err
	}
	if cellgraph.Suits(w) {
		net, err = cellgraph.New(meter, w)
	}
	return hierarchyEngine, net, err
}
