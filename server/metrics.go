package server

import (
	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"example.com/gridpath/server/internal/rpc"
)

// metrics has a registry of its own, so that a program can hold several servers.
type metrics struct {
	registry *prometheus.Registry
	calls    *grpcprom.ServerMetrics
}

func newMetrics(stats func() rpc.Stats) *metrics {
	// From 100 µs, which is a whole small call, to 26 s.
	buckets := grpcprom.WithHistogramBuckets(prometheus.ExponentialBuckets(100e-6, 4, 10))
	m := &metrics{
		registry: prometheus.NewRegistry(),
		calls:    grpcprom.NewServerMetrics(grpcprom.WithServerHandlingTimeHistogram(buckets)),
	}
	m.registry.MustRegister(
		m.calls,
		prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { collectStats(stats(), out) }),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return m
}

func collectStats(stats rpc.Stats, out chan<- prometheus.Metric) {
	const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
	for _, m := range []struct {
		name  string
		kind  prometheus.ValueType
		value int64
		help  string
	}{
		{"memory_budget_bytes", gauge, stats.MemoryBudget, "The memory budget."},
		{"memory_used_bytes", gauge, stats.MemoryUsed, "The part of the budget that calls and the cache hold."},
		{"cache_bytes", gauge, stats.CacheBytes, "Memory held by cached grids, rules and indexes."},
		{"cache_entries", gauge, stats.CacheEntries, "Entries in the cache."},
		{"cache_hits_total", counter, stats.CacheHits, "Look-ups that the cache answered."},
		{"cache_misses_total", counter, stats.CacheMisses, "Look-ups that had to load or compile."},
		{"cache_evictions_total", counter, stats.CacheEvictions, "Entries dropped to make room."},
		{"calls_in_progress", gauge, stats.Calls, "Calls that were admitted and have not ended."},
		{"calls_queued", gauge, stats.Queued, "Searches waiting for a core."},
		{"calls_shed_total", counter, stats.Shed, "Calls refused because the server was busy."},
		{"calls_stalled_total", counter, stats.Stalled, "Calls dropped because the caller stopped reading or sending."},
		{"index_builds_total", counter, stats.IndexBuilds, "Indexes built."},
		{"index_loads_total", counter, stats.IndexLoads, "Saved indexes loaded in place of a build."},
		{"expansions_total", counter, stats.Expansions, "States expanded by searches."},
	} {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("gridpath_"+m.name, m.help, nil, nil), m.kind, float64(m.value))
	}
	searches := prometheus.NewDesc("gridpath_searches_total", "Searches, by the engine that answered.", []string{"engine"}, nil)
	for engine, count := range stats.Searches {
		out <- prometheus.MustNewConstMetric(searches, counter, float64(count), engine)
	}
}
