// Package rpc implements gridpath.v1.GridPathService, as an adapter over package pathfind.
//
// Every RPC runs as a [call], which has a deadline, an account in the memory
// budget and a meter that takes turns at the cores. Handlers return plain
// errors, and [Service.status] alone turns them into codes.
package rpc

import (
	"cmp"
	"log/slog"
	"runtime"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/limits/budget"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/pathfind"
)

// What a zero in [Config] stands for.
const (
	DefaultMemoryBudget = 1 << 30
	DefaultMaxCalls     = 4096
	DefaultDeadline     = 5 * time.Minute
	DefaultStallTimeout = time.Minute
	DefaultDeleteLag    = 10 * time.Second
)

// Config sets up a Service. Only Store is required.
type Config struct {
	Store *store.Store
	// MemoryBudget is the bytes that calls and the cache may hold together.
	MemoryBudget int64
	// MaxCalls bounds the calls in progress. One connection gets a quarter.
	MaxCalls int
	// DefaultDeadline applies to calls that bring none.
	DefaultDeadline time.Duration
	// StallTimeout is how long a caller may stay silent, or keep a stream waiting
	// while others need its memory.
	StallTimeout time.Duration
	// DeleteLag is how long a cached grid is used before the store is asked
	// whether another replica has deleted or changed it.
	DeleteLag time.Duration
	// NoSavedIndexes keeps indexes in memory alone.
	NoSavedIndexes bool
	// GridFolder, if set, holds files that a call may name in place of its grid's values.
	GridFolder string
	Logger     *slog.Logger
}

// A Service answers the API's calls on any gRPC server it is registered with.
type Service struct {
	config    Config
	budget    *budget.Budget
	catalog   *catalog.Catalog
	scheduler *fair.Scheduler
	calls     callCount
	stalls    stalls
	counters  counters
}

// New returns a service. Close it once its gRPC servers have stopped.
func New(config Config) *Service {
	config.MemoryBudget = cmp.Or(config.MemoryBudget, DefaultMemoryBudget)
	config.MaxCalls = cmp.Or(config.MaxCalls, DefaultMaxCalls)
	config.DefaultDeadline = cmp.Or(config.DefaultDeadline, DefaultDeadline)
	config.StallTimeout = cmp.Or(config.StallTimeout, DefaultStallTimeout)
	config.DeleteLag = cmp.Or(config.DeleteLag, DefaultDeleteLag)
	config.Logger = cmp.Or(config.Logger, slog.Default())

	s := &Service{
		config:    config,
		scheduler: fair.NewScheduler(runtime.GOMAXPROCS(0), config.MemoryBudget),
		calls:     callCount{limit: config.MaxCalls, byPeer: map[string]int{}},
		counters:  counters{searches: map[string]int64{}},
	}
	s.budget = budget.New(config.MemoryBudget, s.makeRoom)
	s.stalls.changed = s.budget.Wake
	s.catalog = catalog.New(catalog.Config{
		Store: config.Store, Budget: s.budget, Scheduler: s.scheduler, DeleteLag: config.DeleteLag, Logger: config.Logger,
		SaveIndexes: config.Store.Lasts() && !config.NoSavedIndexes,
	})
	return s
}

// Close stops loads and index builds, and waits for them. The store stays open.
func (s *Service) Close() { s.catalog.Close() }

func (c *call) getLimits(*pb.GetLimitsRequest) (*pb.GetLimitsResponse, error) {
	return &pb.GetLimitsResponse{
		MaxRequestBytes:       request.MaxBytes,
		MaxGridCells:          pathfind.MaxGridCells,
		MaxGridSide:           pathfind.MaxGridSide,
		MaxMoves:              pathfind.MaxMoves,
		MaxMoveOffset:         pathfind.MaxMoveOffset,
		MaxClearOffsets:       pathfind.MaxClearOffsets,
		MaxAgentRadius:        pathfind.MaxBody,
		MaxCellList:           request.MaxCellList,
		MaxBatchQueries:       request.MaxBatchQueries,
		MaxMatrixEntries:      request.MaxMatrixEntries,
		MaxPrice:              pathfind.MaxPrice,
		MaxDrawSide:           request.MaxDrawSide,
		MaxLegendEntries:      request.MaxLegendEntries,
		MaxEmptyMessages:      request.MaxEmptyMessages,
		MaxPageSize:           request.MaxPageSize,
		MaxEdits:              request.MaxEdits,
		MaxEditedCells:        request.MaxEditedCells,
		MaxNameLength:         store.MaxNameLength,
		MaxRequestIdLength:    request.MaxRequestID,
		RememberedWrites:      store.RememberedWrites,
		MaxHeadings:           request.MaxHeadings,
		MaxLinks:              pathfind.MaxLinks,
		MaxRun:                pathfind.MaxRun,
		MaxProjectionLength:   pathfind.MaxProjectionBytes,
		MemoryBudgetMib:       uint32(c.budget.Total() >> 20),
		MaxCallMemoryMib:      uint32(c.budget.CallLimit() >> 20),
		MaxCacheMib:           uint32(c.budget.CacheLimit() >> 20),
		MaxCalls:              int32(c.calls.limit),
		MaxCallsPerConnection: int32(c.calls.peerLimit()),
		MaxMemoryWait:         durationpb.New(budget.Wait),
		MaxQueueWait:          durationpb.New(fair.Wait),
		DefaultDeadline:       durationpb.New(c.config.DefaultDeadline),
		StallTimeout:          durationpb.New(c.config.StallTimeout),
		DeleteLag:             durationpb.New(c.config.DeleteLag),
	}, nil
}
