// Command gridpath finds cheapest paths on grid maps, through a gridpath server
// or one that it runs in process.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/console"
	"example.com/gridpath/client/internal/player"
)

const (
	exitOK          = 0
	exitNo          = 1
	exitError       = 2
	exitInterrupted = 130
)

// errNo ends a command that worked, and has printed that the answer is no: there
// is no path, or a scenario does not match.
var errNo = errors.New("the answer is no")

func main() {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Calls stop at once, and clean up. A read of standard input cannot be stopped.
	context.AfterFunc(ctx, func() {
		restoreSignals()
		time.Sleep(time.Second)
		os.Exit(exitInterrupted)
	})
	// The ballast spares a short command most of its collections. It is never touched, so takes no real memory.
	ballast := make([]byte, 16<<20)
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

// run is the whole program, and returns its exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errNo):
		return exitNo
	case ctx.Err() != nil, errors.Is(err, player.ErrInterrupted):
		return exitInterrupted
	}
	consoleOf(cmd).Warn("%s", explain(cmd, err))
	return exitError
}

func consoleOf(cmd *cobra.Command) console.Console {
	return console.Console{Out: cmd.OutOrStdout(), Err: cmd.ErrOrStderr(), HasOutFile: cmd.Flags().Changed("out")}
}
