package fair

import (
	"cmp"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/gridpath/server/internal/limits/budget"
)

const (
	mebibyte    = 1 << 20
	requestSize = 2 * mebibyte
)

func newBudget(total int64) *budget.Budget { return budget.New(total, func() bool { return false }) }

// A caller's request arrives in eight parts, and is then searched for 40 ms.
type caller struct {
	arrival     time.Duration
	searchBytes int64
	// reads counts the requests that were begun, and waits the parts that waited for memory.
	reads, waits atomic.Int64
}

const searchTime = 40 * time.Millisecond

func (c *caller) call(meter *Meter) error {
	defer meter.Close()
	if err := meter.Reserve(80 << 10); err != nil {
		return err
	}
	err := meter.Receive(requestSize, requestSize, func() (err error) {
		c.reads.Add(1)
		for part := 0; part < 8 && err == nil; part++ {
			began := time.Now()
			err = meter.Reserve(requestSize / 8)
			if time.Since(began) > 0 {
				c.waits.Add(1)
			}
			_ = meter.Idle(func() error { time.Sleep(c.arrival / 8); return nil })
		}
		return err
	})
	meter.EndClaim()
	if err == nil {
		err = meter.Queue()
	}
	const steps = int64(searchTime / time.Millisecond)
	for step := int64(0); step < steps && err == nil; step++ {
		time.Sleep(time.Millisecond)
		err = cmp.Or(meter.Reserve(c.searchBytes/steps), meter.Check())
	}
	return err
}

func TestLargeRequestsKeepTheirThroughputAndNeverWaitHalfRead(t *testing.T) {
	for name, load := range map[string]struct {
		budget int64
		caller *caller
	}{
		"two searches fit":   {64 * mebibyte, &caller{arrival: 2 * time.Millisecond, searchBytes: 22 * mebibyte}},
		"three requests fit": {8 * mebibyte, &caller{arrival: 2 * time.Millisecond}},
		"far callers":        {1024 * mebibyte, &caller{arrival: 200 * time.Millisecond, searchBytes: 4 * mebibyte}},
	} {
		synctest.Test(t, func(t *testing.T) {
			const cores, arrivals = 2, 10_000
			s, b, began := NewScheduler(cores, load.budget), newBudget(load.budget), time.Now()
			var jobs sync.WaitGroup
			var finished atomic.Int64
			for range arrivals {
				jobs.Go(func() {
					if load.caller.call(s.Start(t.Context(), b.Account())) == nil {
						finished.Add(1)
					}
				})
				time.Sleep(searchTime / cores / 10)
			}
			jobs.Wait()
			got, capacity := finished.Load(), int64(cores*time.Since(began)/searchTime)
			if reads, waits := load.caller.reads.Load(), load.caller.waits.Load(); got < capacity*85/100 || reads > got*3/2 || waits > 0 {
				t.Errorf("%s: %d jobs finished, with capacity for %d; %d requests were read, and %d parts waited", name, got, capacity, reads, waits)
			}
			if used, _ := b.Used(); used != 0 {
				t.Errorf("%s: %d bytes were kept", name, used)
			}
			time.Sleep(maxEmpty)
			if seats := len(s.seats); seats != 0 || !s.lobby.TryAcquire(s.lobbyBytes) {
				t.Errorf("%s: %d seats, or a place in the lobby, were kept", name, seats)
			}
		})
	}
}

func TestAnnouncingLargeRequestsKeepsNothingFromOthers(t *testing.T) {
	// The first fill the seats and the budget, and the second the lobby.
	for _, c := range []struct{ budget, need, count int64 }{{64 * mebibyte, 30 * mebibyte, 2}, {128 * mebibyte, 4 * mebibyte, 4}} {
		synctest.Test(t, func(t *testing.T) {
			s, b, hangUp := NewScheduler(1, c.budget), newBudget(c.budget), make(chan struct{})
			defer close(hangUp)
			for range c.count {
				go func() {
					meter := s.Start(t.Context(), b.Account())
					defer meter.Close()
					_ = meter.Receive(requestSize, c.need, func() error {
						return meter.Idle(func() error { <-hangUp; return io.EOF })
					})
				}()
			}
			synctest.Wait()
			prompt := &caller{searchBytes: c.budget * 7 / 8}
			if err := prompt.call(s.Start(t.Context(), b.Account())); err != nil {
				t.Errorf("%+v: %v", c, err)
			}
		})
	}
}

func TestTheQueueForSeatsHoldsLittleMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, b := NewScheduler(1, 64*mebibyte), newBudget(64*mebibyte)
		for range seatsPerCore {
			s.seats <- struct{}{}
		}
		var jobs sync.WaitGroup
		for range 30 {
			jobs.Go(func() {
				meter := s.Start(t.Context(), b.Account())
				defer meter.Close()
				if err := cmp.Or(meter.Reserve(mebibyte), meter.Queue()); !errors.Is(err, ErrBusy) {
					t.Errorf("got %v", err)
				}
			})
		}
		synctest.Wait()
		if used, _ := b.Used(); used == 0 || used > s.queueBytes+mebibyte {
			t.Errorf("the queue holds %d MiB", used/mebibyte)
		}
		jobs.Wait()
	})
}
