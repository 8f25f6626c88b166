package main

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
)

// unknownTotal makes a spinner of a progress bar.
const unknownTotal = -1

// progress shows on standard error how far long work has got. It shows nothing
// for quick work, or if that is not a terminal.
type progress struct {
	done atomic.Int64
	// stop erases the bar. Calling it again does nothing.
	stop func()
	// sharesScreen says that the bar would be mixed up with the command's output.
	sharesScreen bool
}

func startProgress(cmd *cobra.Command, label string, total int) *progress {
	p := &progress{stop: func() {}}
	if !isTerminal(cmd.ErrOrStderr()) {
		return p
	}
	out := cmd.Flag("out")
	p.sharesScreen = isTerminal(cmd.OutOrStdout()) && (out == nil || !out.Changed)
	bar := progressbar.NewOptions(total,
		progressbar.OptionSetWriter(cmd.ErrOrStderr()),
		progressbar.OptionSetDescription(printable(label)),
		progressbar.OptionSetWidth(24),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish())
	stopping := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(bar, total, stopping) })
	p.stop = sync.OnceFunc(func() {
		close(stopping)
		drawing.Wait()
	})
	return p
}

// draw ignores errors, as work is worth finishing without its bar.
func (p *progress) draw(bar *progressbar.ProgressBar, total int, stopping <-chan struct{}) {
	defer func() { _ = bar.Clear() }()
	for wait := 300 * time.Millisecond; ; wait = 100 * time.Millisecond {
		select {
		case <-stopping:
			return
		case <-time.After(wait):
		}
		if total == unknownTotal {
			_ = bar.Add(1)
		} else if done := p.done.Load(); done > 0 {
			_ = bar.Set64(done)
		} else {
			_ = bar.RenderBlank()
		}
	}
}

func (p *progress) add(n int) {
	p.done.Add(int64(n))
}

// beforeOutput gives the screen up to output that shows progress well enough.
func (p *progress) beforeOutput() {
	if p.sharesScreen {
		p.stop()
	}
}

// withSpinner shows that a single call is still running.
func withSpinner[T any](cmd *cobra.Command, label string, call func() (T, error)) (T, error) {
	defer startProgress(cmd, label, unknownTotal).stop()
	return call()
}
