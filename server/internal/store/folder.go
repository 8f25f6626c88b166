package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A folder is a backend on a file system. It uses package os, because fileblob
// syncs nothing, takes an unreadable folder for an empty one, makes a missing
// one anew, and can create a file only if absent within one process.
//
// Each operation confirms the site, so that no answer comes from whatever has
// taken the folder's place.
type folder struct {
	*site

	sweeping  sync.Mutex
	lastSweep time.Time
}

func (f *folder) path(key string) string { return filepath.Join(f.dir, key) }

// write syncs a temporary file, renames it, and syncs the directory.
func (f *folder) write(ctx context.Context, key string, fill func(io.Writer) error) error {
	if err := f.establish(); err != nil {
		return err
	}
	f.sweep()
	temporary := f.temporaryPath(key)
	err := cmp.Or(f.writeNew(temporary, fill), ctx.Err())
	if err == nil {
		err = os.Rename(temporary, f.path(key))
	}
	if err != nil {
		_ = os.Remove(temporary) // A sweep will try again.
		return f.confirm(err)
	}
	return f.confirm(f.syncPath(filepath.Dir(f.path(key))))
}

// temporaryPath is in the top folder whatever the key, so that one sweep finds them all.
func (f *folder) temporaryPath(key string) string {
	key, _, _ = strings.Cut(key, "/")
	return f.path(fmt.Sprintf("%s.%x.tmp", key, rand.Uint64()))
}

// create links where write renames, since a link never replaces a file. It leaves it to the
// caller to confirm the site, before and after.
func (f *folder) create(ctx context.Context, key string, content []byte) error {
	temporary := f.temporaryPath(key)
	err := cmp.Or(f.writeNew(temporary, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}), ctx.Err())
	if err != nil {
		_ = os.Remove(temporary)
		return unsent{f.confirm(err)}
	}
	err = os.Link(temporary, f.path(key))
	_ = os.Remove(temporary)
	switch {
	// After a long pause, the temporary file may have been swept up.
	case errors.Is(err, fs.ErrExist), errors.Is(err, fs.ErrNotExist):
		return errTaken
	case err != nil:
		return f.confirm(err)
	}
	return f.syncPath(filepath.Dir(f.path(key)))
}

func (f *folder) discard(_ context.Context, key string) error { return os.Remove(f.path(key)) }

// makeFolder syncs even folders that were there, since whoever made them may not have yet.
func (f *folder) makeFolder(_ context.Context, folder string) error {
	if err := f.establish(); err != nil {
		return err
	}
	f.sweep()
	parent := f.dir
	for name := range strings.SplitSeq(strings.TrimSuffix(folder, "/"), "/") {
		// Not MkdirAll, which would make a site anew that has just vanished.
		err := os.Mkdir(filepath.Join(parent, name), 0o777)
		if err == nil || errors.Is(err, fs.ErrExist) {
			err = f.syncPath(parent)
		}
		if err != nil {
			return f.confirm(err)
		}
		parent = filepath.Join(parent, name)
	}
	return nil
}

func (f *folder) settle(key string) error {
	err := f.syncPath(f.path(key))
	// Some read-only file systems cannot sync, and need not.
	if errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return ignoreMissing(err)
}

func (f *folder) children(_ context.Context, folder, _ string, visit func(name string) bool) error {
	files, err := os.ReadDir(f.path(folder))
	if err := ignoreMissing(f.confirm(err)); err != nil {
		return err
	}
	for _, file := range files {
		if !visit(file.Name()) {
			break
		}
	}
	return nil
}

func (f *folder) writeNew(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	err = fill(file)
	if err == nil {
		err = f.sync(file)
	}
	return cmp.Or(err, file.Close())
}

// read leaves it to the caller to stop at length, since a file is not read ahead.
func (f *folder) read(_ context.Context, key string, _ int64) (io.ReadCloser, error) {
	if err := f.confirm(nil); err != nil {
		return nil, err
	}
	file, err := os.Open(f.path(key))
	if err != nil {
		return nil, f.confirm(err)
	}
	return file, nil
}

func (f *folder) find(_ context.Context, key string) error {
	_, err := os.Stat(f.path(key))
	return f.confirm(err)
}

func (f *folder) remove(_ context.Context, key string) error {
	err := f.confirm(nil)
	if err == nil {
		err = os.Remove(f.path(key))
	}
	if err == nil {
		err = f.syncPath(f.dir)
	}
	return f.confirm(err)
}

func (f *folder) list(_ context.Context, after string) (keys []string, more bool, err error) {
	files, err := os.ReadDir(f.dir)
	for _, file := range files {
		if file.Name() > after && !file.IsDir() {
			keys = append(keys, file.Name())
		}
	}
	return keys, false, ignoreMissing(f.confirm(err))
}

func (f *folder) Close() error { return nil }

// A temporary file this old has no writer, in this process or another.
const abandonedAfter = 10 * writePatience

var temporaryName = regexp.MustCompile(`^([0-9a-f]{64}\.grid|maps?|indexes)\.[0-9a-f]+\.tmp$`)

// sweep now and then removes the temporary files of killed processes. They are
// never read, so failing to remove one costs only space.
func (f *folder) sweep() {
	f.sweeping.Lock()
	defer f.sweeping.Unlock()
	if time.Since(f.lastSweep) < abandonedAfter {
		return
	}
	f.lastSweep = time.Now()
	files, _ := os.ReadDir(f.dir)
	for _, file := range files {
		if !temporaryName.MatchString(file.Name()) {
			continue
		}
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(f.path(file.Name()))
		}
	}
}
