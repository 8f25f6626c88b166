// Package mapfile reads maps as other tools save them: text grids, tables of
// numbers (CSV, TSV or JSON), Moving AI maps and scenarios, images, ROS occupancy
// maps, Tiled maps, and rasters (ESRI ASCII, GeoTIFF and NumPy).
//
// The format is told from the content. In every text format, line ends, a byte
// order mark, blank lines and stray spaces change nothing. A file that is wrong,
// ambiguous or past a limit gives an [*Error], with the line if one is at fault.
//
// Importing the package registers PBM, PGM and PPM decoders with package image.
package mapfile

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/gridpath/client/internal/raster"
	"example.com/gridpath/client/internal/tiled"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
)

// The API's limits on a grid, which every reader enforces before it allocates.
const (
	MaxCells = pathfind.MaxGridCells
	MaxSide  = pathfind.MaxGridSide
)

// MaxListCells is the API's limit on a list of cells, such as goals.
const MaxListCells = 100_000

// Options say what a file leaves unsaid. The zero value suits most files.
type Options struct {
	// Format overrides the format that the content suggests.
	Format Format
	// Legend gives the value, 0 to 255, of a character or of a table's entry. It
	// adds to the format's own symbols, or overrides them. "" is an empty entry.
	Legend map[string]int32
	// Wall is the number that stands for a wall. With it, 0 is open ground unless
	// it is the wall, and the digits in a text grid are weights. A mask or a maze
	// of numbers needs this or a Legend.
	Wall *int
	// Zero says whether 0 is a wall or free ground, in a table, a raster or a tile's cost.
	Zero Zero
	// WallLayers name the layers of a Tiled map whose tiles are its walls, and
	// FloorLayers those beyond which all is wall. With either, all else is open.
	// A table is then read as Tiled's export of that layer.
	WallLayers, FloorLayers []string
	// AssumeMetres takes a raster's unit for the metre where the file does not say.
	AssumeMetres bool
	// Labels says whether a table has a header and an index, where its numbers do not.
	Labels Labels
	// IgnoreEmptyEnds takes a separator at the end of every row of a table for a
	// stray, and not for a column of empty cells.
	IgnoreEmptyEnds bool
	// Invert makes the light pixels of a plain image the walls.
	Invert bool
	// Unknown is the value of a ROS map's unknown space: a wall by default.
	Unknown byte
	// Guard bounds the size and the memory of a map from a stranger.
	Guard Guard

	areHeights bool
}

// A Guard has two optional functions, either of which may stop a reader with an error.
// CheckSize(width, height) is asked before a map's cells are read, or else as its rows are.
// Reserve(bytes) is asked for an estimate of memory, each time before more is taken.
type Guard = raster.Guard

// Map is what a file holds.
type Map struct {
	// Grid is ready for a request. It has Cells, or Weights if a byte would lose anything.
	Grid   *pb.Grid
	Format Format
	// Starts are the cells marked S, and Goals those marked G or E.
	Starts, Goals []*pb.Cell
	// Occupancy is set for a ROS map, and for an image that is recognised as one's.
	Occupancy *Occupancy
	// Placement is set for a map that lies somewhere, and Frame if metres hold there too.
	Placement *Placement
	Frame     *Frame
	// ImagePath is set for a ROS map only.
	ImagePath string
	// OtherFiles are the paths of any more that were read, such as tilesets.
	OtherFiles []string
	// Notes say what a user might not expect of the way that the file was read.
	Notes []string

	hasHexes bool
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
	// ErrWhichZero calls for Options.Zero.
	ErrWhichZero = errors.New("the file does not say whether 0 is a wall or free ground")
	// ErrWhichLayer calls for Options.WallLayers or Options.FloorLayers.
	ErrWhichLayer = tiled.ErrWhichLayer
	// ErrNotInLegend calls for Options.Legend.
	ErrNotInLegend = errors.New("is not in the legend")
	// ErrWhichLabels calls for Options.Labels.
	ErrWhichLabels = errors.New("the file does not say whether those are labels or cells")
	// ErrEmptyCell calls for "" in Options.Legend, or for Options.IgnoreEmptyEnds.
	ErrEmptyCell = errors.New("the cell is empty")
)

