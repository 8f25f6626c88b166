package console

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"

	"example.com/gridpath/client/internal/wording"
)

// UnknownTotal makes a spinner of a progress bar.
const UnknownTotal = -1

// Progress shows on standard error how far long work has got. It shows nothing
// for quick work, or if that is not a terminal.
type Progress struct {
	done atomic.Int64
	// Stop erases the bar. Calling it again does nothing.
	Stop func()
	// sharesScreen says that the bar would be mixed up with the command's output.
	sharesScreen bool
}

// StartProgress shows work of total parts, until it is stopped.
func (c Console) StartProgress(label string, total int) *Progress {
	p := &Progress{Stop: func() {}}
	if !IsTerminal(c.Err) {
		return p
	}
	p.sharesScreen = IsTerminal(c.Out) && !c.HasOutFile
	bar := progressbar.NewOptions(total,
		progressbar.OptionSetWriter(c.Err),
		progressbar.OptionSetDescription(wording.Printable(label)),
		progressbar.OptionSetWidth(24),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish())
	stopping := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(bar, total, stopping) })
	p.Stop = sync.OnceFunc(func() {
		close(stopping)
		drawing.Wait()
	})
	return p
}

// draw ignores errors, as work is worth finishing without its bar.
func (p *Progress) draw(bar *progressbar.ProgressBar, total int, stopping <-chan struct{}) {
	defer func() { _ = bar.Clear() }()
	for wait := 300 * time.Millisecond; ; wait = 100 * time.Millisecond {
		select {
		case <-stopping:
			return
		case <-time.After(wait):
		}
		if total == UnknownTotal {
			_ = bar.Add(1)
		} else if done := p.done.Load(); done > 0 {
			_ = bar.Set64(done)
		} else {
			_ = bar.RenderBlank()
		}
	}
}

// Add counts n more parts as done.
func (p *Progress) Add(n int) {
	p.done.Add(int64(n))
}

// Set says how many parts are done.
func (p *Progress) Set(n int) {
	p.done.Store(int64(n))
}

// BeforeOutput gives the screen up to output that shows progress well enough.
func (p *Progress) BeforeOutput() {
	if p.sharesScreen {
		p.Stop()
	}
}

// WithSpinner shows that a single call is still running.
func WithSpinner[T any](c Console, label string, call func() (T, error)) (T, error) {
	defer c.StartProgress(label, UnknownTotal).Stop()
	return call()
}
