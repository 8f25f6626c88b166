// Gridpathd serves exact cheapest paths on grids over gRPC.
// Its settings are described by --help and in docs/operations.md.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

func main() {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	context.AfterFunc(ctx, restoreSignals) // A second signal ends the process at once.
	var s settings
	err := newCommand(&s, captureLibraryLogs).ExecuteContext(ctx)
	switch {
	case err == nil:
		return
	case s.logFormat == "json":
		newLogger(s, os.Stderr).Error("cannot serve", "error", err)
	default:
		fmt.Fprintln(os.Stderr, "gridpathd:", err)
	}
	os.Exit(1)
}

// newCommand fills s, and gives the log to useLogger before it serves.
func newCommand(s *settings, useLogger func(*slog.Logger)) *cobra.Command {
	command := &cobra.Command{
		Use: "gridpathd",
		Long: `Serves exact cheapest paths on grids over gRPC, with reflection and health checks.

Each setting can also come from the environment: --memory-budget from
GRIDPATHD_MEMORY_BUDGET, and so on. A flag wins over its variable.
Neither may be empty.`,
		Example: `  gridpathd
  gridpathd --http 127.0.0.1:8080 --metrics 127.0.0.1:9090 --store file:///srv/grids
  gridpathd --listen :50051 --tls-cert tls.crt --tls-key tls.key --token-file tokens`,
		Version:       buildVersion(),
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := s.complete(command.Flags()); err != nil {
				return err
			}
			s.Logger = newLogger(*s, command.ErrOrStderr())
			useLogger(s.Logger)
			return nameFlag(run(command.Context(), *s))
		},
	}
	s.addTo(command.Flags())
	command.AddCommand(newPrivateCommand(useLogger))
	command.CompletionOptions.DisableDefaultCmd = true
	return command
}

func buildVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		return build.Main.Version
	}
	return version
}
