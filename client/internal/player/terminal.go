package player

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"runtime"
	"strings"

	"golang.org/x/term"

	"example.com/gridpath/client/internal/console"
	"example.com/gridpath/client/render"
)

const (
	enterScreen = "\x1b[?1049h\x1b[?25l" // switch to the spare screen, and hide the cursor
	leaveScreen = "\x1b[?25h\x1b[?1049l"
	clearScreen = "\x1b[2J"
	clearLine   = "\x1b[2K"
)

// defaultScreen stands in for a pipe, or for a terminal that does not know its size.
var defaultScreen = image.Pt(80, 24)

// Watch replays a search on a terminal. Anything else gets the last frame as plain text.
func Watch(ctx context.Context, out io.Writer, search *render.Search, log *StepLog) (err error) {
	if !console.IsTerminal(out) || os.Getenv("TERM") == "dumb" {
		lines := search.Screen(defaultScreen.X, 2*defaultScreen.Y, false).Lines(search.Steps(), nil)
		_, err := fmt.Fprintln(out, strings.Join(lines, "\n"))
		return err
	}
	display := out.(*os.File)
	keyboard, err := openKeyboard()
	if err != nil {
		return fmt.Errorf("--watch needs a keyboard: %w", err)
	}
	defer keyboard.Close()
	before, err := term.MakeRaw(int(keyboard.Fd()))
	if err != nil {
		return fmt.Errorf("--watch needs a keyboard: %w", err)
	}
	defer func() { err = errors.Join(err, term.Restore(int(keyboard.Fd()), before)) }()
	fmt.Fprint(display, enterScreen)
	defer fmt.Fprint(display, leaveScreen)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	player := newPlayer(search, log, os.Getenv("NO_COLOR") == "")
	return player.play(ctx, display, readKeys(ctx, keyboard), func() image.Point { return screenSize(display) })
}

// openKeyboard opens the terminal itself, since standard input may have carried the map.
func openKeyboard() (*os.File, error) {
	name := "/dev/tty"
	if runtime.GOOS == "windows" {
		name = "CONIN$"
	}
	return os.OpenFile(name, os.O_RDWR, 0)
}

func readKeys(ctx context.Context, keyboard io.Reader) <-chan string {
	keys := make(chan string)
	go func() {
		defer close(keys)
		typed := make([]byte, 256)
		for {
			n, err := keyboard.Read(typed)
			if err != nil {
				return
			}
			select {
			case keys <- string(typed[:n]):
			case <-ctx.Done():
				return
			}
		}
	}()
	return keys
}

func screenSize(display *os.File) image.Point {
	cols, rows, err := term.GetSize(int(display.Fd()))
	if err != nil || cols == 0 || rows == 0 {
		return defaultScreen
	}
	return image.Pt(cols, rows)
}
