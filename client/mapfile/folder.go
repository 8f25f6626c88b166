package mapfile

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A folder is where a map looks for the files that it names.
type folder interface {
	// find returns the path of the file that another names.
	find(namedIn, name string) (string, error)
	has(path string) bool
	open(path string) (*input, error)
}

// openNamed opens a file that the input names.
func (in *input) openNamed(name string) (*input, error) {
	found, err := in.folder.find(in.path, name)
	if err != nil {
		return nil, err
	}
	return in.folder.open(found)
}

func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// disk is this machine's files.
type disk struct{}

// find takes a file of the same base name beside the other too, as names often hold folders
// of their author's machine. It passes over a device or a pipe, which might never end. If
// there is no such file, it returns the last place that it looked, with an error.
func (disk) find(namedIn, name string) (string, error) {
	parent, slashed := filepath.Dir(namedIn), withSlashes(name)
	beside := filepath.Join(parent, path.Base(slashed))
	for _, candidate := range []string{name, slashed, path.Base(slashed)} {
		if !filepath.IsAbs(candidate) {
			candidate = filepath.Join(parent, candidate)
		}
		if info, err := os.Stat(candidate); err == nil && info.Mode().IsRegular() {
			return candidate, nil
		}
	}
	if path.Base(slashed) == name {
		return beside, fmt.Errorf("there is no regular file %.200q", beside)
	}
	return beside, fmt.Errorf("there is no regular file %.200q, nor %.200q", name, beside)
}

func (disk) has(path string) bool {
	_, err := os.Stat(path)
	return !os.IsNotExist(err)
}

func (disk) open(path string) (*input, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	in := newInput(file, disk{})
	in.Closer, in.path = file, path
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		in.file = io.NewSectionReader(file, 0, info.Size())
	}
	return in, nil
}
