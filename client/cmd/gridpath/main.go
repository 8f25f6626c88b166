// Command gridpath finds cheapest paths on grid maps, through a gridpath server
// or one that it runs in process.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/spf13/cobra"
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
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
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
	case ctx.Err() != nil, errors.Is(err, errInterrupted):
		return exitInterrupted
	}
	warn(cmd, "%s", explain(cmd, err))
	return exitError
}

// warn writes a line to standard error.
func warn(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), "gridpath:", printable(fmt.Sprintf(format, args...)))
}

// printable keeps a file's name or a server's words from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
