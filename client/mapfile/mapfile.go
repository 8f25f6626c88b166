// Package mapfile reads maps as other tools save them: text grids, tables of
// numbers (CSV, TSV or JSON), Moving AI maps and scenarios, images, and ROS
// occupancy maps.
//
// The format is told from the content. In every text format, line ends, a byte
// order mark, blank lines at either end and stray spaces change nothing. Anything
// else wrong is an [*Error] that gives the line.
//
// Importing the package registers a PGM decoder with package image.
package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// The API's limits on a grid, which every reader enforces before it allocates.
const (
	MaxCells = 1 << 28
	MaxSide  = 1 << 16
)

// maxFileBytes is room for the largest grid as a table of three-digit numbers.
const maxFileBytes = 5 * MaxCells

// Format is a kind of map file.
type Format string

// The formats, by the names that the CLI uses.
const (
	Text     Format = "text"     // a character for each cell
	Table    Format = "table"    // numbers between commas, semicolons, tabs or spaces
	JSON     Format = "json"     // an array of rows
	MovingAI Format = "movingai" // a .map file of the Moving AI benchmarks
	Image    Format = "image"    // PNG, PGM, BMP, GIF or JPEG, where dark is a wall
	ROS      Format = "ros"      // a map server's YAML, which names an image
)

// Options say what a file leaves unsaid. The zero value suits most files.
type Options struct {
	// Format overrides the format that the content suggests.
	Format Format
	// Legend gives the value, 0 to 255, of a character or of a table's entry. It
	// adds to the format's own symbols, or overrides them.
	Legend map[string]int32
	// Wall is the number that stands for a wall. With it, 0 is open ground unless
	// it is the wall, and the digits in a text grid are weights. A file of only 0s
	// and 1s needs this or a Legend.
	Wall *int
	// Invert makes the light pixels of a plain image the walls.
	Invert bool
	// Unknown is the value of a ROS map's unknown space: a wall by default.
	Unknown byte
}

// Map is what a file holds.
type Map struct {
	// Grid has the Width, Height and Cells, ready for a request.
	Grid   *pb.Grid
	Format Format
	// Starts are the cells marked S, and Goals those marked G or E.
	Starts, Goals []*pb.Cell
	// Frame, Occupancy and the path of the image are set for a ROS map only.
	Frame     *Frame
	Occupancy *Occupancy
	ImagePath string
}

// Error is a fault in a file.
type Error struct {
	File string // empty if the input had no name
	Line int    // from 1, or 0 if no one line is at fault
	Err  error
}

// Error returns the fault as "FILE: line N: what is wrong".
func (e *Error) Error() string {
	message := e.Err.Error()
	if e.Line > 0 {
		message = fmt.Sprintf("line %d: %s", e.Line, message)
	}
	if e.File != "" {
		message = e.File + ": " + message
	}
	return message
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Faults that an [Options] field can settle.
var (
	// ErrWhichWall calls for Options.Wall.
	ErrWhichWall = errors.New("the file does not say which number is the wall")
	// ErrNotInLegend calls for Options.Legend.
	ErrNotInLegend = errors.New("is not in the legend")
)

// Load reads the map in a file.
func Load(path string, options Options) (*Map, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, err := read(file, path, options)
	return m, inFile(path, err)
}

// Read reads a map from r. A ROS map's image is looked for from the working
// directory, so set Options.Format for input that must not name a file.
func Read(r io.Reader, options Options) (*Map, error) {
	m, err := read(r, "", options)
	return m, inFile("", err)
}

func read(r io.Reader, path string, options Options) (*Map, error) {
	data, err := readAll(r)
	if err != nil {
		return nil, err
	}
	format := options.Format
	if format == "" && isImage(data, path) {
		format = Image
	}
	var text string
	if format != Image {
		if text, err = decodeText(data); err != nil {
			return nil, err
		}
	}
	if format == "" {
		format = textFormat(text, path)
	}
	if err := options.check(format); err != nil {
		return nil, err
	}
	switch format {
	case Text:
		return readText(text, options)
	case Table:
		return readTable(text, options)
	case JSON:
		return readJSON(text, options)
	case MovingAI:
		return readMovingAI(text, options)
	case Image:
		return readImage(data, options)
	case ROS:
		return readROS(text, filepath.Dir(path), options)
	}
	return nil, fmt.Errorf("%q is not a format: use text, table, json, movingai, image or ros", format)
}

// check refuses options that would be silently ignored.
func (o Options) check(format Format) error {
	switch {
	case (format == Image || format == ROS) && (len(o.Legend) > 0 || o.Wall != nil):
		return errors.New("a legend or a wall number does not apply to pixels")
	case o.Invert && format != Image:
		return errors.New("only a plain image can be inverted")
	case o.Unknown != 0 && format != ROS:
		return errors.New("only a ROS map has unknown space")
	}
	for symbol, value := range o.Legend {
		if value < 0 || value > 255 {
			return fmt.Errorf("the legend gives %s the value %d, but values run from 0 to 255", quote(symbol), value)
		}
	}
	return nil
}

var (
	imageName    = regexp.MustCompile(`(?i)\.(png|pgm|bmp|gif|jpe?g)$`)
	imageMagic   = regexp.MustCompile(`^(.PNG\r\n|P[25]\s+[#\d]|BM[^\x00]{0,4}\x00|GIF8[79]a)`)
	movingAIHead = regexp.MustCompile(`(?i)^(type|height|width)[\t\pZ]+\w+[\s\pZ]`)
	rosKey       = regexp.MustCompile(`(?m)^[\s{]*"?(image|resolution)"?\s*:`)
	// Two entries, one of them a number, or else Excel's line that names the separator.
	tableRow = regexp.MustCompile(`^sep=|[,;]"?\s*-?\d|\d"?\s*[,;]|\d"?[ \t]+"?-?\d`)
)

func isImage(data []byte, path string) bool {
	const jpegMagic = "\xff\xd8\xff"
	return imageName.MatchString(path) || imageMagic.Match(data[:min(len(data), 64)]) || bytes.HasPrefix(data, []byte(jpegMagic))
}

func textFormat(text, path string) Format {
	text = strings.TrimSpace(text)
	head := text[:min(len(text), 4096)]
	firstLine, _, _ := strings.Cut(head, "\n")
	ending := strings.ToLower(filepath.Ext(path))
	switch {
	case strings.HasPrefix(head, "["):
		return JSON
	case movingAIHead.MatchString(head):
		return MovingAI
	case ending == ".yaml" || ending == ".yml" || rosKey.MatchString(head):
		return ROS
	case strings.HasPrefix(head, "{") && strings.Contains(head, `":`):
		return JSON // to be refused as an object
	case tableRow.MatchString(firstLine):
		return Table
	case (ending == ".csv" || ending == ".tsv") && strings.Trim(firstLine, ".#@") != "":
		return Table // of one column, of symbols, or under a title
	}
	return Text
}

// CheckSize refuses a grid that is empty or past the limits. It takes int64s so
// that their product cannot overflow unnoticed.
func CheckSize(width, height int64) error {
	switch {
	case width < 1 || height < 1:
		return errors.New("the map has no cells")
	case width > MaxSide || height > MaxSide || width*height > MaxCells:
		return fmt.Errorf("a map of %d × %d is past the limit of %d cells, and %d on a side", width, height, MaxCells, MaxSide)
	}
	return nil
}

func atLine(line int, err error) error {
	return &Error{Line: line, Err: err}
}

// inFile makes err an *Error that names the file.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		fault = &Error{Err: err}
	}
	fault.File = path
	return fault
}
