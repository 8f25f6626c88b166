// Package console keeps the user informed on standard error, with notes and progress.
package console

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"example.com/gridpath/client/internal/wording"
)

// A Console is where a command writes.
type Console struct {
	Out, Err io.Writer
	// HasOutFile says that the command's output goes to a file, and not to Out.
	HasOutFile bool
}

// Warn writes a line to standard error.
func (c Console) Warn(format string, args ...any) {
	fmt.Fprintln(c.Err, "gridpath:", wording.Printable(fmt.Sprintf(format, args...)))
}

// IsTerminal reports whether w writes to a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
