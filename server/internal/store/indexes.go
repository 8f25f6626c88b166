package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
)

// Saved indexes are only a cache, and check their own content. So a failure here is for the
// caller to log, and says nothing about the store's health.
const (
	indexesFolder = "indexes/"
	indexSuffix   = ".index"
	// maxIndexes bounds those of one grid or map, since any reader can have one built.
	maxIndexes = 4
)

// An IndexOwner is the stored grid or the map that an index was built for.
type IndexOwner string

// GridOwner takes a valid id.
func GridOwner(id string) IndexOwner { return IndexOwner(id + ".") }

// MapOwner takes a valid name.
func MapOwner(name string) IndexOwner { return IndexOwner(name + mapSuffix + ".") }

func (o IndexOwner) key(rules string) string {
	sum := sha256.Sum256([]byte(rules))
	return fmt.Sprintf("%s%s%x%s", indexesFolder, o, sum[:16], indexSuffix)
}

// Lasts reports whether the store outlives the process.
func (s *Store) Lasts() bool { return !s.inMemory }

// SaveIndex keeps all that fill writes as the index for some rules. It may drop those for others.
func (s *Store) SaveIndex(ctx context.Context, owner IndexOwner, rules string, fill func(io.Writer) error) error {
	key := owner.key(rules)
	if err := s.attempt(ctx, s.objects.makeFolder, indexesFolder); err != nil {
		return err
	}
	if err := s.writeObject(ctx, key, fill); err != nil {
		return err
	}
	others, err := s.indexKeys(ctx, owner)
	others = slices.DeleteFunc(others, func(other string) bool { return other == key })
	rand.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return errors.Join(err, s.discardAll(ctx, others[min(len(others), maxIndexes-1):]))
}

// ReadIndex gives decode what was saved, or fails with fs.ErrNotExist.
func (s *Store) ReadIndex(ctx context.Context, owner IndexOwner, rules string, decode func(io.Reader) error) error {
	return s.readObject(ctx, owner.key(rules), -1, decode)
}

// DiscardIndexes removes all of an owner's.
func (s *Store) DiscardIndexes(ctx context.Context, owner IndexOwner) error {
	keys, err := s.indexKeys(ctx, owner)
	return errors.Join(err, s.discardAll(ctx, keys))
}

func (s *Store) indexKeys(ctx context.Context, owner IndexOwner) (keys []string, _ error) {
	prefix := string(owner)
	err := s.eachChild(ctx, indexesFolder, prefix, func(file string) bool {
		rest, isOwn := strings.CutPrefix(file, prefix)
		// A map's name may begin with a grid's id.
		if isOwn && strings.HasSuffix(rest, indexSuffix) && !strings.Contains(rest, mapSuffix) {
			keys = append(keys, indexesFolder+file)
		}
		return isOwn || file < prefix
	})
	return keys, err
}
