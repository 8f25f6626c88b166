package store

import (
	"context"
	cryptorand "crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

// A Write is a change to a map: a put if it has a Grid, else an edit if it has Edits,
// and else a delete.
type Write struct {
	// ID may be zero, for a write that will not be repeated.
	ID WriteID
	// IfRevision, unless nil, must be the map's revision, or 0 if it does not exist.
	IfRevision *uint64
	Grid       *pathfind.Grid
	Edits      []pathfind.Edit
}

// A writer is one write on its way to the log.
type writer struct {
	*Store
	Write
	ctx   context.Context
	meter work.Meter

	// head counts. If fresh, it has all writes that were answered before this one began.
	head  *Head
	fresh bool
	// body is the record's, once the edits are encoded or the grid is stored as base.
	body []byte
	base *base
	// firstTry is the first revision that this write tried to make, or 0.
	firstTry uint64
	// unique says that no earlier call had the write's id.
	unique bool
}

// stillCurrent is how long after a write its head is taken to be at the newest checkpoint.
// A wrong guess is found out, and at worst gives [ErrForgotten].
const stillCurrent = 250 * time.Millisecond

func (s *Store) newWriter(ctx context.Context, meter work.Meter, h *Head, write Write) *writer {
	w := &writer{Store: s, Write: write, ctx: ctx, meter: meter, head: h, unique: write.ID == WriteID{}}
	if w.unique {
		_, _ = cryptorand.Read(w.ID[:]) // It never fails.
	}
	return w
}

// WriteMap makes a write durably, unless one with its id was made before, and returns its
// revision. It starts from a head of any age, and even if it fails returns one that is no older.
func (s *Store) WriteMap(ctx context.Context, meter work.Meter, h *Head, write Write) (_ *Head, revision uint64, err error) {
	w := s.newWriter(ctx, meter, h, write)
	revision, err = w.run()
	return w.head, revision, w.conclude(err)
}

func (w *writer) conclude(err error) error {
	err = w.reportOnMap(w.ctx, "write map", w.head.name, err)
	if err != nil && w.base != nil && (w.firstTry == 0 || errors.Is(err, ErrWrongRevision)) {
		w.discardBase()
	}
	return err
}

func (w *writer) run() (uint64, error) {
	// From behind a checkpoint, a write might not learn whether its record counted.
	if time.Since(w.head.written) > stillCurrent {
		if _, err := w.followCheckpoint(); err != nil {
			return 0, err
		}
	}
	for {
		if revision, made := w.madeBy(w.head); made {
			return revision, nil
		}
		var err error
		switch refusal := w.check(w.head); {
		case w.firstTry != 0 && !w.head.remembers(w.firstTry):
			return 0, ErrForgotten
		case refusal != nil && w.fresh:
			return 0, refusal
		case refusal != nil:
			err = w.refresh()
		default:
			err = w.race()
		}
		if err != nil && w.firstTry != 0 {
			return 0, unsure{err}
		} else if err != nil {
			return 0, err
		}
	}
}

// madeBy returns the write's revision, if it is among those that a head remembers.
func (w *writer) madeBy(h *Head) (revision uint64, made bool) {
	switch {
	case !w.unique:
		return h.find(w.ID, 0)
	case w.firstTry != 0:
		return h.find(w.ID, w.firstTry)
	}
	return 0, false
}

// check returns why the write cannot follow a head, if it cannot.
func (w *writer) check(h *Head) error {
	switch wanted := w.IfRevision; {
	case !h.Exists() && w.Grid == nil:
		return ErrNoMap
	case wanted != nil && h.Exists() && *wanted != h.revision:
		return fmt.Errorf("%w: if_revision is %d, but the map is at revision %d", ErrWrongRevision, *wanted, h.revision)
	case wanted != nil && !h.Exists() && *wanted != 0:
		return fmt.Errorf("%w: if_revision is %d, but there is no such map", ErrWrongRevision, *wanted)
	}
	return pathfind.ValidateEdits(h.Outline(), w.Edits)
}

func (w *writer) refresh() error {
	latest, err := w.advance(w.ctx, w.meter, w.head)
	if err == nil {
		w.head, w.fresh = latest, true
	}
	return err
}

// followCheckpoint refreshes the head if the store has a newer checkpoint.
func (w *writer) followCheckpoint() (changed bool, err error) {
	moved, changed, err := w.toNewestCheckpoint(w.ctx, w.meter, w.head)
	if err != nil || !changed {
		return false, err
	}
	latest, err := w.advance(w.ctx, w.meter, moved)
	if err == nil {
		w.head, w.fresh = latest, true
	}
	return true, err
}

// race tries to add the write to the log, and leaves a later head, which says whether it did.
//
// After a loss it reads on and tries again at once. If it stopped to make sure that what it
// read counts, it would never catch up with a busy writer elsewhere.
func (w *writer) race() error {
	const patience, pause = 8, 10 * time.Millisecond
	for guess, idle := w.head, 0; idle < patience; {
		r, err := w.recordAfter(guess)
		if err != nil {
			return err
		}
		err = w.create(r, guess == w.head)
		if err == nil {
			return w.confirm(guess, r)
		} else if !errors.Is(err, errTaken) {
			return err
		}
		next, err := w.readOn(w.ctx, w.meter, guess)
		if err != nil {
			return w.refresh()
		}
		if _, made := w.madeBy(next); made || w.check(next) != nil {
			return w.refresh()
		}
		if next != guess {
			guess, idle = next, 0
			continue
		}
		// Either the winner's record is gone already, or it is still on its way.
		if changed, err := w.followCheckpoint(); changed || err != nil {
			return err
		}
		idle++
		time.Sleep(time.Duration(idle) * pause)
	}
	return errors.New("the next record can be neither created nor read")
}

func (w *writer) create(r *record, followsDurable bool) error {
	first := w.firstTry == 0
	if first {
		w.firstTry = r.Revision
	}
	err := w.createRecord(w.ctx, w.head.name, r, followsDurable)
	if _, isUnsent := errors.AsType[unsent](err); isUnsent && first {
		w.firstTry = 0
	}
	return err
}

// confirm finds out whether a record that was created counts.
func (w *writer) confirm(before *Head, r *record) error {
	if changed, err := w.followCheckpoint(); changed || err != nil {
		return err
	}
	after, err := before.followedBy(r)
	if err == nil {
		after.written = time.Now()
		w.head, w.fresh = after, true
	}
	return err
}

func (w *writer) recordAfter(h *Head) (*record, error) {
	r := &record{mapHeader: mapHeader{Kind: deleteKind, Revision: h.revision + 1, Previous: h.last, ID: w.ID}}
	var err error
	switch {
	case w.Grid != nil:
		r.Kind, r.Width, r.Height, r.Traits = putKind, uint32(w.Grid.Width), uint32(w.Grid.Height), traitsOf(*w.Grid)
		// Once another put or a delete has passed it, a base may be removed as an orphan.
		if w.base == nil || w.base.Stamp < h.origin {
			err = w.storeBase(h)
		}
	case len(w.Edits) > 0:
		r.Kind, r.Width, r.Height, r.Traits = editKind, h.width, h.height, h.traits
		if w.body == nil {
			w.body = encodeEdits(w.Edits)
			err = markingMeter{w.meter}.Reserve(2 * int64(len(w.body)))
		}
	}
	r.body = w.body
	return r, err
}

func (w *writer) storeBase(h *Head) error {
	if err := w.prepareFolders(w.ctx, h.name); err != nil {
		return err
	}
	if w.base != nil {
		w.discardBase()
	}
	stored, err := w.writeBase(w.ctx, h.name, base{Stamp: h.revision}, *w.Grid)
	if err == nil {
		w.base, w.body = &stored, appendFixed(nil, stored)
	}
	return err
}

// discardBase removes a base that no record names. If it fails, a later clean-up does it.
func (w *writer) discardBase() {
	_ = w.attempt(w.ctx, w.objects.discard, mapFolder(w.head.name)+w.base.file())
}

// writeBase stores a grid under a new name, which it fills in.
func (s *Store) writeBase(ctx context.Context, name string, b base, g pathfind.Grid) (base, error) {
	b.Nonce = rand.Uint64()
	if _, err := hex.Decode(b.GridID[:], []byte(ID(g))); err != nil {
		return b, err
	}
	return b, s.writeGrid(ctx, mapFolder(name)+b.file(), Bands{g})
}

func (s *Store) prepareFolders(ctx context.Context, name string) error {
	return s.attempt(ctx, s.objects.makeFolder, mapFolder(name)+checkpointsFolder)
}

func (s *Store) createObject(ctx context.Context, key string, content []byte) error {
	if err := s.requireConditions(ctx); err != nil {
		return unsent{err}
	}
	dog := watch(ctx, writePatience)
	defer dog.stop()
	return s.objects.create(dog, key, content)
}

// requireConditions makes sure, once, that a bucket refuses to create an object twice.
// Some S3 servers ignore the condition, and writers there would overwrite each other.
func (s *Store) requireConditions(ctx context.Context) error {
	if _, isBucket := s.objects.(bucket); !isBucket || s.conditional.Load() {
		return nil
	}
	probe := func(ctx context.Context, key string) error { return s.objects.create(ctx, key, []byte(mapMagic)) }
	for range 2 {
		if err := s.attempt(ctx, probe, mapsFolder+"probe"); errors.Is(err, errTaken) {
			s.conditional.Store(true)
			return nil
		} else if err != nil && httpStatus(err) != http.StatusNotImplemented {
			return err
		}
	}
	return ErrUnconditional
}
