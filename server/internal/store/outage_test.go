package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// tryEverything returns the error of each operation on the sample, by name.
func tryEverything(t *testing.T, s *Store) map[string]error {
	errs := map[string]error{}
	_, errs["Put"] = s.Put(t.Context(), sample)
	_, errs["Get"] = get(t, s, sampleID)
	_, errs["Exists"] = s.Exists(t.Context(), sampleID)
	_, _, errs["List"] = s.List(t.Context(), 10, "")
	errs["Delete"] = s.Delete(t.Context(), sampleID)
	return errs
}

// wantOutage checks that a store is down between vanish and restore, and loses nothing.
func wantOutage(t *testing.T, s *Store, vanish, restore func()) {
	t.Helper()
	put(t, s, sample)
	reports := make(chan bool, 8)
	if err := s.Monitor(t.Context(), func(up bool) { reports <- up }); err != nil {
		t.Fatal(err)
	}
	await := func(want bool) {
		t.Helper()
		select {
		case up := <-reports:
			if up != want {
				t.Fatalf("up is reported as %v", up)
			}
		case <-time.After(time.Minute):
			t.Fatalf("up is never reported as %v", want)
		}
	}
	await(true)
	vanish()
	for operation, err := range tryEverything(t, s) {
		if !errors.Is(err, errGone) || !errors.Is(err, ErrUnavailable) {
			t.Errorf("%s: %v", operation, err)
		}
	}
	await(false)
	restore()
	wantGrid(t, s, sampleID, sample)
	await(true)
}

// hung is a backend that never answers a read, nor a check while it is stuck.
type hung struct {
	backend
	stuck *atomic.Bool
}

func (hung) read(ctx context.Context, _ string, _ int64) (io.ReadCloser, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

// check heeds no context, like a file system.
func (h hung) check(context.Context) error {
	for h.stuck.Load() {
		time.Sleep(time.Second)
	}
	return nil
}

func TestStoreThatHangsIsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stuck, up atomic.Bool
		s := open(t, "mem://")
		s.objects = hung{s.objects, &stuck}
		if err := s.Monitor(t.Context(), up.Store); err != nil {
			t.Fatal(err)
		}
		if _, err := get(t, s, sampleID); !errors.Is(err, ErrUnavailable) {
			t.Errorf("Get: %v", err)
		}
		for _, hangs := range []bool{true, false} {
			stuck.Store(hangs)
			time.Sleep(2 * readPatience)
			if up.Load() == hangs {
				t.Errorf("up is %v while hanging is too", hangs)
			}
		}
	})
}

// slow is a backend that takes a second over each page of a listing.
type slow struct{ backend }

func (s slow) list(ctx context.Context, after string) ([]string, bool, error) {
	time.Sleep(time.Second)
	return s.backend.list(ctx, after)
}

func TestLongListingThatMakesProgressIsNoOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, "mem://")
		for i := range 8 * keysPerPage { // These look too much like ids to be skipped.
			if err := s.objects.(bucket).blobs.WriteAll(t.Context(), fmt.Sprintf("%064x", i), nil, nil); err != nil {
				t.Fatal(err)
			}
		}
		put(t, s, sample)
		s.objects = slow{s.objects}
		if page, _, err := s.List(t.Context(), 10, ""); len(page) != 1 || err != nil {
			t.Errorf("List = %v, %v", page, err)
		}
	})
}
