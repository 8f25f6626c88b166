package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
)

// marksFolder holds an empty file with a random name, which tells a store's
// folder from another at the same path, such as a bare mount point. Device and
// inode numbers cannot: they are reused, and change when a disk is mounted again.
const marksFolder = ".gridpath"

// A site is the directory of a folder store. Once it has been seen, only that
// directory or a copy of it will do.
type site struct {
	dir             string
	unknown         error                // Why there is no dir.
	sync, syncSlots func(*os.File) error // Tests replace them.

	mu   sync.Mutex
	seen fs.FileInfo // Nil until the directory has existed.
	mark string      // Empty while the directory has none, and cannot be written to.
}

func newSite(dir string) *site { return &site{dir: dir, sync: (*os.File).Sync, syncSlots: syncData} }

// defaultSite follows each system's convention for a user's data.
func defaultSite() *site {
	data, err := os.Getenv("XDG_DATA_HOME"), error(nil)
	switch {
	case filepath.IsAbs(data):
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		data, err = os.UserConfigDir()
	default:
		data, err = os.UserHomeDir()
		data = filepath.Join(data, ".local", "share")
	}
	s := newSite(filepath.Join(data, "gridpath", "grids"))
	s.unknown = err
	return s
}

// check passes a site that has never existed, since it has lost nothing.
func (s *site) check(context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.recognize(); s.seen != nil {
		return err
	}
	return nil
}

// confirm returns the outcome of an operation, unless the site is at fault. One
// that has yet to be created is [fs.ErrNotExist], like every object in it.
func (s *site) confirm(outcome error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.recognize(), outcome)
}

// establish makes a directory that has never existed, in a way that survives a
// power cut. It holds the lock so that no write goes ahead before the syncs.
func (s *site) establish() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.recognize(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var parents []string
	for missing := s.dir; missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		if _, err := os.Stat(missing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		parents = append(parents, filepath.Dir(missing))
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	for _, parent := range parents {
		if err := s.syncPath(parent); err != nil {
			return err
		}
	}
	return s.recognize()
}

func (s *site) recognize() error {
	if s.unknown != nil {
		return s.unknown
	}
	info, err := os.Stat(cmp.Or(s.mark, s.dir))
	vanished := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	switch {
	case vanished && s.seen != nil:
		return fmt.Errorf("%w: there is no %s", errGone, cmp.Or(s.mark, s.dir))
	case err != nil || s.mark != "":
		return err
	case s.seen != nil && !os.SameFile(s.seen, info):
		return fmt.Errorf("%w: %s is another directory", errGone, s.dir)
	case !info.IsDir():
		return fmt.Errorf("%s is not a directory", s.dir)
	}
	s.seen, s.mark = info, s.findOrMakeMark()
	return nil
}

// findOrMakeMark returns "" if it can do neither. Processes that start together
// may each make one, and any of them serves. A mark needs no sync, because it
// has only to outlast the processes that have seen it.
func (s *site) findOrMakeMark() string {
	marks := filepath.Join(s.dir, marksFolder)
	found, _ := os.ReadDir(marks)
	for _, file := range found {
		if filepath.Ext(file.Name()) == ".mark" {
			return filepath.Join(marks, file.Name())
		}
	}
	mark := filepath.Join(marks, rand.Text()+".mark")
	_ = os.Mkdir(marks, 0o777) // If it matters, the next line fails.
	if os.WriteFile(mark, nil, 0o666) != nil {
		return ""
	}
	return mark
}

func (s *site) syncPath(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a directory, or a file that is open only for reading.
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.sync(file)
}
