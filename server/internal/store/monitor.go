package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// How often a store is checked. S3 charges for each request, so a bucket that
// is up is asked less often.
const (
	checkInterval       = time.Second
	bucketCheckInterval = 5 * time.Second
)

// Monitor calls report with whether the store is up: before it returns, and
// then at each change, until the store is closed. It fails if an S3 server refuses
// the bucket, its region or the credentials. One that does not answer may do so
// later, and is only down.
func (s *Store) Monitor(ctx context.Context, report func(up bool)) error {
	fault := s.check(ctx)
	if isRefusal(fault) {
		return fmt.Errorf("check the bucket, its region and the credentials: %w", fault)
	}
	up := true
	report(up)
	note := func(fault error) {
		switch {
		case up && fault != nil:
			s.Logger.Error("store is down", "error", fault)
		case !up && fault == nil:
			s.Logger.Info("store is back")
		default:
			return
		}
		up = fault == nil
		report(up)
	}
	note(fault)
	go func() {
		for s.awaitNextCheck(up) {
			s.checkOrTimeOut(note)
		}
	}()
	return nil
}

func (s *Store) check(ctx context.Context) error {
	dog := watch(ctx, readPatience)
	defer dog.stop()
	return s.objects.check(dog)
}

// checkOrTimeOut allows for a file system that hangs, which no context interrupts.
func (s *Store) checkOrTimeOut(note func(fault error)) {
	result := make(chan error, 1)
	go func() { result <- s.check(s.open) }()
	for {
		select {
		case fault := <-result:
			if s.open.Err() == nil {
				note(fault)
			}
			return
		case <-time.After(readPatience):
			note(errors.New("it does not answer"))
		case <-s.open.Done():
			return
		}
	}
}

// awaitNextCheck returns false if the store was closed first.
func (s *Store) awaitNextCheck(up bool) bool {
	interval, failures := checkInterval, s.failures
	if _, isBucket := s.objects.(bucket); isBucket && up {
		interval = bucketCheckInterval
	}
	if !up {
		failures = nil // They are no news.
	}
	select {
	case <-time.After(interval):
	case <-failures:
	case <-s.open.Done():
	}
	return s.open.Err() == nil
}

// checkSoon tells the monitor, if there is one, that an operation failed.
func (s *Store) checkSoon() {
	select {
	case s.failures <- struct{}{}:
	default:
	}
}
