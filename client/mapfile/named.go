package mapfile

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// findNamedFile finds the file that another names. Names often hold folders of
// their author's machine, so one of the same base name beside it will do. It passes
// over a device or a pipe, which might never end. If there is no such file, it
// returns the last place that it looked, with an error.
func findNamedFile(namedIn, name string) (string, error) {
	folder, slashed := filepath.Dir(namedIn), strings.ReplaceAll(name, `\`, "/")
	beside := filepath.Join(folder, path.Base(slashed))
	for _, candidate := range []string{name, slashed, path.Base(slashed)} {
		if !filepath.IsAbs(candidate) {
			candidate = filepath.Join(folder, candidate)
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

// openNamedFile opens what findNamedFile finds.
func openNamedFile(namedIn, name string) (*os.File, error) {
	path, err := findNamedFile(namedIn, name)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}
