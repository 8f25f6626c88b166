package store

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"

	"example.com/gridpath/server/pathfind"
)

// Replicas sleep for any length of time, so they write from behind checkpoints, folds and deletes.
func TestReplicasAgreeWithAModel(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *Store) {
		random := rand.New(rand.NewPCG(1, 0))
		replicas := []*replica{newReplica(t, s), newReplica(t, s), newReplica(t, s)}
		var model pathfind.Grid
		var revision uint64
		r, folds := replicas[0], 0
		for range 600 {
			if random.IntN(8) == 0 {
				r = replicas[random.IntN(len(replicas))]
			}
			var write Write
			switch choice := random.IntN(100); {
			case choice < 1 || model.Width == 0:
				write.Grid = new(noise(100+random.IntN(100), 150))
			case choice < 2: // a delete
			case choice < 10:
				r.compact()
				if r.head.base.Folded {
					folds++
				}
				continue
			case choice < 15:
				r.want(revision, model)
				continue
			case choice < 18:
				newReplica(t, s).want(revision, model)
				continue
			case choice < 40:
				write = repaint(model, random)
			default:
				write = setCell(random.IntN(model.Height), random.IntN(model.Width), byte(choice))
			}
			model, revision = after(model, write), revision+1
			if got := r.write(write); got != revision {
				t.Fatalf("a write made revision %d, want %d", got, revision)
			}
		}
		if folds == 0 {
			t.Error("no edits were ever folded")
		}
	})
}

func TestConcurrentWritersTakeTurns(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *Store) {
		const writers, each = 4, 40
		model := noise(each, 20)
		newReplica(t, s).write(Write{Grid: &model})
		made := make([]Write, 2+writers*each)
		var running sync.WaitGroup
		for row := range writers {
			r := newReplica(t, s)
			running.Go(func() {
				for col := range each {
					write := setCell(row, col, 7)
					if col%4 == 0 { // Records in slots and in files race for the same revisions.
						write.Edits = slices.Repeat(write.Edits, 50)
					}
					revision, err := r.try(write)
					if err == nil && col%16 == 4*row {
						err = r.tryCompact()
					}
					if err != nil {
						t.Error(err)
						return
					}
					made[revision] = write
				}
			})
		}
		running.Wait()
		for _, write := range made[2:] {
			model = after(model, write) // A revision that no write was told of deletes the model.
		}
		newReplica(t, s).want(1+writers*each, model)
	})
}

func TestConditionsAreJudgedByTheStoreAndNotByAnOldHead(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *Store) {
		busy, asleep := newReplica(t, s), func() *replica { return newReplica(t, s) }
		beforePut := []*replica{asleep(), asleep()}
		busy.write(Write{Grid: &sample}.ifAt(0))
		_, err := beforePut[0].try(Write{Grid: &sample}.ifAt(0))
		wantError(t, err, ErrWrongRevision)

		beforeEdit := asleep()
		beforePut[1].write(setCell(0, 0, 9).ifAt(1))
		_, err = beforeEdit.try(setCell(0, 0, 8).ifAt(1))
		wantError(t, err, ErrWrongRevision)
		busy.want(2, after(sample, setCell(0, 0, 9)))

		busy.write(Write{})
		busy.compact()
		_, err = beforeEdit.try(setCell(0, 0, 8))
		wantError(t, err, ErrNoMap)
		if revision := asleep().write(Write{Grid: &sample}.ifAt(0)); revision != 4 {
			t.Errorf("after a delete at revision 3, a put made revision %d", revision)
		}
	})
}

func TestARepeatedWriteAppliesOnce(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *Store) {
		first, asleep := newReplica(t, s), newReplica(t, s)
		writes := []Write{Write{Grid: &sample}.as(1), setCell(0, 0, 5).as(2).ifAt(1), Write{}.as(3), Write{Grid: &sample}.as(4), setCell(0, 0, 6).as(5)}
		for _, write := range writes {
			first.write(write)
		}
		for _, r := range []*replica{first, asleep, newReplica(t, s)} {
			for i, write := range writes {
				if revision := r.write(write); revision != uint64(i+1) {
					t.Errorf("the repeat of write %d gave revision %d", i+1, revision)
				}
			}
			first.compact()
		}
		newReplica(t, s).want(5, after(sample, writes[4]))
	})
}

// The key of its record is free again, and it takes it.
func TestAWriterThatSleptThroughACleanUpLosesNothing(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *Store) {
		sleeper := newReplica(t, s)
		sleeper.write(Write{Grid: &sample})
		busy := newReplica(t, s)
		for range 2 * slotsPerFile {
			busy.write(setCell(0, 0, 2))
		}
		busy.compact()
		sleeper.head.written = busy.head.written.AddDate(3000, 0, 0) // So it does not look first.
		revision := sleeper.write(setCell(0, 1, 3))
		busy.want(2+2*slotsPerFile, after(after(sample, setCell(0, 0, 2)), setCell(0, 1, 3)))
		if revision != busy.head.Revision() {
			t.Errorf("the sleeper was told revision %d", revision)
		}
	})
}

// Each request to S3 fails in turn, before or after it has had its effect.
func TestAWriteThatFailsAtAnyStepIsSafeToRepeat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	big := noise(600, 500)
	writes := []Write{Write{Grid: &sample}.as(1), setCell(0, 0, 5).as(2), Write{}.as(3), Write{Grid: &big}.as(4), repaint(big, random).as(5)}
	for _, tookEffect := range []bool{false, true} {
		for step, failed := 1, true; failed; step++ {
			bucket := &failingBucket{mockBucket: newMockBucket(), tookEffect: tookEffect}
			r := newReplica(t, openS3(t, bucket.serve))
			bucket.failIn.Store(int64(step))
			var model pathfind.Grid
			for i, write := range writes {
				revision, err := r.try(write)
				if err != nil {
					revision = r.write(write)
				}
				if revision != uint64(i+1) {
					t.Fatalf("failing at step %d, write %d made revision %d", step, i+1, revision)
				}
				model = after(model, write)
				_ = r.tryCompact()
			}
			failed = bucket.failIn.Swap(0) <= 0
			newReplica(t, r.Store).want(uint64(len(writes)), model)
		}
	}
}

func TestMapsNeedABucketThatHonoursConditions(t *testing.T) {
	bucket := newMockBucket()
	r := newReplica(t, openS3(t, func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("If-None-Match")
		bucket.serve(w, r)
	}))
	_, err := r.try(Write{Grid: &sample})
	if !errors.Is(err, ErrUnconditional) || errors.Is(err, ErrUnsure) {
		t.Error(err)
	}
	r.want(0, pathfind.Grid{})
}

func TestMapsAreListedInPagesWithoutTheDeleted(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *Store) {
		r := newReplica(t, s)
		var want []MapEntry
		for i, name := range []string{"0", "a", "a-", "a.", "a.b", "a0", "a_", "b", "con", "z"} {
			head, err := s.OpenMap(t.Context(), r.meter, name)
			r.must(err)
			r.head = head
			r.write(Write{Grid: new(noise(i+1, 2))})
			if i%3 == 2 {
				r.write(Write{})
			} else {
				want = append(want, MapEntry{name, r.write(setCell(0, 0, 1)), i + 1, 2})
			}
		}
		var got []MapEntry
		for token := ""; token != "" || got == nil; {
			page, next, err := s.ListMaps(t.Context(), 2, token)
			r.must(err)
			got, token = append(got, page...), next
		}
		if !slices.Equal(got, want) {
			t.Errorf("listed %v, want %v", got, want)
		}
		wantAbsent(t, s, sampleID)
	})
}
