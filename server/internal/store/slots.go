package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"example.com/gridpath/server/internal/work"
)

// On a file system, making a file durable costs several times what overwriting a sector
// does. So a folder keeps small records in the slots of a shared file. A slot is a sector,
// which neither a kill nor a power cut tears, and it is filled only while it is all zeros.
const (
	slotBytes    = 512
	slotsPerFile = 64
	slotsSuffix  = ".slots"
)

var (
	emptySlot = make([]byte, slotBytes)
	// A spilledSlot sends all the writers of its revision to race for a file instead.
	spilledSlot = slices.Concat([]byte{'>'}, emptySlot[1:])
)

func slotsKey(name string, revision uint64) string {
	return fmt.Sprintf("%s%020d%s", mapFolder(name), revision-revision%slotsPerFile, slotsSuffix)
}

func slotOffset(revision uint64) int { return int(revision%slotsPerFile) * slotBytes }

func holdsRecord(slot []byte) bool {
	return !bytes.HasPrefix(emptySlot, slot) && !bytes.Equal(slot, spilledSlot)
}

// createRecord is like create. Unless the record before is known to be durable, it first
// makes it so, since a power cut must leave no gap in the log.
func (f *folder) createRecord(ctx context.Context, name string, revision uint64, content []byte, followsDurable bool) error {
	if err := f.confirm(nil); err != nil {
		return unsent{err}
	}
	file, err := os.OpenFile(f.path(slotsKey(name, revision)), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return unsent{f.confirm(err)}
	}
	defer file.Close()
	if err := awaitLock(ctx, file, exclusive); err != nil {
		return unsent{err}
	}
	spilled, err := f.fillSlot(file, name, revision, content, followsDurable)
	switch err := cmp.Or(err, unlock(file)); {
	case err != nil:
		return err
	case spilled:
		return f.create(ctx, recordKey(name, revision), content)
	}
	return f.syncSlots(file)
}

// fillSlot needs the file's lock. It reports whether the record must go in a file of its own.
func (f *folder) fillSlot(file *os.File, name string, revision uint64, content []byte, followsDurable bool) (spilled bool, _ error) {
	slot, offset := make([]byte, slotBytes), slotOffset(revision)
	_, err := file.ReadAt(slot, int64(offset))
	if holdsRecord(slot) {
		return false, errTaken
	}
	if errors.Is(err, io.EOF) {
		// The file is new. Writing all of it now leaves later syncs nothing to allocate.
		slot, err = make([]byte, slotsPerFile*slotBytes-offset), f.settle(mapFolder(name))
	}
	if err == nil && !followsDurable {
		err = f.settleRecord(name, revision-1)
	}
	if err != nil {
		return false, unsent{err}
	}
	spilled = len(content) > slotBytes || bytes.Equal(slot, spilledSlot)
	if spilled {
		content = spilledSlot
	}
	copy(slot, content)
	_, err = file.WriteAt(slot, int64(offset))
	return spilled, err
}

// settleRecord makes durable a record that can be seen, and so all before it.
func (f *folder) settleRecord(name string, revision uint64) error {
	return cmp.Or(f.settle(slotsKey(name, revision)), f.settle(mapFolder(name)))
}

// awaitLock polls, because nothing could interrupt a wait for a frozen process.
func awaitLock(ctx context.Context, file *os.File, mode lockMode) error {
	const firstPause, longestPause = 50 * time.Microsecond, 10 * time.Millisecond
	for pause, waited := firstPause, time.Duration(0); waited < readPatience; pause = min(2*pause, longestPause) {
		locked, err := tryLock(file, mode)
		if locked || err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		time.Sleep(pause)
		waited += pause
	}
	return fmt.Errorf("another process keeps %s locked", file.Name())
}

// awaitSlotWriter returns once whoever was filling a slot of a file has done so.
func (f *folder) awaitSlotWriter(ctx context.Context, key string) error {
	file, err := os.Open(f.path(key))
	if err != nil {
		return ignoreMissing(f.confirm(err))
	}
	defer file.Close()
	return awaitLock(ctx, file, shared)
}

// readSlots returns the slots of a revision's file from its own on. A missing file has none.
func (s *Store) readSlots(ctx context.Context, name string, revision uint64) (slots [][]byte, err error) {
	err = s.readObject(ctx, slotsKey(name, revision), -1, func(from io.Reader) error {
		content := make([]byte, slotsPerFile*slotBytes)
		if _, err := io.ReadFull(from, content); errors.Is(err, ErrUnavailable) {
			return err
		}
		slots = slices.Collect(slices.Chunk(content[slotOffset(revision):], slotBytes))
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slots, err
}

// slotRecords returns the records from a revision on that lie side by side in one file's slots.
func (s *Store) slotRecords(ctx context.Context, meter work.Meter, name string, revision uint64) ([]*record, error) {
	records, err := s.decodeSlots(ctx, meter, name, revision)
	if f, isFolder := s.objects.(*folder); isFolder && errors.Is(err, ErrDamaged) {
		// Readers take no lock, and so may see half of a write.
		if err := f.awaitSlotWriter(ctx, slotsKey(name, revision)); err != nil {
			return nil, err
		}
		return s.decodeSlots(ctx, meter, name, revision)
	}
	return records, err
}

// decodeSlots reports a fault only in the first slot, and otherwise stops before it.
func (s *Store) decodeSlots(ctx context.Context, meter work.Meter, name string, revision uint64) (records []*record, _ error) {
	slots, err := s.readSlots(ctx, name, revision)
	for i := 0; i < len(slots) && holdsRecord(slots[i]) && err == nil; i++ {
		var r *record
		r, err = decodeRecord(markingMeter{meter}, bytes.NewReader(slots[i]))
		if err == nil {
			r.inSlot = true
			records = append(records, r)
		}
	}
	if len(records) > 0 {
		return records, nil
	}
	return nil, err
}
