package solver

import (
	"bytes"
	"errors"
	"hash/fnv"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"example.com/gridpath/server/internal/engine/enginetest"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/index/snapshot"
	"example.com/gridpath/server/internal/route"
	"example.com/gridpath/server/internal/work"
)

func prepareAndSave(t *testing.T, s *Solver) []byte {
	t.Helper()
	var saved bytes.Buffer
	if err := errors.Join(s.Prepare(work.NewTeam(t.Context())), s.SaveIndex(work.HostOf(t.Context()), &saved)); err != nil {
		t.Fatal(err)
	}
	return saved.Bytes()
}

func TestALoadedIndexDoesTheSameWork(t *testing.T) {
	for _, kind := range indexKinds {
		t.Run(kind.name, func(t *testing.T) {
			built, q := scattered(t, 64, kind.change)
			loaded, _ := scattered(t, 64, kind.change)
			saved, meter := prepareAndSave(t, built), &enginetest.Meter{}
			if err := loaded.LoadIndex(meter, bytes.NewReader(saved)); err != nil || meter.Held != 0 {
				t.Fatalf("%v, with %d bytes reserved", err, meter.Held)
			}
			held := func(s *Solver) int64 { return s.index.peek().bytes() + s.marks.peek().Bytes() }
			if again := prepareAndSave(t, loaded); !bytes.Equal(again, saved) || held(loaded) != held(built) {
				t.Errorf("it saves as %d bytes and holds %d, want %d and %d", len(again), held(loaded), len(saved), held(built))
			}
			want, _ := built.NewSession(meter).Solve(&q, route.Fastest)
			if got, err := loaded.NewSession(meter).Solve(&q, route.Fastest); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, %v, want %+v", got, err, want)
			}
		})
	}
}

func TestADamagedIndexIsRefused(t *testing.T) {
	for _, kind := range indexKinds {
		built, _ := scattered(t, 20, kind.change)
		s, _ := scattered(t, 20, kind.change)
		saved := prepareAndSave(t, built)
		for at := 0; at < len(saved); at += 1 + at/16 {
			flipped := slices.Clone(saved)
			flipped[at] ^= 1 << (at % 8)
			for _, damaged := range [][]byte{flipped, saved[:at], saved[:len(saved)-1-at], slices.Delete(slices.Clone(saved), at, at+1)} {
				if err := s.LoadIndex(work.HostOf(t.Context()), bytes.NewReader(damaged)); !errors.Is(err, snapshot.ErrDamaged) || s.index.ready() {
					t.Fatalf("%s, damaged at byte %d of %d: %v", kind.name, at, len(saved), err)
				}
			}
		}
		enginetest.FailAtEachStep(t, func(meter work.Meter) error { return s.LoadIndex(meter, bytes.NewReader(saved)) })
	}
}

func TestAnotherMapsIndexIsRefused(t *testing.T) {
	meter, weighted := work.HostOf(t.Context()), func(r *grid.Rules) { r.Terrain = []grid.Terrain{{Value: 0, Weight: 5}} }
	s, _ := scattered(t, 20, weighted)
	saved := prepareAndSave(t, s)
	edited, _ := s.Edited(meter, []grid.Edit{{Rect: grid.Rect{Bottom: 1, Right: 1}, Value: 0}})
	if err := edited.SaveIndex(meter, new(bytes.Buffer)); !errors.Is(err, ErrNotBuiltHere) {
		t.Errorf("saving after an edit gives %v", err)
	}
	larger, _ := scattered(t, 21, weighted)
	dearer, _ := scattered(t, 20, func(r *grid.Rules) { weighted(r); r.StepCost = 2 })
	for name, other := range map[string]*Solver{"edited": edited, "larger": larger, "dearer": dearer} {
		if err := other.LoadIndex(meter, bytes.NewReader(saved)); !errors.Is(err, ErrOtherMap) {
			t.Errorf("the %s map gives %v", name, err)
		}
	}
	var newer bytes.Buffer
	stream := snapshot.Saving(meter, &newer)
	snapshot.Value(stream, &[2]uint64{savedVersion + 1, 8})
	if err := errors.Join(stream.Close(), s.LoadIndex(meter, &newer)); !errors.Is(err, ErrOtherVersion) {
		t.Errorf("another version gives %v", err)
	}
}

func TestTheVersionChangesWithWhatIsSaved(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("other processors round differently")
	}
	rooms, meter := &grid.Grid{Width: 60, Height: 60, Values: make([]byte, 60*60)}, work.HostOf(t.Context())
	for i := range rooms.Values {
		if row, col := i/60%10, i%10; min(row, col) > 0 || max(row, col) == 4 {
			rooms.Values[i] = 1
		}
	}
	hash := fnv.New64()
	stream := snapshot.Saving(meter, hash)
	for _, kind := range indexKinds {
		specks, _ := scattered(t, 40, kind.change)
		walls, _ := compile(meter, rooms, specks.World().Rules)
		linked := new(*rooms)
		linked.Links = []grid.Link{{From: grid.Cell{Row: 5, Col: 5}, To: grid.Cell{Row: 42, Col: 53}, Cost: 1}}
		stairs, _ := compile(meter, linked, specks.World().Rules)
		for _, s := range []*Solver{specks, walls, stairs} {
			prepareAndSave(t, s)
			s.index.peek().save(stream, s.marks.peek())
		}
	}
	if err := stream.Close(); err != nil || hash.Sum64() != savedVersion {
		t.Errorf("older indexes must not load: set savedVersion to %#x (%v)", hash.Sum64(), err)
	}
}
