//go:build unix

package store

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	files, err := os.ReadDir(dir)
	var got []string
	for _, file := range files {
		if file.Name() != marksFolder {
			got = append(got, file.Name())
		}
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q; error %v", got, want, err)
	}
}

func TestDefaultFolderIsCreatedByTheFirstPut(t *testing.T) {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	reader, writer := open(t, ""), open(t, "")
	wantAbsent(t, reader, sampleID)
	wantFiles(t, data)

	put(t, writer, sample)
	wantFiles(t, filepath.Join(data, "gridpath", "grids"), sampleID+keySuffix)
	wantGrid(t, reader, sampleID, sample)
}

func TestOpeningNeedsNoHome(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", "")
	t.Setenv("HOME", "")
	s := open(t, "")
	for operation, err := range tryEverything(t, s) {
		if !errors.Is(err, ErrUnavailable) {
			t.Errorf("%s: %v", operation, err)
		}
	}
	if err := s.check(t.Context()); err != nil {
		t.Errorf("a server for inline grids alone would not be ready: %v", err)
	}
}

// A power cut keeps only what was synced, so the order is the guarantee.
func TestSyncOrder(t *testing.T) {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	dir := filepath.Join(data, "gridpath", "grids")
	s := open(t, "")
	var synced []string
	s.objects.(*folder).sync = func(f *os.File) error {
		name := strings.TrimPrefix(f.Name(), data)
		if content, err := os.ReadFile(f.Name()); err == nil {
			if _, err := decode(&countingMeter{limit: 100}, bytes.NewReader(content), sampleID); err != nil {
				t.Errorf("the file was synced before it was complete: %v", err)
			}
			name = "the temporary file"
		}
		if _, err := os.Stat(filepath.Join(dir, sampleID+keySuffix)); err == nil {
			name += " with the grid"
		}
		synced = append(synced, name)
		return f.Sync()
	}
	if err := s.Delete(t.Context(), put(t, s, sample)); err != nil {
		t.Fatal(err)
	}
	want := []string{"/gridpath", "", "the temporary file", "/gridpath/grids with the grid", "/gridpath/grids"}
	if !slices.Equal(synced, want) {
		t.Errorf("synced %q, want %q", synced, want)
	}
}

func TestDiskFullAtSyncKeepsTheOldObject(t *testing.T) {
	dir := t.TempDir()
	s := open(t, "file://"+dir)
	var log strings.Builder
	s.Logger = slog.New(slog.NewTextHandler(&log, nil))
	put(t, s, sample)
	s.objects.(*folder).sync = func(f *os.File) error {
		return &os.PathError{Op: "sync", Path: f.Name(), Err: syscall.ENOSPC}
	}
	if _, err := s.Put(t.Context(), sample); !errors.Is(err, ErrFull) || strings.Contains(err.Error(), dir) {
		t.Errorf("Put: %v", err)
	}
	if !strings.Contains(log.String(), dir) {
		t.Errorf("the log lacks the cause: %s", &log)
	}
	wantFiles(t, dir, sampleID+keySuffix)
	wantGrid(t, s, sampleID, sample)
}

func TestWriteThatFailsHalfwayLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	s := open(t, "file://"+dir)
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	_, putErr := s.Put(t.Context(), noise(2000, 1000))
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if !errors.Is(putErr, ErrFull) {
		t.Errorf("Put: %v", putErr)
	}
	wantFiles(t, dir)
}

func TestOnlyAbandonedTemporaryFilesAreSwept(t *testing.T) {
	dir := t.TempDir()
	abandoned, inUse, foreign := sampleID+".grid.1a.tmp", sampleID+".grid.2b.tmp", "zebra.tmp"
	for name, age := range map[string]time.Duration{abandoned: time.Hour, inUse: time.Second, foreign: time.Hour} {
		path, written := filepath.Join(dir, name), time.Now().Add(-age)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, written, written)); err != nil {
			t.Fatal(err)
		}
	}
	put(t, open(t, "file://"+dir), sample)
	wantFiles(t, dir, sampleID+keySuffix, inUse, foreign)
}

func TestReadersNeverSeeAWriteInProgress(t *testing.T) {
	url, g := "file://"+t.TempDir(), noise(300, 300)
	reader := open(t, url)
	id := put(t, reader, g)
	var writers sync.WaitGroup
	defer writers.Wait()
	for range 3 {
		writer := open(t, url)
		writers.Go(func() {
			for range 10 {
				if _, err := writer.Put(t.Context(), g); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 50 {
		wantGrid(t, reader, id, g)
		if page, _, err := reader.List(t.Context(), 10, ""); err != nil || !slices.Equal(page, []Entry{{id, 300, 300}}) {
			t.Fatalf("List = %v, %v", page, err)
		}
	}
}
