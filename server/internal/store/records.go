package store

import (
	"context"
	"io"
	"sync"

	"example.com/gridpath/server/internal/work"
)

// A record is an object of its own, or lies in a slot. A bucket has slots only if it was
// copied from a folder, and there they are read but never filled.

// createRecord fails with [errTaken] if the revision has a record.
func (s *Store) createRecord(ctx context.Context, name string, r *record, followsDurable bool) error {
	stored := r.encode()
	if f, isFolder := s.objects.(*folder); isFolder {
		r.inSlot = len(stored) <= slotBytes
		return f.createRecord(ctx, name, r.Revision, stored, followsDurable)
	}
	return s.createObject(ctx, recordKey(name, r.Revision), stored)
}

// settleRecords makes durable the records that a head has read.
func (s *Store) settleRecords(h *Head) error {
	if f, isFolder := s.objects.(*folder); isFolder {
		return f.settleRecord(h.name, h.revision)
	}
	return nil
}

// readOn returns the head after the records that follow it, which do not count yet.
func (s *Store) readOn(ctx context.Context, meter work.Meter, h *Head) (*Head, error) {
	_, isFolder := s.objects.(*folder)
	for start := h.revision; ; {
		var records []*record
		var err error
		if isFolder || h.maySeeSlots {
			records, err = s.slotRecords(ctx, meter, h.name, h.revision+1)
		}
		atEnd := false
		if len(records) == 0 && err == nil {
			// Few are expected, but in a bucket each takes a round trip.
			count := min(int(h.revision-start)/2+1, s.parallelism())
			records, err = s.objectRecords(ctx, meter, h.name, h.revision+1, count)
			atEnd = len(records) < count
		}
		if err == nil {
			h, err = h.followedBy(records...)
		}
		if err != nil || atEnd {
			return h, err
		}
	}
}

// parallelism is how many objects are worth reading or removing at once.
func (s *Store) parallelism() int {
	if _, isFolder := s.objects.(*folder); isFolder {
		return 1
	}
	return headerReaders
}

// objectRecords reads up to count records that are objects of their own, from a revision on.
func (s *Store) objectRecords(ctx context.Context, meter work.Meter, name string, first uint64, count int) ([]*record, error) {
	records, faults, shared := make([]*record, count), make([]error, count), &sharedMeter{Meter: meter}
	read := func(i int) { records[i], faults[i] = s.readRecord(ctx, shared, recordKey(name, first+uint64(i))) }
	var readers sync.WaitGroup
	for i := 1; i < count; i++ {
		readers.Go(func() { read(i) })
	}
	read(0)
	readers.Wait()
	for i, fault := range faults {
		if fault != nil {
			return records[:i], ignoreMissing(fault)
		}
	}
	return records, nil
}

// A sharedMeter lets several goroutines reserve memory.
type sharedMeter struct {
	work.Meter
	mu sync.Mutex
}

func (m *sharedMeter) Reserve(bytes int64) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.Meter.Reserve(bytes)
}

func (s *Store) readRecord(ctx context.Context, meter work.Meter, key string) (r *record, err error) {
	err = s.readObject(ctx, key, -1, func(from io.Reader) (err error) {
		r, err = decodeRecord(markingMeter{meter}, from)
		return err
	})
	return r, err
}

// newestRecord returns the highest revision that has a record, sound or not, and whether
// the map has slots.
func (s *Store) newestRecord(ctx context.Context, name string) (newest uint64, hasSlots bool, _ error) {
	var lastFile uint64
	err := s.eachChild(ctx, mapFolder(name), "", func(file string) bool {
		switch number, rest := splitNumber(file); rest {
		case recordSuffix:
			newest = max(newest, number)
		case slotsSuffix:
			lastFile, hasSlots = max(lastFile, number), true
		}
		return true
	})
	if err != nil || !hasSlots {
		return newest, false, err
	}
	// A file is made only for the record after one that exists.
	newest = max(newest, max(lastFile, 1)-1)
	slots, err := s.readSlots(ctx, name, lastFile)
	for i, slot := range slots {
		if holdsRecord(slot) {
			newest = max(newest, lastFile+uint64(i))
		}
	}
	return newest, true, err
}

// recordHeader fails with fs.ErrNotExist if the revision has no record.
func (s *Store) recordHeader(ctx context.Context, name string, revision uint64, hasSlots bool) (head mapHeader, _ error) {
	if hasSlots {
		records, err := s.slotRecords(ctx, &work.Unlimited{Context: ctx}, name, revision)
		if err != nil {
			return head, err
		} else if len(records) > 0 {
			return records[0].mapHeader, nil
		}
	}
	err := s.readObject(ctx, recordKey(name, revision), int64(mapHeaderSize), func(from io.Reader) (err error) {
		head, err = decodeMapHeader(from)
		return err
	})
	return head, err
}
