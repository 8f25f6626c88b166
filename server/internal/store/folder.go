package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"time"

	"gocloud.dev/blob/fileblob"
)

// A folder is a backend on the local disk. It adds what fileblob leaves out:
// that library syncs neither the file nor its directory, and leaves its
// temporary file behind when the process is killed.
type folder struct {
	locate func() (string, error)
	sync   func(*os.File) error // Tests replace it.

	mu        sync.Mutex
	lastSweep time.Time
}

func newFolder(locate func() (string, error)) *folder {
	return &folder{locate: locate, sync: (*os.File).Sync}
}

// defaultFolder follows each system's convention for a user's data.
func defaultFolder() (string, error) {
	data, err := os.Getenv("XDG_DATA_HOME"), error(nil)
	switch {
	case filepath.IsAbs(data):
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		data, err = os.UserConfigDir()
	default:
		data, err = os.UserHomeDir()
		data = filepath.Join(data, ".local", "share")
	}
	return filepath.Join(data, "gridpath", "grids"), err
}

// open costs one stat. Doing it for each call lets the folder appear later.
func (f *folder) open() (b bucket, dir string, err error) {
	if dir, err = f.locate(); err != nil {
		return b, "", err
	}
	// A rename is atomic only within a file system, and with a sidecar file of
	// metadata there would be two things to write.
	b.blobs, err = fileblob.OpenBucket(dir, &fileblob.Options{NoTempDir: true, Metadata: fileblob.MetadataDontWrite})
	return b, dir, err
}

// write syncs a temporary file, renames it, and syncs the directory.
func (f *folder) write(ctx context.Context, key string, fill func(io.Writer) error) error {
	if err := f.create(); err != nil {
		return err
	}
	b, dir, err := f.open()
	if err != nil {
		return err
	}
	defer b.Close()
	f.sweep(dir)

	var temporary *os.File
	options := writerOptions
	options.BeforeWrite = func(as func(any) bool) error {
		if !as(&temporary) {
			return errors.New("fileblob gave no file to sync")
		}
		return nil
	}
	err = b.writeWith(ctx, key, options, func(w io.Writer) error {
		if err := fill(w); err != nil {
			return err
		}
		return f.sync(temporary)
	})
	if err != nil {
		return err
	}
	return f.syncDir(dir)
}

func (f *folder) read(ctx context.Context, key string, length int64) (io.ReadCloser, error) {
	b, _, err := f.open()
	if err != nil {
		return nil, err
	}
	defer b.Close() // The reader holds its own file.
	return b.read(ctx, key, length)
}

func (f *folder) exists(ctx context.Context, key string) (bool, error) {
	b, _, err := f.open()
	if err != nil {
		return false, ignoreMissing(err)
	}
	defer b.Close()
	return b.exists(ctx, key)
}

func (f *folder) remove(ctx context.Context, key string) error {
	b, dir, err := f.open()
	if err != nil {
		return err
	}
	defer b.Close()
	if err := b.remove(ctx, key); err != nil {
		return err
	}
	return f.syncDir(dir)
}

// keys reads the directory itself, because fileblob takes an unreadable one for
// empty, and fails if a file is renamed while it is listing.
func (f *folder) keys(_ context.Context, after string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		var files []fs.DirEntry
		dir, err := f.locate()
		if err == nil {
			files, err = os.ReadDir(dir)
		}
		if ignoreMissing(err) != nil {
			yield("", err)
			return
		}
		for _, file := range files {
			if file.Name() > after && !yield(file.Name(), nil) {
				return
			}
		}
	}
}

func (f *folder) Close() error { return nil }

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// create makes the folder, if need be, in a way that survives a power cut.
func (f *folder) create() error {
	dir, err := f.locate()
	if err != nil {
		return err
	}
	f.mu.Lock() // No write may go ahead in a folder that is not yet synced.
	defer f.mu.Unlock()
	var parents []string
	for missing := dir; missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		if _, err := os.Stat(missing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		parents = append(parents, filepath.Dir(missing))
	}
	err = os.MkdirAll(dir, 0o700)
	for i := 0; i < len(parents) && err == nil; i++ {
		err = f.syncDir(parents[i])
	}
	return err
}

func (f *folder) syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a directory.
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return f.sync(dir)
}

// A temporary file this old has no writer, in this process or another.
const abandonedAfter = 10 * writePatience

var temporaryName = regexp.MustCompile(`^[0-9a-f]{64}\.grid\.[0-9a-f]+\.tmp$`)

// sweep now and then removes the temporary files of killed processes. They are
// never read, so failing to remove one costs only space.
func (f *folder) sweep(dir string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.lastSweep) < abandonedAfter {
		return
	}
	f.lastSweep = time.Now()
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if !temporaryName.MatchString(file.Name()) {
			continue
		}
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
