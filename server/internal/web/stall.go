package web

import (
	"context"
	"io"
	"net/http"
	"sync"
	"time"
)

// progressBytes is how much must move within each stall timeout, so that a
// trickle of single bytes cannot hold a call's memory for ever.
const progressBytes = 64 << 10

// dropStalled ends an exchange whose peer stops sending or reading. The
// http.Server's own timeouts cover a whole exchange, so would cut long traces.
func dropStalled(next http.Handler, timeout time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		writer := &timedWriter{ResponseWriter: w, control: control, deadline: deadline{control.SetWriteDeadline, timeout}}
		defer writer.finish()
		// A copy, as the server still needs its own body.
		r = r.WithContext(context.WithValue(r.Context(), writerKey{}, writer))
		if r.ContentLength != 0 {
			body := &timedBody{ReadCloser: r.Body, deadline: deadline{control.SetReadDeadline, timeout}}
			body.deadline.start()
			r.Body = body
		}
		next.ServeHTTP(writer, r)
	})
}

// A deadline times one direction of an exchange. Setting it fails only once the
// connection has gone, which the next read or write reports.
type deadline struct {
	set     func(time.Time) error
	timeout time.Duration
}

func (d deadline) start() { _ = d.set(time.Now().Add(d.timeout)) }
func (d deadline) stop()  { _ = d.set(time.Time{}) }

type timedBody struct {
	io.ReadCloser
	deadline deadline
	progress int
}

func (b *timedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.progress += n
	switch {
	case err == io.EOF:
		b.deadline.stop()
	case b.progress >= progressBytes:
		b.progress = 0
		b.deadline.start()
	}
	return n, err
}

// timedWriter runs its deadline only during writes, as a search may be silent for long.
type timedWriter struct {
	http.ResponseWriter
	control  *http.ResponseController
	deadline deadline

	mu              sync.Mutex
	fixed, finished bool
}

type writerKey struct{}

func writerOf(r *http.Request) *timedWriter { return r.Context().Value(writerKey{}).(*timedWriter) }

// fixDeadline replaces the stall timeout. Any goroutine may call it, even once the
// connection has gone on to another exchange.
func (w *timedWriter) fixDeadline(at time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.finished {
		w.fixed = true
		_ = w.deadline.set(at)
	}
}

func (w *timedWriter) unlessFixed(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.fixed {
		change()
	}
}

func (w *timedWriter) finish() {
	w.unlessFixed(w.deadline.start) // for what the server has yet to flush
	w.mu.Lock()
	defer w.mu.Unlock()
	w.finished = true
}

func (w *timedWriter) Write(p []byte) (written int, err error) {
	defer w.unlessFixed(w.deadline.stop)
	for written < len(p) && err == nil {
		w.unlessFixed(w.deadline.start)
		var n int
		n, err = w.ResponseWriter.Write(p[written:min(written+progressBytes, len(p))])
		written += n
	}
	return written, err
}

func (w *timedWriter) Flush() {
	w.unlessFixed(w.deadline.start)
	defer w.unlessFixed(w.deadline.stop)
	_ = w.control.Flush() // a failure cancels the request's context
}
