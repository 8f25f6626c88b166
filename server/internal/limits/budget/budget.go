// Package budget shares a fixed amount of memory between calls and the cache.
// It only counts: callers reserve before they allocate.
package budget

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"example.com/gridpath/server/internal/work"
)

// Wait is how long a reservation waits for others to give memory back.
const Wait = time.Second

// ErrBusy means that a reservation would fit, were others not using the memory.
var ErrBusy = errors.New("the server's memory is in use by other calls")

// A TooLargeError means that the work would not fit even on an idle server.
type TooLargeError struct{ Needed, Limit int64 }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("this needs at least %.1f MiB and can never fit the server's memory budget, which allows it %.1f MiB",
		float64(e.Needed)/(1<<20), float64(e.Limit)/(1<<20))
}

// Is makes the error match [work.ErrNeverFits].
func (*TooLargeError) Is(target error) bool { return target == work.ErrNeverFits }

// A Budget is an amount of memory. Its last sixteenth is kept for small
// accounts, so that large searches cannot lock out small ones.
type Budget struct {
	total int64
	evict func() bool

	mu           sync.Mutex
	used, cached int64
	freed        chan struct{} // closed to wake waiters; nil if there are none
	largest      *Account      // of the large accounts that are waiting
}

// New returns a budget of total bytes. When memory is short it calls evict,
// which frees one unused cache entry and reports whether there was one.
func New(total int64, evict func() bool) *Budget { return &Budget{total: total, evict: evict} }

// Total returns the size of the budget.
func (b *Budget) Total() int64 { return b.total }

// CallLimit returns the most that one call can hold.
func (b *Budget) CallLimit() int64 { return b.total - b.total/16 }

// CacheLimit returns the most that all cache accounts together can hold.
func (b *Budget) CacheLimit() int64 { return b.total - b.total/4 }

// small is the most that a small account holds.
func (b *Budget) small() int64 { return b.total / 64 }

// Used returns the bytes held by all accounts, and by cache accounts alone.
func (b *Budget) Used() (all, cached int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used, b.cached
}

// Overdrawn reports whether [Account.Charge] has pushed usage past a limit.
func (b *Budget) Overdrawn() bool {
	all, cached := b.Used()
	return all > b.total || cached > b.CacheLimit()
}

// Wake tells waiting reservations that there is something new to evict.
func (b *Budget) Wake() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.wake()
}

func (b *Budget) wake() {
	if b.freed != nil {
		close(b.freed)
		b.freed = nil
	}
}

// An Account holds memory for one call or cache entry. Goroutines may share it.
type Account struct {
	budget *Budget
	cached bool
	limit  int64
	// Guarded by budget.mu.
	held, pinned int64
	floor        int64 // what the budget sets aside for it, however little it holds
}

// Held returns the bytes that the account has reserved.
func (a *Account) Held() int64 {
	a.budget.mu.Lock()
	defer a.budget.mu.Unlock()
	return a.held
}

// Account opens an account for a call.
func (b *Budget) Account() *Account { return &Account{budget: b, limit: b.CallLimit()} }

// CacheAccount opens an account that also counts against the cache's limit.
func (b *Budget) CacheAccount() *Account {
	return &Account{budget: b, cached: true, limit: b.CacheLimit()}
}

// Pin notes memory that another account pays for but this one's work keeps in
// use. Waiting cannot free it, so it counts towards a [TooLargeError].
func (a *Account) Pin(bytes int64) {
	a.budget.mu.Lock()
	defer a.budget.mu.Unlock()
	a.pinned += bytes
}

// TryReserve takes memory, evicting from the cache if need be, but never waits.
func (a *Account) TryReserve(bytes int64) error {
	_, err := a.takeOrEvict(bytes, false)
	return err
}

// Reserve takes memory, waiting up to [Wait] for it. Of the accounts that already
// hold a lot, only the largest waits: they would be waiting for each other.
func (a *Account) Reserve(ctx context.Context, bytes int64) error {
	return a.await(ctx, bytes, false)
}

// Claim sets memory aside in one step, for work that will reserve it in several.
// Until [Account.EndClaim], the account can hold that much more than it does now
// without waiting. Claim waits as Reserve does, but behind work that has begun.
func (a *Account) Claim(ctx context.Context, bytes int64) error {
	return a.await(ctx, bytes, true)
}

// EndClaim gives back the part of a claim that is not reserved.
func (a *Account) EndClaim() {
	a.budget.mu.Lock()
	defer a.budget.mu.Unlock()
	a.set(a.held, 0)
	a.budget.wake()
}

func (a *Account) await(ctx context.Context, bytes int64, claim bool) error {
	defer a.stopWaiting()
	timeout := time.After(Wait)
	for {
		freed, err := a.takeOrEvict(bytes, claim)
		if !errors.Is(err, ErrBusy) || !a.mayWait() {
			return err
		}
		select {
		case <-freed:
		case <-timeout:
			return ErrBusy
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (a *Account) mayWait() bool {
	b := a.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case a.held <= b.small() || b.largest == a:
		return true
	case b.largest != nil && b.largest.held >= a.held:
		return false
	}
	b.largest = a
	b.wake()
	return true
}

func (a *Account) stopWaiting() {
	a.budget.mu.Lock()
	defer a.budget.mu.Unlock()
	if a.budget.largest == a {
		a.budget.largest = nil
		a.budget.wake() // for the claims behind it
	}
}

func (a *Account) takeOrEvict(bytes int64, claim bool) (freed <-chan struct{}, err error) {
	for {
		freed, err = a.take(bytes, claim)
		if !errors.Is(err, ErrBusy) || !a.budget.evict() {
			return freed, err
		}
	}
}

// take comes back, on ErrBusy, with a channel that closes when it is worth
// trying again.
func (a *Account) take(bytes int64, claim bool) (freed <-chan struct{}, err error) {
	b := a.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if bytes > a.limit-a.held-a.pinned {
		return nil, &TooLargeError{Needed: max(bytes, a.held+a.pinned+bytes), Limit: a.limit}
	}
	ceiling := b.CallLimit()
	if a.held+bytes <= b.small() {
		ceiling = b.total
	}
	growth := a.held + bytes - a.charged()
	fits := b.used+growth <= ceiling && (!a.cached || b.cached+growth <= b.CacheLimit())
	jumpsQueue := claim && a.held <= b.small() && b.largest != nil
	if growth > 0 && (!fits || jumpsQueue) {
		if b.freed == nil {
			b.freed = make(chan struct{})
		}
		return b.freed, ErrBusy
	}
	if claim {
		a.set(a.held, a.held+bytes)
	} else {
		a.set(a.held+bytes, a.floor)
	}
	return nil, nil
}

// Charge records memory that is already allocated, whether it fits or not.
// A negative amount gives memory back.
func (a *Account) Charge(bytes int64) {
	a.budget.mu.Lock()
	defer a.budget.mu.Unlock()
	a.set(a.held+bytes, a.floor)
	if bytes < 0 {
		a.budget.wake()
	}
}

// Release gives memory back.
func (a *Account) Release(bytes int64) { a.Charge(-bytes) }

// charged is what the account takes from the budget.
func (a *Account) charged() int64 { return max(a.held, a.floor) }

func (a *Account) set(held, floor int64) {
	growth := max(held, floor) - a.charged()
	a.held, a.floor = held, floor
	a.budget.used += growth
	if a.cached {
		a.budget.cached += growth
	}
}
