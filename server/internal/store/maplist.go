package store

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
)

// A MapEntry describes a map. Its size is 0 × 0 if its last record is damaged.
type MapEntry struct {
	Name          string
	Revision      uint64
	Width, Height int
}

// ListMaps is like [Store.List] for maps, in order of name.
func (s *Store) ListMaps(ctx context.Context, size int, token string) (page []MapEntry, next string, err error) {
	if token != "" && !ValidName(token) {
		return nil, "", ErrBadToken
	}
	// Deleted maps keep their folders, so one round may not fill the page.
	for after, more := token, true; more && len(page) <= size; {
		wanted := max(size+1-len(page), headerReaders)
		names, err := s.mapNames(ctx, after, wanted)
		entries := make([]MapEntry, len(names))
		if err == nil {
			err = inParallel(ctx, len(names), headerReaders, func(ctx context.Context, i int) (err error) {
				entries[i], err = s.describeMap(ctx, names[i])
				return err
			})
		}
		if err != nil {
			return nil, "", s.report(ctx, "list maps", token, err)
		}
		more = len(names) == wanted
		if more {
			after = names[wanted-1]
		}
		page = append(page, slices.DeleteFunc(entries, func(e MapEntry) bool { return e.Name == "" })...)
	}
	if len(page) > size {
		page, next = page[:size], page[size-1].Name
	}
	return page, next, nil
}

func (s *Store) mapNames(ctx context.Context, after string, limit int) (names []string, err error) {
	err = s.eachChild(ctx, mapsFolder, after, func(folder string) bool {
		if name, isMap := strings.CutSuffix(folder, mapSuffix); isMap && ValidName(name) && name > after {
			names = append(names, name)
		}
		return len(names) < limit
	})
	return names, err
}

// describeMap reads the header of a map's newest record. The entry is empty if there is no map.
func (s *Store) describeMap(ctx context.Context, name string) (MapEntry, error) {
	for missing := uint64(0); ; {
		revision, hasSlots, err := s.newestRecord(ctx, name)
		if err != nil || revision == missing {
			return MapEntry{}, err
		}
		head, err := s.recordHeader(ctx, name, revision, hasSlots)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			missing = revision // The map has moved on.
		case isUnreadable(err):
			return MapEntry{Name: name, Revision: revision}, nil
		case err != nil || head.Kind == deleteKind:
			return MapEntry{}, err
		default:
			return MapEntry{name, revision, int(head.Width), int(head.Height)}, nil
		}
	}
}
