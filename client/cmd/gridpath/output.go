package main

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// marshalJSON returns proto3 JSON with zeros kept, so that row 0 has a "row".
func marshalJSON(message proto.Message) ([]byte, error) {
	loose, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
	if err != nil {
		return nil, err
	}
	// protojson varies its spacing on purpose, and output should not.
	var compact bytes.Buffer
	err = json.Compact(&compact, loose)
	return compact.Bytes(), err
}

func printJSON(w io.Writer, message proto.Message) error {
	line, err := marshalJSON(message)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n", line)
	return err
}

// writeOutput sends what write writes to the file at path or, for "" or "-", to
// standard output. The writer keeps its first error, so write need not check each.
func writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" || path == "-" || path == "/dev/stdout" {
		return writeBuffered(cmd.OutOrStdout(), write)
	}
	return replaceFile(path, write)
}

func writeBuffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	err := write(buffer)
	return cmp.Or(buffer.Flush(), err)
}

// replaceFile writes a file whole or not at all: a failure keeps the old one.
func replaceFile(path string, write func(io.Writer) error) error {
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
	if err := writeBuffered(draft, write); err != nil {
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
	return cmp.Or(writeBuffered(device, write), device.Close())
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// writeRows writes values as lines of this width.
func writeRows[T any](w io.Writer, values []T, width int, separator string, format func(T) string) error {
	var line []byte
	for row := range slices.Chunk(values, max(width, 1)) {
		line = append(appendRow(line[:0], row, separator, format), '\n')
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}

func appendRow[T any](line []byte, row []T, separator string, format func(T) string) []byte {
	for col, value := range row {
		if col > 0 {
			line = append(line, separator...)
		}
		line = append(line, format(value)...)
	}
	return line
}
