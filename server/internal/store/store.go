// Package store keeps grids in a folder, in memory or in an S3 bucket.
//
// A grid's id is a hash of its content. So an object never changes meaning,
// writers need no lock, and every read is checked against the id it asked for.
package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

// keySuffix follows the id in an object's key.
const keySuffix = ".grid"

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
	io.Closer
}

// A Store is safe for many goroutines, and many processes may share its URL.
type Store struct {
	// Logger gets the causes of failures, which the returned errors leave out.
	// Set it before first use.
	Logger  *slog.Logger
	objects backend

	failures   chan struct{}   // Wakes the monitor.
	open       context.Context // Ends at Close.
	markClosed context.CancelFunc
}

// Put stores g durably and returns its id. It writes even if the object exists,
// which heals a damaged one.
func (s *Store) Put(ctx context.Context, g pathfind.Grid) (string, error) {
	id := ID(g)
	dog := watch(ctx, writePatience)
	defer dog.stop()
	err := s.objects.write(dog, id+keySuffix, func(w io.Writer) error {
		return encode(watchedWriter{w, dog}, g)
	})
	if err != nil {
		return "", s.report(ctx, "put", id, err)
	}
	return id, nil
}

// Get returns the grid with this id, whose values stay reserved with the meter.
// A grid of all 1s comes back as an open board.
func (s *Store) Get(ctx context.Context, meter work.Meter, id string) (pathfind.Grid, error) {
	if !ValidID(id) {
		return pathfind.Grid{}, ErrBadID
	}
	dog := watch(ctx, readPatience)
	defer dog.stop()
	object, err := s.objects.read(dog, id+keySuffix, -1)
	if errors.Is(err, fs.ErrNotExist) {
		return pathfind.Grid{}, ErrNotFound
	}
	if err != nil {
		return pathfind.Grid{}, s.report(ctx, "get", id, err)
	}
	defer object.Close()
	g, err := decode(meter, watchedReader{object, dog}, id)
	if errors.Is(err, ErrDamaged) || errors.Is(err, ErrUnavailable) {
		return pathfind.Grid{}, s.report(ctx, "get", id, err)
	}
	return g, err
}

// Exists reports whether there is an object for this id, without reading it.
func (s *Store) Exists(ctx context.Context, id string) (bool, error) {
	if !ValidID(id) {
		return false, ErrBadID
	}
	err := s.attempt(ctx, s.objects.find, id)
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
	err := ignoreMissing(s.attempt(ctx, s.objects.remove, id))
	if err == nil {
		return nil
	}
	// It may have taken effect all the same. Told to try again, the caller would
	// then hear that there never was such a grid.
	if errors.Is(s.attempt(ctx, s.objects.find, id), fs.ErrNotExist) {
		s.Logger.WarnContext(ctx, "store deleted a grid, but reported a failure", "id", id, "error", err)
		return nil
	}
	return s.report(ctx, "delete", id, err)
}

// attempt runs a short operation on a grid's object, under a watchdog.
func (s *Store) attempt(ctx context.Context, operation func(context.Context, string) error, id string) error {
	dog := watch(ctx, readPatience)
	defer dog.stop()
	return operation(dog, id+keySuffix)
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
