package server

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"go.opentelemetry.io/otel/trace"

	"example.com/gridpath/server/internal/rpc"
)

// What the zero values of a [Config] stand for.
const (
	DefaultDeadline     = rpc.DefaultDeadline
	DefaultStallTimeout = rpc.DefaultStallTimeout
	DefaultDeleteLag    = rpc.DefaultDeleteLag
	DefaultMaxCalls     = rpc.DefaultMaxCalls
)

// MinMemoryBudget is the smallest budget that a server accepts.
const MinMemoryBudget = 16 << 20

// Config describes a server. The zero value is safe: it serves only on loopback,
// logs nothing, and has a default for every limit.
type Config struct {
	// StoreURL is where grids are kept: file:///DIR, mem:// or s3://BUCKET. The
	// default is a folder in the user's data directory, created on first use.
	StoreURL string
	// NoSavedIndexes keeps the server from saving indexes in the store, and from loading them.
	NoSavedIndexes bool
	// GridFolder, if set, lets a caller on this machine hand over a grid's values as files in that
	// folder, as docs/operations.md describes. Every caller can have any file there read.
	GridFolder string

	// MemoryBudget is the bytes that requests, searches, streams, uploads and
	// caches may hold between them. The default is [DefaultMemoryBudget].
	MemoryBudget int64
	// MaxCalls is how many calls may be in progress at once.
	MaxCalls int
	// DefaultDeadline is given to calls that bring none.
	DefaultDeadline time.Duration
	// StallTimeout is how long a caller may stop sending mid-call, or keep a stream
	// waiting while other calls need its memory.
	StallTimeout time.Duration
	// DeleteLag is how long a cached grid is used before the store is asked
	// whether another server has deleted it, or changed a map.
	DeleteLag time.Duration
	// MaxConnectionAge, if set, makes gRPC clients reconnect this often, and so
	// find new replicas. Calls in progress are left to finish.
	MaxConnectionAge time.Duration
	// DrainDelay is how long Shutdown goes on taking calls after health has
	// turned to NOT_SERVING, so that load balancers hear first.
	DrainDelay time.Duration

	// TLSCertFile and TLSKeyFile, both PEM, turn on TLS for every listener.
	// These and the next two files are reloaded when they change.
	TLSCertFile, TLSKeyFile string
	// ClientCAFile requires a client certificate from one of its authorities.
	ClientCAFile string
	// TokenFile requires a bearer token for all but health checks. Each of its
	// lines is "TOKEN read" or "TOKEN write", and may end with "name=NAME" for the log.
	TokenFile string
	// Insecure allows listeners beyond loopback without TLS and authentication.
	Insecure bool

	// AllowedOrigins lists the other sites whose pages may call a web listener.
	AllowedOrigins []string
	// AllowedHosts lists the names, besides localhost, that a web or metrics
	// listener on loopback answers to.
	AllowedHosts []string

	// Logger gets writes, failures and refused tokens, and at level Debug every call.
	Logger *slog.Logger
	// TracerProvider, if set, gets a span for each call.
	TracerProvider trace.TracerProvider
	// Debug, if set, is served under /debug/ on a metrics listener, to callers
	// who may write. Pass the handlers of net/http/pprof to allow profiling.
	Debug http.Handler
}

// A ConfigError says which field of a [Config] cannot be used, and why.
type ConfigError struct {
	Field string
	Err   error
}

func (e *ConfigError) Error() string { return e.Field + ": " + e.Err.Error() }
func (e *ConfigError) Unwrap() error { return e.Err }

// DefaultMemoryBudget returns half of the container's memory limit or of the
// machine's memory, whichever is less.
func DefaultMemoryBudget() int64 {
	available, err := memlimit.FromSystem()
	if err != nil {
		return rpc.DefaultMemoryBudget
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		available = min(available, container)
	}
	return max(int64(available/2), MinMemoryBudget)
}

// withDefaults fills in the fields that this package reads itself.
func (c Config) withDefaults() Config {
	if c.MemoryBudget == 0 {
		c.MemoryBudget = DefaultMemoryBudget()
	}
	c.StallTimeout = cmp.Or(c.StallTimeout, DefaultStallTimeout)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	return c
}

func (c Config) validate() error {
	negative := errors.New("must not be negative")
	for _, rule := range []struct {
		broken bool
		ConfigError
	}{
		{c.MemoryBudget < MinMemoryBudget, ConfigError{"MemoryBudget", fmt.Errorf("must be at least %d MiB", MinMemoryBudget>>20)}},
		{c.MaxCalls < 0, ConfigError{"MaxCalls", negative}},
		{c.DefaultDeadline < 0, ConfigError{"DefaultDeadline", negative}},
		{c.StallTimeout < 0, ConfigError{"StallTimeout", negative}},
		{c.DeleteLag < 0, ConfigError{"DeleteLag", negative}},
		{c.MaxConnectionAge < 0, ConfigError{"MaxConnectionAge", negative}},
		{c.DrainDelay < 0, ConfigError{"DrainDelay", negative}},
		{c.TLSCertFile != "" && c.TLSKeyFile == "", ConfigError{"TLSKeyFile", errors.New("must be given with the certificate")}},
		{c.TLSCertFile == "" && c.TLSKeyFile != "", ConfigError{"TLSCertFile", errors.New("must be given with the key")}},
		{c.TLSCertFile == "" && c.ClientCAFile != "", ConfigError{"TLSCertFile", errors.New("must be given for client certificates to be checked")}},
	} {
		if rule.broken {
			return &rule.ConfigError
		}
	}
	return nil
}
