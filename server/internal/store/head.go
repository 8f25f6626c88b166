package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gridpath/server/pathfind"
)

const (
	// MaxNameLength bounds a map's name.
	MaxNameLength = 128
	// RememberedWrites is how many of a map's latest writes are recognised when repeated.
	RememberedWrites = 1 << 14
	// rememberedAfterDelete is fewer, because what a deleted map leaves is kept for ever.
	rememberedAfterDelete = 200

	// recordBytes allows for a record in memory, besides its body.
	recordBytes = 160
)

// ValidName reports whether a map may have this name.
func ValidName(name string) bool {
	const punctuation = "._-"
	return name != "" && len(name) <= MaxNameLength && !strings.Contains(punctuation, name[:1]) &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789"+punctuation) == ""
}

// A Head is a named map as of one revision: all but the cells of its base. It never
// changes, and the map may be deleted or never have existed.
type Head struct {
	name string
	state
	checkpoint *checkpoint
	// recent holds the records after the checkpoint.
	recent []*record
	// recentBytes is the memory that they hold, and recentDisk what they cost the store.
	recentBytes, recentDisk int64
	// maySeeSlots is for a bucket that was copied from a folder.
	maySeeSlots bool
	// written is when this process made the last record, if it did.
	written time.Time
}

// A state is what the records up to a revision come to, their lists aside.
type state struct {
	revision      uint64
	width, height uint32
	traits        traits
	last          digest
	// origin is the revision of the last put or delete.
	origin uint64
	base   base
	// weight and editBytes sum up the edits since the base.
	weight, editBytes int64
}

// A checkpoint stands for all the records up to its revision. Generation 0 is not stored,
// and stands for none.
type checkpoint struct {
	generation uint64
	state
	// Both lists have an entry for each revision, and end at the checkpoint's. The edits
	// are encoded, and begin after the base.
	ids   []WriteID
	edits [][]byte
}

func (c *checkpoint) bytes() int64 {
	const sliceBytes = 32
	return recordBytes + int64(len(c.ids)*len(WriteID{})+len(c.edits)*sliceBytes) + c.editBytes
}

func headAt(name string, c *checkpoint) *Head {
	return &Head{name: name, state: c.state, checkpoint: c}
}

// Revision returns the number of the last write, or 0 if there was none.
func (h *Head) Revision() uint64 { return h.revision }

// Exists reports whether the map was put, and not deleted since.
func (h *Head) Exists() bool { return h.width > 0 }

// Outline describes the map without its cells.
func (h *Head) Outline() pathfind.Outline { return h.traits.outline(int(h.width), int(h.height)) }

// BaseID returns the id of the grid that [Store.Base] reads.
func (h *Head) BaseID() string { return h.base.id() }

// SharesBase reports whether two heads have the same base.
func (h *Head) SharesBase(other *Head) bool { return h.base.GridID == other.base.GridID }

// EditBytes returns the stored size of [Head.Edits].
func (h *Head) EditBytes() int64 { return h.editBytes }

// Continues reports whether only edits lie between an earlier head and this one.
func (h *Head) Continues(earlier *Head) bool {
	return h.origin == earlier.origin && h.revision >= earlier.revision
}

// Bytes returns about how much memory the head holds.
func (h *Head) Bytes() int64 { return h.checkpoint.bytes() + h.recentBytes }

// baseRevision is the revision whose cells the base holds.
func (h *Head) baseRevision() uint64 {
	return max(h.origin, h.checkpoint.revision-uint64(len(h.checkpoint.edits)))
}

// Edits returns all the edits that lead from the base to the head.
func (h *Head) Edits() []pathfind.Edit {
	edits, _ := h.EditsAfter(h.baseRevision())
	return edits
}

// EditsAfter returns the edits that lead from a revision to the head. It fails if the map
// has been replaced since, or the edits folded into its base.
func (h *Head) EditsAfter(revision uint64) (edits []pathfind.Edit, ok bool) {
	if revision < h.baseRevision() || revision > h.revision {
		return nil, false
	}
	add := func(e storedEdit) { edits = append(edits, e.decode()) }
	// Both lists were weighed, and so found well formed, when they were read.
	for c := h.checkpoint; revision < c.revision; revision++ {
		_ = eachEdit(c.edits[len(c.edits)-int(c.revision-revision)], add)
	}
	for _, r := range h.recent[revision-h.checkpoint.revision:] {
		_ = eachEdit(r.body, add)
	}
	return edits, true
}

// find returns the revision that a write made, if the head remembers it. It may pass over
// revisions before the one given.
func (h *Head) find(id WriteID, from uint64) (revision uint64, found bool) {
	for _, r := range slices.Backward(h.recent) {
		if r.ID == id || r.Revision <= from {
			return r.Revision, r.ID == id
		}
	}
	c := h.checkpoint
	// Comparing one word first makes this scan several times as fast.
	start := binary.LittleEndian.Uint64(id[:])
	for i := range c.ids {
		if binary.LittleEndian.Uint64(c.ids[i][:]) == start && c.ids[i] == id {
			return c.revision - uint64(len(c.ids)-1-i), true
		}
	}
	return 0, false
}

// remembers reports whether the head has the id of every write from a revision on.
func (h *Head) remembers(revision uint64) bool {
	return revision > h.checkpoint.revision-uint64(len(h.checkpoint.ids))
}

// followedBy returns the head after more records.
func (h *Head) followedBy(records ...*record) (*Head, error) {
	if len(records) == 0 {
		return h, nil
	}
	next := *h
	for _, r := range records {
		if err := next.apply(r); err != nil {
			return nil, err
		}
		next.recentBytes += recordBytes + int64(len(r.body))
		next.recentDisk += r.diskBytes()
	}
	next.recent, next.written = slices.Concat(h.recent, records), time.Time{}
	return &next, nil
}

func (s *state) apply(r *record) error {
	heals := r.Kind != editKind && r.Previous == digest{}
	if r.Revision != s.revision+1 || r.Previous != s.last && !heals {
		return damage(fmt.Errorf("record %d does not follow record %d", r.Revision, s.revision))
	}
	next := state{revision: r.Revision, width: r.Width, height: r.Height, traits: r.Traits, last: r.digest, origin: r.Revision}
	switch r.Kind {
	case editKind:
		weight, err := weigh(r.body)
		if err != nil {
			return err
		}
		next.origin, next.base = s.origin, s.base
		next.weight, next.editBytes = s.weight+weight, s.editBytes+int64(len(r.body))
	case putKind:
		if _, err := binary.Decode(r.body, binary.BigEndian, &next.base); err != nil {
			return damage(err)
		}
	case deleteKind:
	default:
		return damage(errors.New("unknown kind of record"))
	}
	*s = next
	return nil
}

// Merge returns what two heads of one map know together: the later checkpoint and the
// later revision.
func (h *Head) Merge(other *Head) *Head {
	if other.revision > h.revision {
		h, other = other, h
	}
	if other.checkpoint.generation <= h.checkpoint.generation {
		return h
	}
	return h.onto(other.checkpoint)
}

// onto returns the head at another checkpoint, and after it those of h's records that follow on.
func (h *Head) onto(c *checkpoint) *Head {
	moved := headAt(h.name, c)
	if first := slices.IndexFunc(h.recent, func(r *record) bool { return r.Revision == c.revision+1 }); first >= 0 {
		if longer, err := moved.followedBy(h.recent[first:]...); err == nil {
			return longer
		}
	}
	return moved
}
