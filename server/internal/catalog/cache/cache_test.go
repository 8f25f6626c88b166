package cache

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"example.com/gridpath/server/internal/limits/budget"
)

type size int64

func (s *size) Bytes() int64 { return int64(*s) - entryBytes }

func sized(bytes size) Load {
	return func(context.Context, *budget.Account) (Value, error) { return &bytes, nil }
}

// gated loads once the gate is closed, unless it is cancelled first.
func gated(gate chan struct{}) Load {
	return func(ctx context.Context, _ *budget.Account) (Value, error) {
		select {
		case <-gate:
			return new(size(1000)), nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// withCache runs a test on a cache with room for 3,000 bytes.
func withCache(t *testing.T, test func(*testing.T, *Cache)) {
	synctest.Test(t, func(t *testing.T) {
		var c *Cache
		c = New(budget.New(4000, func() bool { return c.Evict() }))
		defer c.Close()
		test(t, c)
	})
}

func (c *Cache) get(grid string, load Load) *Entry {
	defer synctest.Wait()
	return c.Get(Key{Grid: grid}, nil, load)
}

func (c *Cache) want(t *testing.T, bytes int64, grids ...string) {
	t.Helper()
	synctest.Wait()
	if _, cached := c.budget.Used(); cached != bytes || len(c.entries) != len(grids) {
		t.Fatalf("%d bytes are charged for %v, want %d for %v", cached, c.entries, bytes, grids)
	}
	for _, grid := range grids {
		if c.entries[Key{Grid: grid}] == nil {
			t.Fatalf("%q is missing from %v", grid, c.entries)
		}
	}
}

func TestTheLeastRecentlyUsedGoesFirstButNotWhileInUse(t *testing.T) {
	withCache(t, func(t *testing.T, c *Cache) {
		c.get("held", sized(1000))
		for _, grid := range []string{"a", "b", "a", "c"} {
			c.get(grid, sized(1000)).Release()
		}
		c.want(t, 3000, "held", "a", "c")
	})
}

func TestGrowthIsChargedOnRelease(t *testing.T) {
	withCache(t, func(t *testing.T, c *Cache) {
		c.get("old", sized(1000)).Release()
		growing := c.get("growing", sized(1000))
		*growing.value.(*size) = 2500
		growing.Release()
		c.want(t, 2500, "growing")
	})
}

func TestAChildKeepsItsParent(t *testing.T) {
	withCache(t, func(t *testing.T, c *Cache) {
		parent := c.get("parent", sized(1000))
		child := c.Get(Key{Grid: "child"}, parent, sized(700))
		synctest.Wait()
		parent.Release()
		child.Release()
		c.Evict()
		c.want(t, 1000, "parent")
	})
}

func TestALoadLastsWhileAnyCallerWaits(t *testing.T) {
	withCache(t, func(t *testing.T, c *Cache) {
		gate := make(chan struct{})
		first, second := c.get("shared", gated(gate)), c.get("shared", nil)
		first.Release()
		c.get("abandoned", gated(gate)).Release()
		detached := c.get("detached", gated(gate))
		detached.Detach()
		detached.Release()
		synctest.Wait()
		close(gate)
		if _, err := second.Wait(t.Context()); err != nil {
			t.Error(err)
		}
		c.want(t, 2000, "shared", "detached")
	})
}

func TestFailuresAndSharedTasksAreNotKept(t *testing.T) {
	withCache(t, func(t *testing.T, c *Cache) {
		c.get("failed", func(context.Context, *budget.Account) (Value, error) { return nil, errors.New("no") }).Release()
		task := c.Share(Key{Grid: "task"}, nil, sized(1000))
		synctest.Wait()
		task.Release()
		c.want(t, 0)
	})
}

func TestDropFailsLoadsAndFreesEntriesOnceUnused(t *testing.T) {
	withCache(t, func(t *testing.T, c *Cache) {
		gone := errors.New("gone")
		inUse, loading := c.get("a", sized(1000)), c.Get(Key{Grid: "a", Kind: "other"}, nil, gated(nil))
		c.Drop("a", gone)
		if _, err := loading.Wait(t.Context()); !errors.Is(err, gone) {
			t.Errorf("got %v, want %v", err, gone)
		}
		c.want(t, 1000)
		inUse.Release()
		c.want(t, 0)
	})
}
