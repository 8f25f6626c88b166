package rpc

import (
	"errors"
	"maps"
	"sync"
	"sync/atomic"

	"example.com/gridpath/server/pathfind"
)

// Stats is a snapshot for metrics. Sizes are in bytes, and events are counted
// from the service's start.
type Stats struct {
	MemoryBudget, MemoryUsed               int64
	CacheBytes, CacheEntries               int64
	CacheHits, CacheMisses, CacheEvictions int64
	// Calls are in progress, and Queued goroutines are waiting for a core.
	Calls, Queued int64
	// Shed calls were refused as busy, and Stalled ones dropped.
	Shed, Stalled           int64
	IndexBuilds, IndexLoads int64
	Expansions              int64
	// Searches counts answered queries by engine.
	Searches map[string]int64
}

// Stats returns the current figures.
func (s *Service) Stats() Stats {
	used, cached := s.budget.Used()
	cache := s.catalog.Stats()
	s.counters.mu.Lock()
	defer s.counters.mu.Unlock()
	return Stats{
		MemoryBudget:   s.budget.Total(),
		MemoryUsed:     used,
		CacheBytes:     cached,
		CacheEntries:   cache.Entries,
		CacheHits:      cache.Hits,
		CacheMisses:    cache.Misses,
		CacheEvictions: cache.Evictions,
		Calls:          int64(s.calls.current()),
		Queued:         s.scheduler.Queued(),
		Shed:           s.counters.shed.Load(),
		Stalled:        s.counters.stalled.Load(),
		IndexBuilds:    cache.IndexBuilds,
		IndexLoads:     cache.IndexLoads,
		Expansions:     s.counters.expansions.Load(),
		Searches:       maps.Clone(s.counters.searches),
	}
}

type counters struct {
	shed, stalled, expansions atomic.Int64

	mu       sync.Mutex
	searches map[string]int64
}

func (n *counters) countFailure(err error) {
	switch {
	case isShed(err):
		n.shed.Add(1)
	case errors.Is(err, errStalled):
		n.stalled.Add(1)
	}
}

func (n *counters) countSearch(stats pathfind.Stats, answered bool) {
	n.expansions.Add(int64(stats.Expanded))
	if answered {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.searches[stats.Engine]++
	}
}
