package store

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"slices"
	"strings"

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
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(headerReaders)
	for i, id := range ids {
		group.Go(func() error {
			width, height, err := s.size(ctx, id)
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			entries[i] = Entry{id, width, height}
			// S3 refuses any range of an empty object.
			if errors.Is(err, ErrDamaged) || httpStatus(err) == http.StatusRequestedRangeNotSatisfiable {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.ID == "" }), nil
}

func (s *Store) size(ctx context.Context, id string) (width, height int, err error) {
	dog := watch(ctx, readPatience)
	defer dog.stop()
	object, err := s.objects.read(dog, id+keySuffix, headerSize)
	if err != nil {
		return 0, 0, err
	}
	defer object.Close()
	return decodeSize(watchedReader{object, dog})
}
