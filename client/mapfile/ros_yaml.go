package mapfile

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxYAMLBytes is thousands of times what a map needs, and still cheap to parse.
const maxYAMLBytes = 1 << 20

// yamlNodeBytes is the most memory that a byte of YAML is parsed into.
const yamlNodeBytes = 256

// rosFile is the YAML that a map server reads.
type rosFile struct {
	image, mode                string
	resolution, free, occupied float64
	origin                     [3]float64
	negate                     bool
}

// A rosValue is a part of the YAML, with what it must be and a reader that checks that.
type rosValue struct {
	name, want string
	optional   bool
	read       func(*yaml.Node) bool
}

func (v rosValue) readFrom(node *yaml.Node) error {
	switch {
	case v.read(node):
		return nil
	case node.Kind == yaml.ScalarNode:
		return atLine(node.Line, fmt.Errorf("%s must be %s, not %s", v.name, v.want, quote(node.Value)))
	}
	return atLine(node.Line, fmt.Errorf("%s must be %s", v.name, v.want))
}

func readROSFile(r io.Reader) (*rosFile, error) {
	text, err := readTextWithin(r, maxYAMLBytes)
	if err != nil {
		return nil, err
	}
	var nodes map[string]yaml.Node
	// YAML chokes on a stray space before a key. Without indentation a flat file
	// means the same, but one with nested extras does not, so that comes second.
	if err := yaml.Unmarshal([]byte(text), &nodes); err != nil && yaml.Unmarshal([]byte(trimLines(text)), &nodes) != nil {
		return nil, fmt.Errorf("not a ROS map: %w", err)
	}
	f := &rosFile{mode: "trinary"}
	for _, value := range f.values() {
		node, present := nodes[value.name]
		if !present && value.optional {
			continue
		}
		if !present {
			return nil, errors.New("the ROS map has no " + value.name)
		}
		if err := value.readFrom(&node); err != nil {
			return nil, err
		}
	}
	return f, f.readOrigin(nodes["origin"].Content)
}

func (f *rosFile) values() []rosValue {
	return []rosValue{
		{"image", "a file name", false, func(n *yaml.Node) bool { return n.Decode(&f.image) == nil && f.image != "" }},
		{"resolution", "a number above 0", false, func(n *yaml.Node) bool { return readNumber(n, &f.resolution) && f.resolution > 0 }},
		{"origin", "[x, y, yaw]", false, func(n *yaml.Node) bool { return n.Kind == yaml.SequenceNode && len(n.Content) == len(f.origin) }},
		{"free_thresh", "from 0 to 1", false, func(n *yaml.Node) bool { return readNumber(n, &f.free) && 0 <= f.free && f.free <= 1 }},
		{"occupied_thresh", "from free_thresh to 1", false, func(n *yaml.Node) bool {
			return readNumber(n, &f.occupied) && f.free <= f.occupied && f.occupied <= 1
		}},
		{"negate", "0, 1, true, false, yes or no", true, f.readNegate},
		{"mode", "trinary, scale or raw", true, f.readMode},
	}
}

func (f *rosFile) readOrigin(nodes []*yaml.Node) error {
	for i, part := range []rosValue{
		{name: "the origin's x", want: "a number"},
		{name: "the origin's y", want: "a number"},
		{name: "the origin's yaw", want: "a number (0 if the map is not turned)"},
	} {
		part.read = func(n *yaml.Node) bool { return readNumber(n, &f.origin[i]) }
		if err := part.readFrom(nodes[i]); err != nil {
			return err
		}
	}
	return nil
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

// readNegate takes what Nav2 does: a whole number, or any of YAML 1.1's booleans.
func (f *rosFile) readNegate(node *yaml.Node) bool {
	if number, ok := wholeNumber(node.Value); ok {
		f.negate = number != 0
		return true
	}
	return node.Value != "" && yaml.Unmarshal([]byte(node.Value), &f.negate) == nil
}

func (f *rosFile) readMode(node *yaml.Node) bool {
	f.mode = strings.ToLower(node.Value)
	return f.mode == "trinary" || f.mode == "scale" || f.mode == "raw"
}
