package store

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/gridpath/server/internal/work"
)

// A checkpoint rewrites the edits since the base, and a fold rewrites the base. Each waits
// until the writes since the last have paid for it.
const (
	blockBytes = 4 << 10
	// minDisk is what 128 small objects cost.
	minDisk = 128 * blockBytes
	// The edits since the base may weigh minWeight, and 1 more for each cellsPerWeight of the map.
	minWeight      = 256 << 10
	cellsPerWeight = 32
)

// weigh returns about what one record's edits cost to keep and to replay, in bytes.
func weigh(edits []byte) (weight int64, err error) {
	const overhead, filledPerByte = 64, 16
	weight = overhead + int64(len(edits))
	err = eachEdit(edits, func(e storedEdit) { weight += int64(e.height) * int64(e.width) / filledPerByte })
	return weight, err
}

// diskBytes is about what a record costs to keep and to read again, besides its edits.
func (r *record) diskBytes() int64 {
	if r.inSlot {
		return 2 * slotBytes
	}
	return blockBytes
}

func (s *state) maxWeight() int64 { return minWeight + int64(s.width)*int64(s.height)/cellsPerWeight }

// NeedsCheckpoint reports whether it is time for [Store.Checkpoint].
func (h *Head) NeedsCheckpoint() bool {
	return h.origin > h.checkpoint.revision || h.weight > h.maxWeight() || h.recentDisk >= max(minDisk, h.checkpoint.bytes())
}

// nextCheckpoint gathers all that the head knows.
func (h *Head) nextCheckpoint() *checkpoint {
	c := &checkpoint{h.checkpoint.generation + 1, h.state, slices.Clip(h.checkpoint.ids), slices.Clip(h.checkpoint.edits)}
	for _, r := range h.recent {
		c.ids = append(c.ids, r.ID)
		if r.Kind == editKind {
			c.edits = append(c.edits, r.body)
		} else {
			c.edits = nil
		}
	}
	remembered := RememberedWrites
	if !h.Exists() {
		remembered = rememberedAfterDelete
	}
	c.ids = slices.Clone(c.ids[max(0, len(c.ids)-remembered):])
	return c
}

// Checkpoint sums up a map's records so far, and returns a head that needs none of them.
// If another writer has got there first, it returns the head as it is now.
func (s *Store) Checkpoint(ctx context.Context, meter work.Meter, h *Head) (*Head, error) {
	next, err := s.checkpoint(ctx, meter, h)
	if errors.Is(err, errTaken) {
		next, err = s.advance(ctx, meter, h)
	}
	return next, s.reportOnMap(ctx, "checkpoint map", h.name, err)
}

func (s *Store) checkpoint(ctx context.Context, meter work.Meter, h *Head) (*Head, error) {
	const copies = 3 // The checkpoint, its body, and its stored form.
	if err := (markingMeter{meter}).Reserve(copies * h.Bytes()); err != nil {
		return nil, err
	}
	if err := s.prepareFolders(ctx, h.name); err != nil {
		return nil, err
	}
	c := h.nextCheckpoint()
	if c.weight > c.maxWeight() {
		switch err := s.fold(ctx, meter, h, c); {
		case errors.Is(err, ErrSuperseded):
			return nil, errTaken
		case err != nil && (h.recentDisk < minDisk || ctx.Err() != nil):
			return nil, err
		case err != nil:
			// The records can go all the same.
			s.Logger.WarnContext(ctx, "store could not fold a map's edits into its cells", "id", h.name, "error", err)
		}
	}
	return s.addCheckpoint(ctx, h.name, c)
}

// addCheckpoint fails with [errTaken] unless c is then the newest.
func (s *Store) addCheckpoint(ctx context.Context, name string, c *checkpoint) (*Head, error) {
	if err := s.createObject(ctx, checkpointKey(name, c.generation), c.encode()); err != nil {
		return nil, err
	}
	newest, err := s.highest(ctx, mapFolder(name)+checkpointsFolder, checkpointSuffix)
	if err == nil && newest != c.generation {
		err = errTaken
	}
	return headAt(name, c), err
}

// fold moves the older of a checkpoint's edits into a new base. It leaves the newer ones,
// so that a replica that is a little behind can catch up without reading the cells again.
func (s *Store) fold(ctx context.Context, meter work.Meter, h *Head, c *checkpoint) error {
	g, err := s.readBase(ctx, meter, h)
	if err != nil {
		return err
	}
	// An open board's cells are yet to be made.
	if err := (markingMeter{meter}).Reserve(int64(g.Width*g.Height-len(g.Cells)-len(g.Weights)) + WriteBytes); err != nil {
		return err
	}
	folded := *c
	for folded.weight > c.maxWeight()/2 {
		oldest, fault := folded.edits[0], error(nil)
		err := eachEdit(oldest, func(e storedEdit) { fault = errors.Join(fault, g.Apply(e.decode())) })
		if err := errors.Join(err, fault); err != nil {
			return damage(err)
		}
		weight, _ := weigh(oldest)
		folded.edits, folded.weight, folded.editBytes = folded.edits[1:], folded.weight-weight, folded.editBytes-int64(len(oldest))
	}
	folded.edits = slices.Clone(folded.edits)
	folded.base, err = s.writeBase(ctx, h.name, base{Folded: true, Stamp: c.generation}, g)
	if err == nil {
		*c = folded
	}
	return err
}

// Clean removes what a head's checkpoint has made needless. That stays needless, so it is
// safe however late it runs.
func (s *Store) Clean(ctx context.Context, h *Head) error {
	c, folder := h.checkpoint, mapFolder(h.name)
	var needless []string
	gather := func(folder string) error {
		return s.eachChild(ctx, folder, "", func(file string) bool {
			if c.outdates(file) {
				needless = append(needless, folder+file)
			}
			return true
		})
	}
	err := errors.Join(gather(folder), gather(folder+checkpointsFolder))
	if err == nil {
		// If the checkpoint is another writer's, it may not be durable yet.
		err = s.objects.settle(folder + checkpointsFolder)
	}
	if err == nil {
		err = s.discardAll(ctx, needless)
	}
	return s.reportOnMap(ctx, "clean map", h.name, err)
}

func (s *Store) discardAll(ctx context.Context, keys []string) error {
	return inParallel(ctx, len(keys), s.parallelism(), func(ctx context.Context, i int) error {
		return ignoreMissing(s.attempt(ctx, s.objects.discard, keys[i]))
	})
}

// outdates reports whether no later head can need one of a map's files.
func (c *checkpoint) outdates(file string) bool {
	switch number, rest := splitNumber(file); {
	case rest == recordSuffix:
		// The newest record stays, so that its name tells the revision whatever is damaged.
		return number < c.revision
	case rest == slotsSuffix:
		return number+slotsPerFile <= c.revision
	case rest == checkpointSuffix:
		return number < c.generation
	case file == c.base.file() || !strings.HasSuffix(rest, keySuffix):
		return false
	case strings.HasPrefix(rest, "."+putMaker+"."):
		return number < c.origin
	case strings.HasPrefix(rest, "."+foldMaker+"."):
		return number <= c.generation
	}
	return false
}
