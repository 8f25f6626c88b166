package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// How long storage may go without progress. A write ends with a sync or an
// upload of several megabytes, so it gets longer.
const (
	readPatience  = 5 * time.Second
	writePatience = time.Minute
)

// A watchdog is a context that ends when storage stops making progress, so that
// a store that hangs is reported like one that is down.
type watchdog struct {
	context.Context
	cancel   context.CancelFunc
	timer    *time.Timer
	patience time.Duration
}

func watch(ctx context.Context, patience time.Duration) *watchdog {
	ctx, cancel := context.WithCancel(ctx)
	return &watchdog{ctx, cancel, time.AfterFunc(patience, cancel), patience}
}

func (d *watchdog) stop() {
	d.timer.Stop()
	d.cancel()
}

// A watchedReader feeds a watchdog, and marks failures of the connection or
// disk so that they are not taken for damage.
type watchedReader struct {
	from io.Reader
	dog  *watchdog
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.dog.timer.Reset(r.dog.patience)
	n, err := r.from.Read(p)
	r.dog.timer.Stop() // Time spent by the caller is not the store's fault.
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return n, err
}

// A watchedWriter feeds a watchdog, and fails once it has ended.
type watchedWriter struct {
	to  io.Writer
	dog *watchdog
}

func (w watchedWriter) Write(p []byte) (int, error) {
	if err := w.dog.Err(); err != nil {
		return 0, err
	}
	w.dog.timer.Reset(w.dog.patience)
	return w.to.Write(p)
}
