package mapfile

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Occupancy counts a ROS map's cells by kind.
type Occupancy struct {
	Free, Occupied, Unknown int
	// Between counts cells from 1% to 99% occupied, which only the modes "scale" and
	// "raw" give. Such a cell's value is 1 more than its percentage.
	Between int
}

// rosFile is the YAML that a map server reads.
type rosFile struct {
	image, mode                string
	resolution, free, occupied float64
	origin                     [3]float64
	negate                     bool
}

const (
	rosOccupied = 100
	rosUnknown  = -1
)

func readROS(text, folder string, options Options) (*Map, error) {
	file, err := parseROS(text)
	if err != nil {
		return nil, err
	}
	path := file.image
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	data, err := readRegularFile(path)
	if err != nil {
		return nil, fmt.Errorf("its image: %w", err)
	}
	counts := &Occupancy{}
	grid, err := decodePixels(data, func(grey, alpha uint8) byte {
		switch percent := file.percentOccupied(grey, alpha); percent {
		case rosUnknown:
			counts.Unknown++
			return options.Unknown
		case rosOccupied:
			counts.Occupied++
			return 0
		case 0:
			counts.Free++
			return 1
		default:
			counts.Between++
			return byte(1 + percent)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", quote(file.image), err)
	}
	frame := &Frame{
		Resolution: file.resolution, X: file.origin[0], Y: file.origin[1], Yaw: file.origin[2],
		Width: int(grid.GetWidth()), Height: int(grid.GetHeight()),
	}
	return &Map{Grid: grid, Format: ROS, Frame: frame, Occupancy: counts, ImagePath: path}, nil
}

// readRegularFile refuses a device or a pipe, which might never end.
func readRegularFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is not an image file", quote(path))
	}
	return os.ReadFile(path)
}

// percentOccupied follows Nav2's map server.
func (f *rosFile) percentOccupied(grey, alpha uint8) int {
	if f.mode == "raw" {
		if grey > rosOccupied {
			return rosUnknown
		}
		return int(grey)
	}
	if !f.negate {
		grey = 255 - grey
	}
	switch p := float64(grey) / 255; {
	case alpha < 255:
		return rosUnknown
	case p <= f.free:
		return 0
	case p >= f.occupied:
		return rosOccupied
	case f.mode == "scale":
		return int(math.RoundToEven(rosOccupied * (p - f.free) / (f.occupied - f.free)))
	}
	return rosUnknown
}

func parseROS(text string) (*rosFile, error) {
	var nodes map[string]yaml.Node
	// YAML chokes on a stray space before a key. Without indentation a flat file
	// means the same, but one with nested extras does not, so that comes second.
	if err := yaml.Unmarshal([]byte(text), &nodes); err != nil && yaml.Unmarshal([]byte(trimLines(text)), &nodes) != nil {
		return nil, fmt.Errorf("not a ROS map: %w", err)
	}
	f := &rosFile{mode: "trinary"}
	keys := []struct {
		name, want string
		optional   bool
		read       func(*yaml.Node) bool
	}{
		{"image", "a file name", false, func(n *yaml.Node) bool { return n.Decode(&f.image) == nil && f.image != "" }},
		{"resolution", "a number above 0", false, func(n *yaml.Node) bool { return readNumber(n, &f.resolution) && f.resolution > 0 }},
		{"origin", "[x, y, yaw]", false, f.readOrigin},
		{"free_thresh", "from 0 to 1", false, func(n *yaml.Node) bool { return readNumber(n, &f.free) && 0 <= f.free && f.free <= 1 }},
		{"occupied_thresh", "from free_thresh to 1", false, func(n *yaml.Node) bool {
			return readNumber(n, &f.occupied) && f.free <= f.occupied && f.occupied <= 1
		}},
		{"negate", "0 or 1", true, f.readNegate},
		{"mode", "trinary, scale or raw", true, f.readMode},
	}
	for _, key := range keys {
		node, present := nodes[key.name]
		if !present && !key.optional {
			return nil, errors.New("the ROS map has no " + key.name)
		}
		if present && !key.read(&node) {
			return nil, atLine(node.Line, fmt.Errorf("%s must be %s", key.name, key.want))
		}
	}
	return f, nil
}

func trimLines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.Join(lines, "\n")
}

func readNumber(node *yaml.Node, number *float64) bool {
	var err error
	*number, err = strconv.ParseFloat(node.Value, 64)
	return err == nil && isFinite(*number)
}

func (f *rosFile) readOrigin(node *yaml.Node) bool {
	ok := node.Kind == yaml.SequenceNode && len(node.Content) == len(f.origin)
	for i := 0; ok && i < len(f.origin); i++ {
		ok = readNumber(node.Content[i], &f.origin[i])
	}
	return ok
}

func (f *rosFile) readNegate(node *yaml.Node) bool {
	var err error
	f.negate, err = strconv.ParseBool(node.Value)
	return err == nil
}

func (f *rosFile) readMode(node *yaml.Node) bool {
	f.mode = strings.ToLower(node.Value)
	return f.mode == "trinary" || f.mode == "scale" || f.mode == "raw"
}
