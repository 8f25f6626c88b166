package server

import (
	"bytes"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"
)

// A reloader holds a value parsed from files, and follows their changes. It
// compares contents, since a rotation may swap a symlink or keep a time stamp.
type reloader[T any] struct {
	paths    []string
	parse    func(contents [][]byte) (T, error)
	interval time.Duration // The least time between two looks at the files.
	logger   *slog.Logger

	mu       sync.Mutex
	value    T
	contents [][]byte
	lastLook time.Time
	problem  string
}

// current returns the last value that parsed, so that half a rotation, such as
// a new certificate beside the old key, breaks nothing.
func (r *reloader[T]) current() T {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.lastLook) < r.interval {
		return r.value
	}
	switch changed, err := r.load(); {
	case err == nil:
		r.problem = ""
		if changed {
			r.logger.Info("reloaded", "files", r.paths)
		}
	case err.Error() != r.problem:
		r.problem = err.Error()
		r.logger.Error("cannot reload, so the last good version stays in use", "files", r.paths, "error", err)
	}
	return r.value
}

func (r *reloader[T]) load() (changed bool, err error) {
	r.lastLook = time.Now()
	contents := make([][]byte, len(r.paths))
	for i, path := range r.paths {
		if r.contents != nil && isPipe(path) {
			contents[i] = r.contents[i]
			continue
		}
		if contents[i], err = os.ReadFile(path); err != nil {
			return false, err
		}
		contents[i] = bytes.TrimPrefix(contents[i], []byte("\uFEFF"))
	}
	if slices.EqualFunc(contents, r.contents, bytes.Equal) {
		return false, nil
	}
	value, err := r.parse(contents)
	if err != nil {
		return false, err
	}
	r.value, r.contents = value, contents
	return true, nil
}

// isPipe reports whether path can be read only once, like a shell's <(command).
func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}
