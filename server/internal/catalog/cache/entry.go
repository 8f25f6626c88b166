package cache

import (
	"container/list"
	"context"

	"example.com/gridpath/server/internal/limits/budget"
)

// entryBytes allows for an entry's own fields and its place in the map.
const entryBytes = 512

// An Entry is a value that is loaded or on its way.
type Entry struct {
	cache   *Cache
	key     Key
	parent  *Entry
	account *budget.Account
	cancel  context.CancelCauseFunc

	done  chan struct{} // closed once value or err is set
	value Value
	err   error

	// Guarded by cache.mu.
	users             int // callers, children, and the load itself
	loading, detached bool
	charged           int64
	place             *list.Element // in cache.unused
}

// Wait returns the value once it is loaded.
func (e *Entry) Wait(ctx context.Context) (Value, error) {
	select {
	case <-e.done:
		return e.value, e.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// IsLoaded reports whether Wait would return at once.
func (e *Entry) IsLoaded() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}

// Key returns what the entry was made for.
func (e *Entry) Key() Key { return e.key }

// Forget hides the entry from later callers.
func (e *Entry) Forget() {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	e.forget()
}

// Detach lets the load finish even if all its callers leave.
func (e *Entry) Detach() {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	e.detached = true
}

// Recharge charges for whatever the value has grown by.
func (e *Entry) Recharge() {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	e.recharge()
}

// Release ends one use of the entry, and charges for whatever the value has
// grown by.
func (e *Entry) Release() {
	c := e.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for grown := e; grown != nil; grown = grown.parent {
		grown.recharge()
	}
	e.release()
	for c.budget.Overdrawn() {
		if !c.evict() {
			break
		}
	}
}

func (e *Entry) finish(value Value, err error, keep bool) {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	e.loading, e.err = false, err
	if err == nil {
		e.value = value
		e.recharge()
	}
	if err != nil || !keep {
		e.forget()
	}
	e.cancel(nil)
	close(e.done)
}

// The methods below need cache.mu.

// footprint is the memory that using the entry keeps from being evicted.
func (e *Entry) footprint() int64 {
	if e == nil {
		return 0
	}
	return e.charged + e.parent.footprint()
}

func (e *Entry) recharge() {
	if e.value == nil {
		return
	}
	if bytes := e.value.Bytes() + int64(len(e.key.Rules)) + entryBytes; bytes != e.charged {
		e.account.Charge(bytes - e.charged)
		e.charged = bytes
	}
}

func (e *Entry) retain() *Entry {
	e.users++
	e.leaveUnused()
	return e
}

func (e *Entry) release() {
	e.users--
	switch {
	case e.loading && e.users == 1 && !e.detached:
		e.cancel(nil)
		e.forget()
	case e.users > 0:
	case e.listed():
		e.place = e.cache.unused.PushBack(e)
		e.cache.budget.Wake()
	default:
		e.free()
	}
}

func (e *Entry) listed() bool { return e.cache.entries[e.key] == e }

// forget hides the entry from later callers, and frees it if it is unused.
func (e *Entry) forget() {
	if !e.listed() {
		return
	}
	delete(e.cache.entries, e.key)
	if e.users == 0 {
		e.leaveUnused()
		e.free()
	}
}

func (e *Entry) leaveUnused() {
	if e.place != nil {
		e.cache.unused.Remove(e.place)
		e.place = nil
	}
}

func (e *Entry) free() {
	e.account.Release(e.charged)
	if e.parent != nil {
		e.parent.release()
	}
}
