// Package store keeps grids and named maps in a folder, in memory or in an S3 bucket.
//
// A grid's id is a hash of its content. So an object never changes meaning,
// writers need no lock, and every read is checked against the id it asked for.
// A map changes, and is kept as a log: see mapread.go.
package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"sync/atomic"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

// keySuffix follows the id in an object's key.
const keySuffix = ".grid"

// WriteBytes allows for the buffers that a grid is compressed into while it is stored.
const WriteBytes = 2 << 20

// A backend holds objects by key. A missing object is [fs.ErrNotExist], but only
// while the folder or bucket that should hold it is there.
type backend interface {
	// check fails if the folder or bucket is not there, or cannot be used.
	check(ctx context.Context) error
	// write replaces an object with all that fill writes, durably, or not at all.
	write(ctx context.Context, key string, fill func(io.Writer) error) error
	// read opens at least the first length bytes of an object, or with -1 all of it.
	read(ctx context.Context, key string, length int64) (io.ReadCloser, error)
	// find returns nil if the object exists.
	find(ctx context.Context, key string) error
	remove(ctx context.Context, key string) error
	// list returns, in order, the first keys greater than after, and whether more follow.
	list(ctx context.Context, after string) (keys []string, more bool, err error)

	// create makes an object durably, or fails with [errTaken] if it exists. An error that
	// is not an [unsent] leaves open whether it was made.
	create(ctx context.Context, key string, content []byte) error
	// discard is like remove, but a power cut may undo it.
	discard(ctx context.Context, key string) error
	// The folders below end in a slash.

	// makeFolder readies a folder, and those above it, for objects.
	makeFolder(ctx context.Context, folder string) error
	// settle makes durable what can be seen of an object, or which objects a folder has.
	settle(key string) error
	// children visits in order the objects and folders in a folder, until visit returns
	// false. It may pass over those that are not greater than after.
	children(ctx context.Context, folder, after string, visit func(name string) bool) error
	io.Closer
}

// A Store is safe for many goroutines, and many processes may share its URL.
type Store struct {
	// Logger gets the causes of failures, which the returned errors leave out.
	// Set it before first use.
	Logger   *slog.Logger
	objects  backend
	inMemory bool
	// conditional is set once the backend has refused to create an object twice.
	conditional atomic.Bool

	failures   chan struct{}   // Wakes the monitor.
	open       context.Context // Ends at Close.
	markClosed context.CancelFunc
}

// Put stores a grid, whole or in [Bands], durably and returns its id. It writes even if the object exists,
// which heals a damaged one.
func (s *Store) Put(ctx context.Context, grid ...pathfind.Grid) (string, error) {
	id := ID(grid...)
	if err := s.writeGrid(ctx, id+keySuffix, grid); err != nil {
		return "", s.report(ctx, "put", id, err)
	}
	return id, nil
}

func (s *Store) writeGrid(ctx context.Context, key string, bands Bands) error {
	return s.writeObject(ctx, key, func(w io.Writer) error { return encode(w, bands) })
}

func (s *Store) writeObject(ctx context.Context, key string, fill func(io.Writer) error) error {
	dog := watch(ctx, writePatience)
	defer dog.stop()
	return s.objects.write(dog, key, func(w io.Writer) error { return fill(watchedWriter{w, dog}) })
}

// Get returns the grid with this id, whose values stay reserved with the meter.
// A grid of all 1s comes back as an open board.
func (s *Store) Get(ctx context.Context, meter work.Meter, id string) (pathfind.Grid, error) {
	if !ValidID(id) {
		return pathfind.Grid{}, ErrBadID
	}
	g, err := s.readGrid(ctx, meter, id+keySuffix, id)
	if errors.Is(err, fs.ErrNotExist) {
		return pathfind.Grid{}, ErrNotFound
	}
	if refused, ok := errors.AsType[meterError](err); ok {
		return pathfind.Grid{}, refused.error
	} else if err != nil {
		return pathfind.Grid{}, s.report(ctx, "get", id, err)
	}
	return g, nil
}

func (s *Store) readGrid(ctx context.Context, meter work.Meter, key, id string) (g pathfind.Grid, err error) {
	err = s.readObject(ctx, key, -1, func(from io.Reader) (err error) {
		g, err = decode(markingMeter{meter}, from, id)
		return err
	})
	return g, err
}

// readObject gives decode at least the first length bytes of an object, or with -1 all of it.
func (s *Store) readObject(ctx context.Context, key string, length int64, decode func(io.Reader) error) error {
	dog := watch(ctx, readPatience)
	defer dog.stop()
	object, err := s.objects.read(dog, key, length)
	if err != nil {
		return err
	}
	defer object.Close()
	return decode(watchedReader{object, dog})
}

// Exists reports whether there is an object for this id, without reading it.
func (s *Store) Exists(ctx context.Context, id string) (bool, error) {
	if !ValidID(id) {
		return false, ErrBadID
	}
	err := s.attempt(ctx, s.objects.find, id+keySuffix)
	if ignoreMissing(err) != nil {
		return false, s.report(ctx, "exists", id, err)
	}
	return err == nil, nil
}

// Delete removes the grid with this id, damaged or not.
func (s *Store) Delete(ctx context.Context, id string) error {
	switch found, err := s.Exists(ctx, id); {
	case err != nil:
		return err
	case !found:
		return ErrNotFound
	}
	err := ignoreMissing(s.attempt(ctx, s.objects.remove, id+keySuffix))
	if err == nil {
		return nil
	}
	// It may have taken effect all the same. Told to try again, the caller would
	// then hear that there never was such a grid.
	if errors.Is(s.attempt(ctx, s.objects.find, id+keySuffix), fs.ErrNotExist) {
		s.Logger.WarnContext(ctx, "store deleted a grid, but reported a failure", "id", id, "error", err)
		return nil
	}
	return s.report(ctx, "delete", id, err)
}

// attempt runs a short operation on an object, under a watchdog.
func (s *Store) attempt(ctx context.Context, operation func(context.Context, string) error, key string) error {
	dog := watch(ctx, readPatience)
	defer dog.stop()
	return operation(dog, key)
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Close releases the store's resources.
func (s *Store) Close() error {
	s.markClosed()
	return s.objects.Close()
}
