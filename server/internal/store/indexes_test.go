package store

import (
	"io"
	"io/fs"
	"testing"
)

func TestIndexesGoWithTheirOwnerAlone(t *testing.T) {
	id := ID(sample)
	owners := []IndexOwner{GridOwner(id), MapOwner(id + ".a"), MapOwner(id), MapOwner("a"), MapOwner("a.b")}
	eachBackend(t, func(t *testing.T, s *Store) {
		for _, owner := range owners {
			if err := s.SaveIndex(t.Context(), owner, "rules", func(w io.Writer) error { _, err := w.Write([]byte(owner)); return err }); err != nil {
				t.Fatal(err)
			}
		}
		for _, owner := range owners {
			var content []byte
			read := func(r io.Reader) (err error) { content, err = io.ReadAll(r); return err }
			if err := s.ReadIndex(t.Context(), owner, "rules", read); err != nil || string(content) != string(owner) {
				t.Fatalf("%s: got %q and %v", owner, content, err)
			}
			wantError(t, s.DiscardIndexes(t.Context(), owner), nil)
			wantError(t, s.ReadIndex(t.Context(), owner, "rules", read), fs.ErrNotExist)
		}
	})
}
