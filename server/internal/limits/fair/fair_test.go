package fair

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/gridpath/server/internal/limits/budget"
)

// In these tests the clock is simulated, and sleeping stands for computing.

func newAccount() *budget.Account { return budget.New(1<<20, func() bool { return false }).Account() }

// compute runs a job that checks its meter every millisecond.
func compute(ctx context.Context, s *Scheduler, length time.Duration, queueFirst bool) (err error) {
	meter := s.Start(ctx, newAccount())
	defer meter.Close()
	if queueFirst {
		err = meter.Queue()
	}
	for ; length > 0 && err == nil; length -= time.Millisecond {
		time.Sleep(time.Millisecond)
		err = meter.Check()
	}
	return err
}

func TestLongJobsDelayNeitherShortNorMediumOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewScheduler(2, 1<<20)
		ctx, cancel := context.WithCancel(t.Context())
		var long sync.WaitGroup
		for range 2 * seatsPerCore {
			long.Go(func() { _ = compute(ctx, s, time.Hour, true) })
		}
		time.Sleep(2 * time.Second)
		for length, limit := range map[time.Duration]time.Duration{3 * time.Millisecond: 3 * time.Millisecond, 10 * time.Millisecond: 50 * time.Millisecond} {
			began := time.Now()
			if err := compute(ctx, s, length, false); err != nil || time.Since(began) > limit {
				t.Errorf("a job of %v took %v, with error %v", length, time.Since(began), err)
			}
		}
		cancel()
		long.Wait()
		if len(s.seats)+len(s.turns) != 0 || s.Queued() != 0 {
			t.Errorf("%d seats and %d turns were kept", len(s.seats), len(s.turns))
		}
	})
}

func TestOverloadIsShedAtNoCostInThroughput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const cores, length, arrivals = 2, 20 * time.Millisecond, 5000
		s, began := NewScheduler(cores, 1<<20), time.Now()
		var jobs sync.WaitGroup
		var finished atomic.Int64
		for range arrivals {
			jobs.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), time.Second)
				defer cancel()
				if err := compute(ctx, s, length, true); err == nil {
					finished.Add(1)
				} else if !errors.Is(err, ErrBusy) {
					t.Errorf("a job was let in, and then failed with %v", err)
				}
			})
			time.Sleep(length / cores / 10)
		}
		jobs.Wait()
		capacity := int64(cores * time.Since(began) / length)
		if got := finished.Load(); got < capacity*95/100 || got > capacity {
			t.Errorf("%d jobs finished, with capacity for %d", got, capacity)
		}
	})
}

func TestJobsThatOutgrowMemoryTogetherKeepTheirThroughput(t *testing.T) {
	for _, length := range []time.Duration{40 * time.Millisecond, 600 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			// There is room for two and a half finished jobs, and seats for eight.
			const cores, arrivals = 2, 4000
			steps := int64(length / time.Millisecond)
			s, b, began := NewScheduler(cores, 1<<20), budget.New(steps*8/3, func() bool { return false }), time.Now()
			var jobs sync.WaitGroup
			var finished atomic.Int64
			for range arrivals {
				jobs.Go(func() {
					meter := s.Start(t.Context(), b.Account())
					defer meter.Close()
					err := meter.Queue()
					for step := int64(0); step < steps && err == nil; step++ {
						time.Sleep(time.Millisecond)
						err = cmp.Or(meter.Reserve(1), meter.Check())
					}
					if err == nil {
						finished.Add(1)
					}
				})
				time.Sleep(length / cores / 10)
			}
			jobs.Wait()
			if got, capacity := finished.Load(), int64(cores*time.Since(began)/length); got < capacity*80/100 {
				t.Errorf("%d jobs of %v finished, with capacity for %d", got, length, capacity)
			}
		})
	}
}

func TestIdleJobsGiveUpTheirTurnsAndSeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, wake := NewScheduler(1, 1<<20), make(chan error)
		defer close(wake)
		for range seatsPerCore {
			meter := s.Start(t.Context(), newAccount())
			if err := meter.Queue(); err != nil {
				t.Fatal(err)
			}
			go meter.Idle(func() error { return <-wake }) //nolint:errcheck // It returns nil.
		}
		if err := compute(t.Context(), s, 10*time.Millisecond, true); err != nil {
			t.Error(err)
		}
	})
}

func TestAMeterGivesBackExactlyWhatItReserved(t *testing.T) {
	b := budget.New(1<<20, func() bool { return false })
	meter := NewScheduler(1, 1<<20).Start(t.Context(), b.Account())
	fork := meter.Fork(t.Context())
	if err := errors.Join(meter.Reserve(100), fork.Reserve(20)); err != nil {
		t.Fatal(err)
	}
	fork.Release(50)
	fork.Close()
	if used, _ := b.Used(); used != 100 {
		t.Errorf("%d bytes are used, want 100", used)
	}
	meter.Close()
	if used, _ := b.Used(); used != 0 {
		t.Errorf("%d bytes are used, want 0", used)
	}
}
