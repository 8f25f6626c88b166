// Package outfile writes a command's output so that a failure loses no file.
package outfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write sends what write writes to the file at path or, for "" or "-", to
// standard output. The writer keeps its first error, so write need not check each.
func Write(stdout io.Writer, path string, write func(io.Writer) error) error {
	if path == "" || path == "-" || path == "/dev/stdout" {
		return Buffered(stdout, write)
	}
	return Replace(path, write)
}

// Buffered gathers what write writes into few writes to w.
func Buffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	err := write(buffer)
	return cmp.Or(buffer.Flush(), err)
}

// Replace writes a file whole or not at all: a failure keeps the old one.
func Replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return writeDevice(path, write)
	}
	if err == nil && old.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("cannot write %s: it is read-only", path) // which would not stop a rename
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".gridpath-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, failure.Err)
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if old != nil {
		if err := draft.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := Buffered(draft, write); err != nil {
		return err
	}
	if err := cmp.Or(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// writeDevice writes to a pipe or a device, which a rename would destroy.
func writeDevice(path string, write func(io.Writer) error) error {
	device, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(Buffered(device, write), device.Close())
}

// HasEnding reports whether a name ends so, in any case.
func HasEnding(path, ending string) bool {
	return strings.HasSuffix(strings.ToLower(path), ending)
}

// IsSame reports whether two paths lead to one regular file.
func IsSame(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
