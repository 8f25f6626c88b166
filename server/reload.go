package server

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"
)

// reloadInterval is how soon a change to a list of who may call takes effect.
const reloadInterval = time.Second

// A reloader holds a value parsed from files, and follows their changes. It
// compares contents, since a rotation may swap a symlink or keep a time stamp.
type reloader[T any] struct {
	paths []string
	// parse returns what is valid in the files even if it also returns an error.
	// A file that cannot be read is given as empty.
	parse func(contents [][]byte) (T, error)
	// keepLastGood ignores files that are at fault. It is never for a list of who
	// may call, where it would undo a revocation.
	keepLastGood bool
	interval     time.Duration // How old a look at the files may be for recent.
	logger       *slog.Logger

	mu       sync.Mutex
	value    T
	contents [][]byte
	parseErr error
	fault    error
	lastLook time.Time
}

// current returns what the files hold now.
func (r *reloader[T]) current() T { return r.within(0) }

// recent returns what the files held at most an interval ago.
func (r *reloader[T]) recent() T { return r.within(r.interval) }

func (r *reloader[T]) within(age time.Duration) T {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.fault != nil {
		age /= 50 // A file that was caught half written must not shut callers out for long.
	}
	if time.Since(r.lastLook) < age {
		return r.value
	}
	earlier := r.fault
	changed, fault := r.load()
	switch {
	case !changed && fmt.Sprint(fault) == fmt.Sprint(earlier):
	case fault == nil:
		r.logger.Info("reloaded", "files", r.paths)
	case r.keepLastGood:
		r.logger.Error("cannot reload, so the last good version stays in use", "files", r.paths, "error", fault)
	default:
		r.logger.Error("reloaded with a fault, so only what is validly listed is let in", "files", r.paths, "error", fault)
	}
	return r.value
}

func (r *reloader[T]) load() (changed bool, fault error) {
	r.lastLook = time.Now()
	contents, readErr := r.read()
	changed = !slices.EqualFunc(contents, r.contents, bytes.Equal)
	if changed {
		value, err := r.parse(contents)
		r.contents, r.parseErr = contents, err
		if err == nil || !r.keepLastGood {
			r.value = value
		}
	}
	r.fault = cmp.Or(readErr, r.parseErr)
	return changed, r.fault
}

func (r *reloader[T]) read() (contents [][]byte, firstErr error) {
	contents = make([][]byte, len(r.paths))
	for i, path := range r.paths {
		if r.contents != nil && isPipe(path) {
			contents[i] = r.contents[i]
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		contents[i] = bytes.TrimPrefix(content, []byte("\uFEFF"))
	}
	return contents, firstErr
}

// isPipe reports whether path can be read only once, like a shell's <(command).
func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}
