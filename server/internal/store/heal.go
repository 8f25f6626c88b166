package store

import (
	"context"
	"errors"

	"example.com/gridpath/server/internal/work"
)

// HealMap makes a put or a delete on a map whose log is damaged, and so has no head.
func (s *Store) HealMap(ctx context.Context, meter work.Meter, name string, write Write) (_ *Head, revision uint64, err error) {
	w := s.newWriter(ctx, meter, headAt(name, new(checkpoint)), write)
	if err := w.heal(); err != nil {
		return nil, 0, w.conclude(err)
	}
	return w.head, w.head.revision, nil
}

// heal adds a record after the newest, and a checkpoint that hides all before it.
func (w *writer) heal() error {
	name := w.head.name
	before, err := w.standIn()
	if err != nil {
		return err
	}
	r, err := w.recordAfter(before)
	if err != nil {
		return err
	}
	var after *Head
	err = w.create(r, false)
	if err == nil {
		after, err = before.followedBy(r)
	}
	if err == nil {
		after, err = w.addCheckpoint(w.ctx, name, after.nextCheckpoint())
	}
	if errors.Is(err, errTaken) {
		return unsure{ErrUnavailable} // Another server is still writing to it.
	} else if err != nil {
		return unsure{err}
	}
	w.head = after
	return nil
}

// standIn returns a head with no map, at the highest numbers that the damaged log has used.
func (w *writer) standIn() (*Head, error) {
	name := w.head.name
	generation, err := w.highest(w.ctx, mapFolder(name)+checkpointsFolder, checkpointSuffix)
	if err != nil {
		return nil, err
	}
	revision, _, err := w.newestRecord(w.ctx, name)
	return headAt(name, &checkpoint{generation: generation, state: state{revision: revision}}), err
}
