package store

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func open(t testing.TB, url string) *Store {
	t.Helper()
	s, err := Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func eachBackend(t *testing.T, test func(*testing.T, *Store)) {
	t.Run("mem", func(t *testing.T) { test(t, open(t, "mem://")) })
	t.Run("file", func(t *testing.T) { test(t, open(t, "file://"+t.TempDir())) })
	t.Run("s3", func(t *testing.T) { test(t, openS3(t, newMockBucket().serve)) })
}

func put(t *testing.T, s *Store, g pathfind.Grid) string {
	t.Helper()
	id, err := s.Put(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func get(t *testing.T, s *Store, id string) (pathfind.Grid, error) {
	return s.Get(t.Context(), work.HostOf(t.Context()), id)
}

func wantGrid(t *testing.T, s *Store, id string, want pathfind.Grid) {
	t.Helper()
	if got, err := get(t, s, id); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("Get did not return the %d × %d grid; error %v", want.Width, want.Height, err)
	}
}

func noise(width, height int) pathfind.Grid {
	g := pathfind.Grid{Width: width, Height: height, Cells: make([]byte, width*height)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(g.Cells)
	return g
}

func overwrite(t *testing.T, s *Store, key string, content []byte) {
	t.Helper()
	err := s.objects.write(t.Context(), key, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestGridsComeBackAsTheyWerePut(t *testing.T) {
	lateWall := pathfind.Grid{Width: 700, Height: 300, Cells: bytes.Repeat([]byte{1}, 700*300)}
	lateWall.Cells[len(lateWall.Cells)-1] = 0
	eachBackend(t, func(t *testing.T, s *Store) {
		for _, g := range []pathfind.Grid{sample, noise(1, 1), noise(256, 256), noise(257, 511), lateWall, {Width: 999, Height: 400}} {
			wantGrid(t, s, put(t, s, g), g)
		}
	})
}

func TestDelete(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *Store) {
		id := put(t, s, sample)
		if found, err := s.Exists(t.Context(), id); !found || err != nil {
			t.Errorf("before: Exists = %v, %v", found, err)
		}
		if err := s.Delete(t.Context(), id); err != nil {
			t.Fatal(err)
		}
		wantAbsent(t, s, id)
	})
}

func wantAbsent(t *testing.T, s *Store, id string) {
	t.Helper()
	if found, err := s.Exists(t.Context(), id); found || err != nil {
		t.Errorf("Exists = %v, %v", found, err)
	}
	if _, err := get(t, s, id); !errors.Is(err, ErrNotFound) {
		t.Errorf("Get: %v", err)
	}
	if err := s.Delete(t.Context(), id); !errors.Is(err, ErrNotFound) {
		t.Errorf("Delete: %v", err)
	}
	if page, _, err := s.List(t.Context(), 10, ""); len(page) != 0 || err != nil {
		t.Errorf("List = %v, %v", page, err)
	}
}

func TestPutHealsDamage(t *testing.T) {
	other := noise(4, 3)
	eachBackend(t, func(t *testing.T, s *Store) {
		for _, content := range [][]byte{nil, []byte("not a grid"), sampleBytes(t)} {
			overwrite(t, s, ID(other)+keySuffix, content)
			if _, err := get(t, s, ID(other)); !errors.Is(err, ErrDamaged) {
				t.Fatalf("%q gave %v", content, err)
			}
			if page, _, err := s.List(t.Context(), 10, ""); len(page) != 1 || err != nil {
				t.Fatalf("with %q, List = %v, %v", content, page, err)
			}
			wantGrid(t, s, put(t, s, other), other)
		}
	})
}

func TestMalformedIDsNeverReachStorage(t *testing.T) {
	s := &Store{} // Any use of its backend would panic.
	for _, id := range []string{"x", "../" + sampleID[3:], strings.ToUpper(sampleID), sampleID[1:], sampleID + "0", sampleID[:30] + "/" + sampleID[31:]} {
		_, getErr := get(t, s, id)
		_, existsErr := s.Exists(t.Context(), id)
		for _, err := range []error{getErr, existsErr, s.Delete(t.Context(), id)} {
			if !errors.Is(err, ErrBadID) {
				t.Errorf("%q gave %v", id, err)
			}
		}
		if _, _, err := s.List(t.Context(), 1, id); !errors.Is(err, ErrBadToken) {
			t.Errorf("token %q gave %v", id, err)
		}
	}
}

func TestListPagesThroughGridsAlone(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *Store) {
		var want []Entry
		for width := 1; width <= 6; width++ {
			want = append(want, Entry{put(t, s, noise(width, 2)), width, 2})
		}
		slices.SortFunc(want, func(a, b Entry) int { return strings.Compare(a.ID, b.ID) })
		overwrite(t, s, "0-notes.grid", nil)
		overwrite(t, s, want[2].ID+".grid.17f.tmp", nil)

		for size := 1; size <= 7; size++ {
			token := ""
			for wantPage := range slices.Chunk(want, size) {
				page, next, err := s.List(t.Context(), size, token)
				if err != nil || !slices.Equal(page, wantPage) {
					t.Fatalf("size %d: got %v, %v; want %v", size, page, err, wantPage)
				}
				token = next
			}
			if token != "" {
				t.Errorf("size %d: the last page has a token", size)
			}
		}
	})
}

func TestSkippingForeignKeysSkipsNoGrid(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	word := func(letters string, length int) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = letters[rng.IntN(len(letters))]
		}
		return string(text)
	}
	for range 100_000 {
		id := word("09af", idLength)
		key := id[:rng.IntN(idLength+1)] + word("./019:`abfg~\xff", rng.IntN(4))
		after, more := skipForeign(key)
		if gridKey := id + keySuffix; more && after < key || gridKey > key && (!more || gridKey <= after) {
			t.Fatalf("from %q it goes to %q, %v, with the grid %s", key, after, more, id)
		}
	}
}

func TestGetAnswersToTheMeter(t *testing.T) {
	s := open(t, "mem://")
	id := put(t, s, sample)
	if _, err := s.Get(t.Context(), &countingMeter{limit: 11}, id); !errors.Is(err, errOverLimit) {
		t.Errorf("with too little memory: %v", err)
	}
	meter := &countingMeter{limit: 12}
	if _, err := s.Get(t.Context(), meter, id); err != nil || meter.reserved != 12 {
		t.Errorf("reserved %d bytes, with error %v", meter.reserved, err)
	}
}

func TestCancelledPutStoresNothing(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *Store) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := s.Put(ctx, sample); !errors.Is(err, context.Canceled) {
			t.Errorf("Put: %v", err)
		}
		wantAbsent(t, s, sampleID)
	})
}

func TestBadURLs(t *testing.T) {
	for url, hint := range map[string]string{
		"/data/grids":           "file:///DIR",
		"gs://bucket":           "file:///DIR",
		"file://data/grids":     "file:///ABSOLUTE",
		"file:///data/maps#2":   "%23",
		"s3://bucket/folder":    "prefix=",
		"s3://me:secret@bucket": "AWS_ACCESS_KEY_ID",
		"file://./store.go":     "not a directory",
	} {
		_, err := Open(t.Context(), url)
		if err == nil || !strings.Contains(err.Error(), hint) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v, want a mention of %q", url, err, hint)
		}
	}
}
