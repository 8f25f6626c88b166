package overlay

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sync/atomic"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// A Plan gives an overlay its proportions.
type Plan struct {
	// Side is a tile's, from 4 to MostSide over the reach of the moves. Larger tiles make for fewer
	// nodes, but dearer floods.
	Side int
	// Fields counts the landmarks, once for each direction that is measured.
	Fields int
}

// Build indexes a world that it Supports, on all of a team's cores. The result's Bytes
// stay reserved.
func Build(team *work.Team, w *grid.World, plan Plan) (*Overlay, error) {
	o := newOverlay(w, plan)
	if err := o.findArcs(team); err != nil {
		return nil, err
	}
	o.tick = o.chooseTick()
	if err := o.measureFields(team); err != nil {
		return nil, err
	}
	return o, nil
}

func newOverlay(w *grid.World, plan Plan) *Overlay {
	o := &Overlay{lineage: &lineage{layout: newLayout(w, plan.Side)}}
	o.setWorld(w)
	o.tiles = make([][]*tile, o.tileRows)
	for row := range o.tiles {
		for range o.tileCols {
			o.tiles[row] = append(o.tiles[row], new(tile))
		}
	}
	o.landmarks = &landmarks{o, 0, make([]int64, o.tileRows), make([]atomic.Pointer[field], plan.Fields), w.Symmetric()}
	return o
}

func (l *layout) allTiles() iter.Seq[tileAt] {
	return func(yield func(tileAt) bool) {
		for i := range l.tileRows * l.tileCols {
			if !yield(l.tileNumber(i)) {
				return
			}
		}
	}
}

func (l *layout) tileNumber(i int) tileAt {
	return tileAt{int32(i / l.tileCols), int32(i % l.tileCols)}
}

// fieldBytes leaves out the spare row, which no search reaches.
func (l *layout) fieldBytes() int64 { return int64(l.tileRows-1) * int64(24+8*l.tileCols<<l.slotShift) }

func (o *Overlay) findArcs(team *work.Team) error {
	const share = 0.6
	kept, err := team.Each(o.tileRows*o.tileCols, share, func(meter work.Meter) work.Task {
		finder, slab := new(arcFinder), new(work.Slab[arc])
		return func(i int) (int64, error) {
			table := finder.find(&o.layout, o.world, o.tileNumber(i), slab)
			o.tile(o.tileNumber(i)).table.Store(table)
			const tileBytes = 32
			return tileBytes + table.bytes(), meter.Check()
		}
	})
	o.bytes += kept
	return err
}

// chooseTick leaves room for paths far longer than the grid is wide, over usual ground.
// Where prices lie too far apart for that, it is the dear ones that bounds give up.
func (o *Overlay) chooseTick() float64 {
	var usual []float64
	for t := range o.allTiles() {
		if arcs := o.tile(t).table.Load().lists[forward].arcs; len(arcs) > 0 && arcs[len(arcs)/2].cost() > 0 {
			usual = append(usual, arcs[len(arcs)/2].cost())
		}
	}
	if len(usual) == 0 {
		return 1
	}
	slices.Sort(usual)
	const longestDetour = 128
	_, exponent := math.Frexp(usual[len(usual)/4] * float64(o.tileRows+o.tileCols) * longestDetour / farthest)
	return math.Ldexp(1, max(exponent, -1000))
}

func (o *Overlay) measureFields(team *work.Team) error {
	fields, directions := o.landmarks.fields, 2
	if o.landmarks.symmetric {
		directions = 1
	}
	places, err := o.placeLandmarks(team, (len(fields)+directions-1)/directions)
	if err != nil {
		return err
	}
	const share = 0.4
	kept, err := team.Each(len(fields), share, func(meter work.Meter) work.Task {
		s := &surveyor{Overlay: o, account: &work.Account{Meter: meter}, pace: work.Pace(meter), frontier: bucket.NewQueue(), allowance: math.MaxInt64}
		s.slab = new(work.Slab[float64])
		return func(i int) (int64, error) {
			f, err := s.measure(places[i/directions], direction(i%directions))
			fields[i].Store(f)
			return o.fieldBytes(), cmp.Or(err, meter.Check())
		}
	})
	o.bytes += kept
	return err
}
