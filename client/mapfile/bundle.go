package mapfile

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
)

// A Bundle is a map and the files that it needs, by their names without folders: a ROS
// map's image, a Tiled map's tilesets, or an ESRI grid's projection.
type Bundle map[string]*io.SectionReader

// MissingError says that a map names a file that is not in its [Bundle].
type MissingError struct{ Name string }

func (e *MissingError) Error() string { return fmt.Sprintf("%.200q is not among the files", e.Name) }

// Read reads the one map in the bundle. It never looks at the disk, whatever a file names.
func (b Bundle) Read(options Options) (*Map, error) {
	name, err := b.mapName()
	if err != nil {
		return nil, err
	}
	return load(b, name, options)
}

var (
	companionName = regexp.MustCompile(`(?i)\.(tsx|tsj|tx|prj|tfw|aux\.xml)$`)
	jsonTileset   = regexp.MustCompile(`"tilecount"\s*:`)
	jsonLevel     = regexp.MustCompile(`"(layers|tilesets)"\s*:\s*\[`)
)

// mapName prefers a file that names others, as those may be images or JSON themselves.
func (b Bundle) mapName() (string, error) {
	names := slices.Sorted(maps.Keys(b))
	if len(names) == 1 {
		return names[0], nil
	}
	names = slices.DeleteFunc(names, companionName.MatchString)
	if leaders := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !b.namesOthers(name) }); len(leaders) > 0 {
		names = leaders
	}
	switch len(names) {
	case 0:
		return "", errors.New("none of the files is a map")
	case 1:
		return names[0], nil
	}
	return "", fmt.Errorf("%s and %s are separate maps: give one at a time", quote(names[0]), quote(names[1]))
}

func (b Bundle) namesOthers(name string) bool {
	in, _ := b.open(name)
	format, _ := in.format(Options{}) // a fault is reported if the file is read
	return format == ROS || format == Tiled && (jsonLevel.Match(in.head) || !jsonTileset.Match(in.head))
}

func (b Bundle) find(_, name string) (string, error) {
	base := path.Base(withSlashes(name))
	if !b.has(base) {
		return "", &MissingError{base}
	}
	return base, nil
}

func (b Bundle) has(name string) bool { return b[name] != nil }

func (b Bundle) open(name string) (*input, error) {
	file := io.NewSectionReader(b[name], 0, b[name].Size())
	in := newInput(file, b)
	in.Closer, in.path, in.file = io.NopCloser(file), name, file
	return in, nil
}
