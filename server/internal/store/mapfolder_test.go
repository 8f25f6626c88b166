package store

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gridpath/server/pathfind"
)

// filesIn returns the files of a store's maps, by key.
func filesIn(tb testing.TB, dir string) map[string][]byte {
	files := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(dir), "maps", func(key string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[key], err = os.ReadFile(filepath.Join(dir, key))
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

// The sample has a checkpoint with an edit in it, and then a record in a slot and one in a file.
// No release may change it.
func TestMapFormatVersion1Opens(t *testing.T) {
	const dir = "testdata/v1"
	want := pathfind.Grid{Width: 4, Height: 3, Cells: []byte{9, 9, 1, 1, 9, 9, 2, 3, 1, 0, 1, 7}}
	eachBackend(t, func(t *testing.T, s *Store) {
		if err := s.prepareFolders(t.Context(), world); err != nil {
			t.Fatal(err)
		}
		for key, content := range filesIn(t, dir) {
			overwrite(t, s, key, content)
		}
		r := newReplica(t, s)
		r.want(4, want)
		page, _, err := s.ListMaps(t.Context(), 10, "")
		if err != nil || !slices.Equal(page, []MapEntry{{world, 4, 4, 3}}) {
			t.Errorf("ListMaps = %v, %v", page, err)
		}
		if repeat, next := r.write(setCell(0, 0, 0).as(2)), r.write(setCell(0, 0, 5)); repeat != 2 || next != 5 {
			t.Errorf("a repeat gave revision %d, and a new write %d", repeat, next)
		}
		newReplica(t, s).want(5, after(want, setCell(0, 0, 5)))
	})
}

func TestABucketCopiedToAFolderGoesOn(t *testing.T) {
	bucket, dir := newMockBucket(), t.TempDir()
	original := newReplica(t, openS3(t, bucket.serve))
	original.write(Write{Grid: &sample})
	original.write(setCell(0, 0, 5))
	copied := open(t, "file://"+dir)
	original.must(copied.prepareFolders(t.Context(), world))
	for key, content := range bucket.swap(nil) {
		overwrite(t, copied, strings.TrimPrefix(key, "maps/"), content)
	}
	newReplica(t, copied).write(setCell(0, 1, 6))
	newReplica(t, copied).want(3, after(after(sample, setCell(0, 0, 5)), setCell(0, 1, 6)))
}

// A power cut keeps only what was synced, so the order is the guarantee.
func TestRecordsAreSyncedInOrder(t *testing.T) {
	dir := t.TempDir()
	s := open(t, "file://"+dir)
	first := newReplica(t, s)
	first.write(Write{Grid: &sample})
	second := newReplica(t, s)
	for first.head.Revision() < slotsPerFile-2 {
		first.write(setCell(0, 0, 1))
	}
	type syncing struct {
		file   string
		newest uint64
	}
	var synced []syncing
	note := func(f *os.File) error {
		newest, _, err := s.newestRecord(t.Context(), world)
		synced = append(synced, syncing{strings.TrimLeft(filepath.Base(f.Name()), "0"), newest})
		return err
	}
	s.objects.(*folder).sync, s.objects.(*folder).syncSlots = note, note
	const mapDir, older, newer = world + mapSuffix, ".slots", "64.slots"
	for _, step := range []struct {
		what string
		do   func()
		want []syncing
	}{
		{"after another's record", func() { second.write(setCell(0, 0, 2)) }, []syncing{{older, 62}, {mapDir, 62}, {older, 63}}},
		{"in a new file", func() { second.write(setCell(0, 0, 3)) }, []syncing{{mapDir, 63}, {newer, 64}}},
		{"after its own record", func() { second.write(setCell(0, 0, 4)) }, []syncing{{newer, 65}}},
		{"reading", func() { first.want(65, after(sample, setCell(0, 0, 4))) }, []syncing{{newer, 65}, {mapDir, 65}}},
	} {
		synced = nil
		step.do()
		if !slices.Equal(synced, step.want) {
			t.Errorf("%s: synced %v, want %v", step.what, synced, step.want)
		}
	}
}

func TestAHeldLockStopsWritersAndNotReaders(t *testing.T) {
	dir := t.TempDir()
	r := newReplica(t, open(t, "file://"+dir))
	r.write(Write{Grid: &sample})
	file, err := os.OpenFile(filepath.Join(dir, slotsKey(world, 2)), os.O_RDWR, 0)
	r.must(err)
	defer file.Close()
	r.must(awaitLock(t.Context(), file, exclusive))

	newReplica(t, r.Store).want(1, sample)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, _, err = r.WriteMap(ctx, r.meter, r.head, setCell(0, 0, 5))
	if !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, ErrUnsure) {
		t.Fatal(err)
	}

	// The holder dies, having claimed the slot for a large record that it never made.
	_, err = file.WriteAt(spilledSlot, int64(slotOffset(2)))
	r.must(errors.Join(err, file.Close()))
	newReplica(t, r.Store).want(1, sample)
	r.write(setCell(0, 0, 6))
	newReplica(t, r.Store).want(2, after(sample, setCell(0, 0, 6)))
}

func TestDamageToAMapIsNoticedAndAPutHealsIt(t *testing.T) {
	files := filesIn(t, "testdata/v1")
	for key, sound := range files {
		first, end := 0, len(sound)
		if strings.HasSuffix(key, slotsSuffix) {
			first = slotOffset(3) // The checkpoint stands for those before.
			end = first + len(bytes.TrimRight(sound[first:][:slotBytes], "\x00"))
		} else if strings.HasSuffix(key, keySuffix) {
			end = headerSize // The grid's own tests cover the rest.
		}
		for at := first; at < end; at += 7 {
			s := openUnsynced(t, t.TempDir())
			r := newReplica(t, s)
			r.must(s.prepareFolders(t.Context(), world))
			for key, content := range files {
				overwrite(t, s, key, content)
			}
			damaged := bytes.Clone(sound)
			damaged[at] ^= 0x10
			overwrite(t, s, key, damaged)
			if _, err := r.cells(); !errors.Is(err, ErrDamaged) {
				t.Fatalf("byte %d of %s: %v", at, key, err)
			}
			_, _, err := s.HealMap(t.Context(), r.meter, world, Write{Grid: &sample})
			r.must(err)
			newReplica(t, s).want(5, sample)
		}
	}
}

func TestAGapInTheLogIsDamage(t *testing.T) {
	dir := t.TempDir()
	r := newReplica(t, openUnsynced(t, dir))
	r.write(Write{Grid: &sample})
	for range 2 * slotsPerFile {
		r.write(setCell(0, 0, 1))
	}
	r.must(os.Remove(filepath.Join(dir, slotsKey(world, slotsPerFile))))
	_, err := r.OpenMap(t.Context(), r.meter, world)
	wantError(t, err, ErrDamaged)
}

var edits = flag.Int("edits", 40_000, "how many edits TestAMapStaysSmall makes")

func TestAMapStaysSmall(t *testing.T) {
	const side, mostFiles, mostBytes = 512, 24, 3 << 20
	dir, random, model := t.TempDir(), rand.New(rand.NewPCG(1, 0)), noise(side, side)
	r := newReplica(t, openUnsynced(t, dir))
	r.write(Write{Grid: &model})
	for i := 1; i <= *edits; i++ {
		write := setCell(random.IntN(side), random.IntN(side), byte(i))
		r.must(model.Apply(write.Edits...))
		r.write(write)
		r.compactIfDue()
		if i%(*edits/10) != 0 {
			continue
		}
		files, size := filesIn(t, dir), 0
		for _, content := range files {
			size += len(content)
		}
		began := time.Now()
		newReplica(t, r.Store).want(uint64(i+1), model)
		t.Logf("after %d edits: %d files, %d KiB, opened in %v", i, len(files), size>>10, time.Since(began))
		if len(files) > mostFiles || size > mostBytes || r.head.Bytes() > mostBytes {
			t.Fatalf("after %d edits: %d files of %d bytes, and %d bytes in memory", i, len(files), size, r.head.Bytes())
		}
	}
}
