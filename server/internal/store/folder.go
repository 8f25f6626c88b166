package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"sync"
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
	if err := f.create(); err != nil {
		return err
	}
	f.sweep()
	temporary := f.path(fmt.Sprintf("%s.%x.tmp", key, rand.Uint64()))
	err := cmp.Or(f.writeNew(temporary, fill), ctx.Err())
	if err == nil {
		err = os.Rename(temporary, f.path(key))
	}
	if err != nil {
		_ = os.Remove(temporary) // A sweep will try again.
		return f.confirm(err)
	}
	return f.confirm(f.syncDir(f.dir))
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
		err = f.syncDir(f.dir)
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

var temporaryName = regexp.MustCompile(`^[0-9a-f]{64}\.grid\.[0-9a-f]+\.tmp$`)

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
