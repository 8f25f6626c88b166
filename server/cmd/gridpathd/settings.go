package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"example.com/gridpath/server"
)

type settings struct {
	server.Config
	listen, http, metrics string
	pprof                 bool
	drainTimeout          time.Duration
	logLevel              slog.Level
	logFormat             string
}

func (s *settings) addTo(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringVar(&s.listen, "listen", "127.0.0.1:50051", "serve gRPC on `HOST:PORT`")
	flags.StringVar(&s.StoreURL, "store", "", "keep grids at this `URL`: file:///DIR, mem:// or s3://BUCKET (default: in the user's data directory)")
	flags.BoolVar(&s.NoSavedIndexes, "no-saved-indexes", false, "keep indexes only in memory, and not in --store too")
	flags.StringVar(&s.http, "http", "", "serve Connect, gRPC-Web and the playground on `HOST:PORT`")
	flags.StringSliceVar(&s.AllowedOrigins, "http-origin", nil, "let pages from this `ORIGIN` call --http (repeatable)")
	flags.StringSliceVar(&s.AllowedHosts, "http-host", nil, "let --http and --metrics on loopback answer to this `NAME` (repeatable)")

	flags.StringVar(&s.TLSCertFile, "tls-cert", "", "use TLS on every port, with the certificate chain in this PEM `FILE`")
	flags.StringVar(&s.TLSKeyFile, "tls-key", "", "the certificate's private key, a PEM `FILE`")
	flags.StringVar(&s.ClientCAFile, "tls-client-ca", "", "require client certificates from an authority in this PEM `FILE`")
	flags.StringVar(&s.TokenFile, "token-file", "", `require bearer tokens from this `+"`FILE`"+` of lines "TOKEN read" or "TOKEN write"`)
	flags.BoolVar(&s.Insecure, "insecure", false, "allow listening beyond loopback without TLS and authentication")

	s.MemoryBudget = server.DefaultMemoryBudget()
	flags.Var((*byteSize)(&s.MemoryBudget), "memory-budget", "memory for all calls and caches; unless set, half of the container's or machine's")
	flags.IntVar(&s.MaxCalls, "max-calls", server.DefaultMaxCalls, "the most calls in progress at once")
	flags.DurationVar(&s.DefaultDeadline, "default-deadline", server.DefaultDeadline, "the deadline of a call that brings none")
	flags.DurationVar(&s.StallTimeout, "stall-timeout", server.DefaultStallTimeout, "drop a caller that stops sending for this long, or stops reading while others need its memory")
	flags.DurationVar(&s.DeleteLag, "delete-lag", server.DefaultDeleteLag, "notice within this time that another replica deleted a grid or changed a map")
	flags.DurationVar(&s.MaxConnectionAge, "max-connection-age", 0, "make clients reconnect this often, and so find new replicas (default: never)")
	flags.DurationVar(&s.DrainDelay, "drain-delay", time.Second, "on SIGTERM, report NOT_SERVING but take calls for this long")
	flags.DurationVar(&s.drainTimeout, "drain-timeout", 10*time.Second, "after --drain-delay, give calls this long to finish")

	flags.StringVar(&s.metrics, "metrics", "", "serve /metrics, /healthz and /livez on `HOST:PORT`")
	flags.BoolVar(&s.pprof, "pprof", false, "also serve /debug/pprof/ on --metrics")
	flags.TextVar(&s.logLevel, "log-level", slog.LevelInfo, "log from this `LEVEL` up: debug (every call), info, warn or error")
	flags.StringVar(&s.logFormat, "log-format", "text", "log to standard error in this `FORMAT`: text or json")
}

// complete reads the environment, and checks what package server does not.
func (s *settings) complete(flags *pflag.FlagSet) error {
	if err := readEnvironment(flags); err != nil {
		return err
	}
	for _, rule := range []struct {
		broken        bool
		flag, problem string
	}{
		// Package server would take 0 for the default, which nobody means by it.
		{s.MaxCalls <= 0, "max-calls", "must be more than 0"},
		{s.DefaultDeadline <= 0, "default-deadline", "must be more than 0"},
		{s.StallTimeout <= 0, "stall-timeout", "must be more than 0"},
		{s.DeleteLag <= 0, "delete-lag", "must be more than 0"},
		{s.drainTimeout < 0, "drain-timeout", "must not be negative"},
		{s.pprof && s.metrics == "", "pprof", "needs --metrics HOST:PORT to serve on"},
		{s.logFormat != "text" && s.logFormat != "json", "log-format", "want text or json"},
	} {
		if rule.broken {
			return flagError(rule.flag, errors.New(rule.problem))
		}
	}
	return nil
}

// errEmpty is for every setting, because an unset shell variable must not turn
// off a guard, lift a limit or move the store.
var errEmpty = errors.New("is empty; give it a value, or leave it out")

// readEnvironment sets each flag that was not given from its variable.
func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "help" && flag.Name != "version" {
			err = errors.Join(err, settle(flags, flag))
		}
	})
	return err
}

func settle(flags *pflag.FlagSet, flag *pflag.Flag) error {
	value, inEnvironment := os.LookupEnv(variableFor(flag.Name))
	value = strings.TrimSpace(value)
	switch {
	case flag.Changed && isEmpty(flag.Value), !flag.Changed && inEnvironment && value == "":
		return flagError(flag.Name, errEmpty)
	case flag.Changed || !inEnvironment:
		return nil
	}
	if err := flags.Set(flag.Name, value); err != nil {
		return fmt.Errorf("%s: %w", variableFor(flag.Name), err)
	}
	return nil
}

func isEmpty(value pflag.Value) bool {
	if list, ok := value.(pflag.SliceValue); ok {
		return len(list.GetSlice()) == 0
	}
	return strings.TrimSpace(value.String()) == ""
}

func variableFor(flag string) string {
	return "GRIDPATHD_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func flagError(flag string, err error) error {
	return fmt.Errorf("--%s (%s): %w", flag, variableFor(flag), err)
}

// flagForField has the fields of [server.Config] that package server may refuse.
var flagForField = map[string]string{
	"StoreURL":         "store",
	"MemoryBudget":     "memory-budget",
	"MaxConnectionAge": "max-connection-age",
	"DrainDelay":       "drain-delay",
	"TLSCertFile":      "tls-cert",
	"TLSKeyFile":       "tls-key",
	"ClientCAFile":     "tls-client-ca",
	"TokenFile":        "token-file",
	"AllowedOrigins":   "http-origin",
	"AllowedHosts":     "http-host",
}

// nameFlag restates an error about a field as one about its flag.
func nameFlag(err error) error {
	if bad, ok := errors.AsType[*server.ConfigError](err); ok && flagForField[bad.Field] != "" {
		return flagError(flagForField[bad.Field], bad.Err)
	}
	return err
}
