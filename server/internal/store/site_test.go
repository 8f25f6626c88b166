//go:build unix

package store

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFolderThatVanishesIsDownUntilItReturns(t *testing.T) {
	for name, replace := range map[string]func(t *testing.T, dir string){
		"nothing":       func(*testing.T, string) {},
		"a mount point": func(t *testing.T, dir string) { must(t, os.Mkdir(dir, 0o700)) },
		"a file":        func(t *testing.T, dir string) { must(t, os.WriteFile(dir, nil, 0o600)) },
		"another store": func(t *testing.T, dir string) { put(t, open(t, "file://"+dir), noise(2, 2)) },
	} {
		t.Run("in its place is "+name, func(t *testing.T) {
			t.Parallel()
			dir, backup := filepath.Join(t.TempDir(), "grids"), t.TempDir()
			wantOutage(t, open(t, "file://"+dir), func() {
				must(t, os.CopyFS(backup, os.DirFS(dir)))
				must(t, os.RemoveAll(dir)) // So that what follows may get the same inode.
				replace(t, dir)
			}, func() {
				if _, err := os.Stat(filepath.Join(dir, sampleID+keySuffix)); err == nil {
					t.Error("a grid was written to what took the folder's place")
				}
				must(t, os.RemoveAll(dir))
				must(t, os.CopyFS(dir, os.DirFS(backup)))
			})
		})
	}
}

func TestDefaultFolderIsNotMadeTwice(t *testing.T) {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	here, away := filepath.Join(data, "gridpath"), filepath.Join(t.TempDir(), "away")
	wantOutage(t, open(t, ""), func() { must(t, os.Rename(here, away)) }, func() {
		wantFiles(t, data)
		must(t, os.Rename(away, here))
	})
}

func TestFolderReplacedDuringAPutFailsIt(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "grids")
	s := open(t, "file://"+dir)
	s.objects.(*folder).sync = func(*os.File) error { return errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)) }
	if _, err := s.Put(t.Context(), sample); !errors.Is(err, errGone) {
		t.Errorf("Put: %v", err)
	}
}

func TestFolderWithNoMarkOpens(t *testing.T) {
	for name, markable := range map[string]bool{"and gets one": true, "though it cannot get one": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "grids")
			must(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
			if !markable { // Unlike a read-only mode, this stops root too.
				must(t, os.WriteFile(filepath.Join(dir, marksFolder), nil, 0o600))
			}
			s := open(t, "file://"+dir)
			wantGrid(t, s, sampleID, sample)
			wantOutage(t, s,
				func() { must(t, errors.Join(os.Rename(dir, dir+".away"), os.Mkdir(dir, 0o700))) },
				func() { must(t, errors.Join(os.Remove(dir), os.Rename(dir+".away", dir))) })
		})
	}
}

func TestFolderRefusalsNameTheirCause(t *testing.T) {
	s := open(t, "file://"+t.TempDir())
	for cause, want := range map[error]error{syscall.EDQUOT: ErrFull, syscall.EACCES: ErrDenied, syscall.EROFS: ErrReadOnly, syscall.EIO: ErrUnavailable} {
		s.objects.(*folder).sync = func(f *os.File) error { return &os.PathError{Op: "sync", Path: f.Name(), Err: cause} }
		if _, err := s.Put(t.Context(), sample); !errors.Is(err, want) {
			t.Errorf("%v: got %v, want %v", cause, err, want)
		}
	}
}
