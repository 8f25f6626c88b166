package cornermarks

import (
	"errors"
	"slices"

	"example.com/gridpath/server/internal/engine/bucket"
	"example.com/gridpath/server/internal/engine/compass"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// errTooDear means that a draft has used up its effort.
var errTooDear = errors.New("the landmarks would take too much work")

// A draft is the next version of some marks. It copies a tile before it first changes it.
type draft struct {
	*Marks
	base  *Marks
	meter work.Meter
	pace  work.Pacer
	// effort is what is left to spend, in about nanoseconds.
	effort int64
	// pending holds the nodes whose costs have yet to be passed on, nearest first.
	pending *bucket.Queue
	seen    []link
}

func (m *Marks) draft(meter work.Meter, effort int64) *draft {
	d := &draft{Marks: new(*m), base: m, meter: meter, pace: work.Pace(meter), effort: effort, pending: bucket.NewQueue()}
	d.tiles = slices.Clone(m.tiles)
	return d
}

// finish returns the marks, or nil if they were too dear.
func (d *draft) finish(err error) (*Marks, error) {
	d.pending.Recycle()
	if errors.Is(err, errTooDear) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return d.Marks, nil
}

func (d *draft) spend(effort int) error {
	d.effort -= int64(effort)
	if d.effort < 0 {
		return errTooDear
	}
	return d.pace.Spend(effort)
}

// own is node for a tile that may be written to.
func (d *draft) own(c grid.Cell) (*tile, int, error) {
	t, i := d.node(c)
	if t != d.base.tileAt(c) {
		return t, i, nil
	}
	row := c.Row >> grid.TileShift
	if &d.tiles[row][0] == &d.base.tiles[row][0] {
		d.tiles[row] = slices.Clone(d.tiles[row])
	}
	if err := d.meter.Reserve(tileBytes + nodeBytes*int64(len(t.costs))); err != nil {
		return nil, 0, err
	}
	t = &tile{costs: slices.Clone(t.costs), links: slices.Clone(t.links), rows: t.rows}
	d.tiles[row][c.Col>>grid.TileShift] = t
	return t, i, d.spend(200 + 30*len(t.costs))
}

// addNode makes a cell a node, with no links and no way to it.
func (d *draft) addNode(c grid.Cell) error {
	t, i, err := d.own(c)
	if err != nil {
		return err
	}
	if err := d.meter.Reserve(nodeBytes); err != nil {
		return err
	}
	d.nodes++
	t.costs, t.links = slices.Insert(t.costs, i, unreached), slices.Insert(t.links, i, nil)
	t.rows[c.Row&grid.TileMask].nodes |= 1 << (c.Col & grid.TileMask)
	for row := c.Row&grid.TileMask + 1; row < grid.TileSide; row++ {
		t.rows[row].before++
	}
	return d.spend(100 + 2*(len(t.costs)-i))
}

// look returns links to the nodes that a cell sees. They are valid until the next call.
func (d *draft) look(from grid.Cell) ([]link, error) {
	d.seen = d.seen[:0]
	words := d.sight.From(from, func(to grid.Cell) {
		d.seen = append(d.seen, link{uint16(to.Row), uint16(to.Col), d.ticksBetween(from, to)})
	})
	return d.seen, d.spend(10 * words)
}

// relink gives a node its links.
func (d *draft) relink(c grid.Cell) error {
	links, err := d.look(c)
	if err != nil {
		return err
	}
	t, i, err := d.own(c)
	if err != nil {
		return err
	}
	d.links += len(links) - len(t.links[i])
	t.links[i] = slices.Clone(links)
	return d.meter.Reserve(linkBytes * int64(len(links)))
}

// spread passes on the costs of some nodes, and then of all that those make cheaper.
//
// Any order would do. But a new way to a node is through one of the first, for whichever
// landmark, so going by the distance from those visits few nodes twice.
func (d *draft) spread(first []grid.Cell) error {
	const usualRise = 128 * compass.StraightCost / tick
	d.pending.Reset(usualRise, 0)
	for _, c := range first {
		d.await(d.tileAt(c), c, 0)
	}
	for d.pending.Ready() {
		distance, packed := d.pending.Pop()
		c := unpack(packed)
		t, i := d.node(c)
		waiting, bit := &t.waiting[c.Row&grid.TileMask], uint32(1)<<(c.Col&grid.TileMask)
		if *waiting&bit == 0 {
			continue
		}
		*waiting &^= bit
		if err := d.passOn(&t.costs[i], t.links[i], distance); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) passOn(from *costs, links []link, distance float64) error {
	for _, l := range links {
		if t, i := d.node(l.cell()); !t.costs[i].lowerable(from, l.ticks) {
			continue
		}
		t, i, err := d.own(l.cell())
		if err != nil {
			return err
		}
		t.costs[i].lower(from, l.ticks)
		d.await(t, l.cell(), distance+float64(l.ticks))
	}
	return d.spend(60 + 25*len(links))
}

// await queues a node in a tile that the draft owns.
func (d *draft) await(t *tile, c grid.Cell, distance float64) {
	t.waiting[c.Row&grid.TileMask] |= 1 << (c.Col & grid.TileMask)
	d.pending.Push(distance, pack(c))
}

func pack(c grid.Cell) uint32 { return uint32(c.Row)<<16 | uint32(c.Col) }

func unpack(packed uint32) grid.Cell {
	return grid.Cell{Row: int(packed >> 16), Col: int(uint16(packed))}
}
