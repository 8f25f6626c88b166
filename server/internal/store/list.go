package store

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// headerReaders is how many objects a listing reads at once.
const headerReaders = 16

// An Entry describes a stored grid. Its size is 0 × 0 if its header is damaged.
type Entry struct {
	ID            string
	Width, Height int
}

// List returns up to size grids in order of id, where size is at least 1. The
// token is empty for the first page, and the one returned is empty on the last.
func (s *Store) List(ctx context.Context, size int, token string) (page []Entry, next string, err error) {
	if token != "" && !ValidID(token) {
		return nil, "", ErrBadToken
	}
	ids, err := s.ids(ctx, token, size+1)
	if err != nil {
		return nil, "", s.report(ctx, "list", token, err)
	}
	if len(ids) > size {
		ids, next = ids[:size], ids[size-1]
	}
	page, err = s.describeAll(ctx, ids)
	if err != nil {
		return nil, "", s.report(ctx, "list", token, err)
	}
	return page, next, nil
}

// ids returns up to limit ids that follow after, passing over other files.
func (s *Store) ids(ctx context.Context, after string, limit int) ([]string, error) {
	if after != "" {
		after += keySuffix
	}
	var ids []string
	for {
		dog := watch(ctx, readPatience)
		keys, more, err := s.objects.list(dog, after)
		dog.stop()
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			if id, isGrid := strings.CutSuffix(key, keySuffix); isGrid && ValidID(id) && len(ids) < limit {
				ids = append(ids, id)
			}
		}
		if !more || len(ids) == limit {
			return ids, nil
		}
		after, more = skipForeign(keys[len(keys)-1])
		if !more {
			return ids, nil
		}
	}
}

// skipForeign returns where a listing that has reached key may resume without
// missing a grid, and false if none can follow. So any number of keys such as
// "backup/..." cost one page.
func skipForeign(key string) (after string, more bool) {
	rest := strings.TrimLeft(key, idDigits)
	digits := key[:len(key)-len(rest)]
	switch {
	case rest == "" || len(digits) >= idLength:
		return key, true
	case rest[0] < '0':
		return digits + "0", true
	case rest[0] < 'a':
		return digits + "a", true
	case digits == "":
		return "", false
	}
	last := len(digits) - 1
	return digits[:last] + string(digits[last]+1), true
}

// describeAll leaves out the grids that were deleted since they were listed.
func (s *Store) describeAll(ctx context.Context, ids []string) ([]Entry, error) {
	entries := make([]Entry, len(ids))
	err := inParallel(ctx, len(ids), headerReaders, func(ctx context.Context, i int) error {
		entry := Entry{ID: ids[i]}
		err := s.readObject(ctx, entry.ID+keySuffix, headerSize, func(from io.Reader) (err error) {
			entry.Width, entry.Height, err = decodeSize(from)
			return err
		})
		if err != nil && !isUnreadable(err) {
			return ignoreMissing(err)
		}
		entries[i] = entry
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.ID == "" }), nil
}

// isUnreadable reports whether the failure to read a header is the object's own fault.
func isUnreadable(err error) bool {
	// S3 refuses any range of an empty object.
	return errors.Is(err, ErrDamaged) || errors.Is(err, ErrNewerFormat) || httpStatus(err) == http.StatusRequestedRangeNotSatisfiable
}

// inParallel runs a job for each index, up to limit at once, until one fails.
func inParallel(ctx context.Context, count, limit int, job func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(count, limit) {
		group.Go(func() (err error) {
			for i := int(taken.Add(1)) - 1; i < count && err == nil; i = int(taken.Add(1)) - 1 {
				err = cmp.Or(ctx.Err(), job(ctx, i))
			}
			return err
		})
	}
	return group.Wait()
}