// Load reads the map in a file.
func Load(path string, options Options) (*Map, error) { return load(disk{}, path, options) }

func load(from folder, path string, options Options) (*Map, error) {
	in, err := from.open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return in.read(options)
}

// Read reads a map from r. A ROS map's image and a Tiled map's tilesets are looked for from
// the working directory, so use a [Bundle] for input that must not name a file.
func Read(r io.Reader, options Options) (*Map, error) {
	return newInput(r, disk{}).read(options)
}

func (in *input) read(options Options) (*Map, error) {
	var m *Map
	format, err := in.format(options)
	if err == nil {
		m, err = in.readAs(format, options)
	}
	if err != nil {
		return nil, inFile(in.path, in.nameOtherFormat(err))
	}
	m.OtherFiles = in.others
	return m, nil
}

func (in *input) readAs(format Format, options Options) (*Map, error) {
	if err := options.check(format); err != nil {
		return nil, err
	}
	if options.namesLayers() && format != Tiled {
		return readTiledCSV(in, options)
	}
	switch format {
	case Text:
		return readText(in, options)
	case Table:
		return readTable(in, options)
	case JSON:
		return readJSON(in, options)
	case MovingAI:
		return readMovingAI(in, options)
	case Image:
		return readImage(in, options)
	case ROS:
		return in.readROS(options)
	case Tiled:
		return in.readTiled(options)
	case ASC, GeoTIFF, NPY:
		r, err := in.readRaster(format, options)
		if err != nil {
			return nil, err
		}
		return mapOfRaster(format, r, options)
	}
	return nil, fmt.Errorf("%q is not a format: use text, table, json, movingai, image, ros, tiled, asc, geotiff or npy", format)
}

func (o Options) namesLayers() bool { return len(o.WallLayers)+len(o.FloorLayers) > 0 }

// check refuses options that would be silently ignored.
func (o Options) check(format Format) error {
	switch {
	case (format == Image || format == ROS) && (len(o.Legend) > 0 || o.Wall != nil):
		return errors.New("a legend or a wall number does not apply to pixels")
	case o.Invert && format != Image:
		return errors.New("only a plain image can be inverted")
	case o.Unknown != 0 && format != ROS && format != Image:
		return errNoUnknownSpace
	case !slices.Contains([]Labels{"", NoLabels, HeaderLabels, IndexLabels, BothLabels}, o.Labels):
		return fmt.Errorf("%q is not a choice of labels: use none, header, index or both", o.Labels)
	case o.namesLayers() && format != Tiled && format != Table:
		return errors.New("only a Tiled map or its CSV export has layers")
	case o.namesLayers() && (o.Wall != nil || o.Zero != "" || o.Labels != "" || format == Tiled && len(o.Legend) > 0):
		return errors.New("layers that are named say where the walls are, and leave nothing to other options")
	case !slices.Contains([]Zero{"", ZeroIsWall, ZeroIsFree}, o.Zero):
		return fmt.Errorf("%q is not a meaning of 0: use wall or free", o.Zero)
	case o.Zero != "" && slices.Contains([]Format{Text, MovingAI, Image, ROS}, format):
		return errors.New("only a table, a raster or a Tiled map has a 0 to give a meaning")
	case o.Zero == ZeroIsFree && o.Wall != nil && *o.Wall == 0:
		return errors.New("0 cannot be both the wall and free ground")
	case (o.Labels != "" || o.IgnoreEmptyEnds) && format != Table:
		return errors.New("only a table has labels or empty entries")
	}
	for symbol, value := range o.Legend {
		if value < 0 || value > 255 {
			return fmt.Errorf("the legend gives %s the value %d, but values run from 0 to 255", quote(symbol), value)
		}
	}
	return nil
}

// CheckSize refuses a grid that is empty or past the limits. It takes int64s so
// that a size from a file cannot wrap round on the way.
func CheckSize(width, height int64) error { return raster.CheckSize(width, height) }

// atLine blames a line, unless err already does.
func atLine(line int, err error) error {
	if _, ok := errors.AsType[*Error](err); ok {
		return err
	}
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

// IsStored reports whether Grid is only an id or a name. No file gives such a map.
func (m *Map) IsStored() bool { return m.Grid.GetId() != "" || m.Grid.GetName() != "" }
