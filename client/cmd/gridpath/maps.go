package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// mapFlags say how to read MAP.
type mapFlags struct {
	format, unknown, labels, empty, zero string
	heights, heightsLabels               string
	wallLayers, floorLayers              []string
	assumeMetres                         bool
	legend                               []string
	wall                                 int
	invert                               bool
	shape                                shapeFlags
}

func (f *mapFlags) addTo(cmd *cobra.Command) {
	f.shape.addTo(cmd)
	inGroup(cmd, "Reading the map's file", func() { f.addFileFlags(cmd) })
}

func (f *mapFlags) addFileFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.legend, "legend", nil, "give the map's symbols a value, 0 for a wall: `PAIRS` as in '~=3,T=0', or a JSON object")
	flags.IntVar(&f.wall, "wall", 0, "the `NUMBER` that is a wall in the map; a mask or a maze of numbers needs it")
	flags.StringVar(&f.zero, "zero", "", "the `MEANING` of 0 among real weights, where the file does not say: wall|free")
	flags.StringArrayVar(&f.wallLayers, "wall-layer", nil, "take the tiles in the Tiled layer of this `NAME` for the walls, and all else for open; repeatable")
	flags.StringArrayVar(&f.floorLayers, "floor-layer", nil, "make walls of the cells with no tile in the Tiled layer of this `NAME`; repeatable")
	flags.StringVar(&f.heights, "heights", "", "give the cells the heights in this raster or table, a `FILE` of the map's size")
	flags.StringVar(&f.heightsLabels, "heights-labels", "", "as --labels, the `PARTS` of a table of heights that are labels")
	flags.BoolVar(&f.assumeMetres, "assume-metres", false, "take a raster's unit for the metre where the file does not say")
	flags.StringVar(&f.labels, "labels", "", "the `PARTS` of a table that are labels: none|header|index|both (default: by content)")
	flags.StringVar(&f.empty, "empty", "", "a table's empty entries, or cells with no tile: wall, a `VALUE` from 1 to 255, or ignore for those that end rows")
	flags.StringVar(&f.unknown, "unknown", "wall", "a ROS map's unknown space: wall, free, or a `VALUE` from 1 to 255")
	flags.BoolVar(&f.invert, "invert", false, "take an image's light pixels for walls")
	flags.StringVar(&f.format, "format", "", "read the map as this `FORMAT`: text|table|json|movingai|image|ros|tiled|asc|geotiff|npy (default: by content)")
}

// readingFlags mean nothing unless MAP is a file.
var readingFlags = []string{"legend", "wall", "labels", "empty", "unknown", "invert", "format", "zero", "wall-layer", "floor-layer"}

// namePrefix marks MAP as a name, whatever else it looks like.
const namePrefix = "map:"

var (
	gridID    = regexp.MustCompile(`^[0-9a-f]{64}$`)
	boardSize = regexp.MustCompile(`^(\d{1,9})x(\d{1,9})$`)
	mapName   = regexp.MustCompile(`^([a-z0-9][a-z0-9._-]*)(?:@(\d{1,19}))?$`)
	// A word with a fileEnding is more likely a mistyped file than a name.
	fileEnding = regexp.MustCompile(`\.[a-z]{2,4}$`)
)

// parseName reads NAME or NAME@REVISION, with or without its prefix.
func parseName(text string) (*pb.Grid, error) {
	match := mapName.FindStringSubmatch(strings.TrimPrefix(text, namePrefix))
	if match == nil {
		return nil, fmt.Errorf("%q is not a map's name: that has a-z 0-9 . _ - and starts with a letter or digit", text)
	}
	revision, _ := strconv.ParseUint(match[2], 10, 64) // 0 if there is none
	return client.Named(match[1], revision), nil
}

// parseFileless reads a MAP that is no file.
func parseFileless(text string) (*pb.Grid, error) {
	switch size := boardSize.FindStringSubmatch(text); {
	case size != nil:
		width, _ := strconv.Atoi(size[1])
		height, _ := strconv.Atoi(size[2])
		return client.Board(width, height), mapfile.CheckSize(int64(width), int64(height))
	case gridID.MatchString(text):
		return client.Stored(text), nil
	case strings.HasPrefix(text, namePrefix), mapName.MatchString(text) && !fileEnding.MatchString(text):
		return parseName(text)
	}
	return nil, fmt.Errorf("there is no file %q, and it is not a grid's id (64 hex digits), WIDTHxHEIGHT or %sNAME", text, namePrefix)
}

// load reads MAP. Unless that is a file, the map has nothing but its Grid.
func (f *mapFlags) load(cmd *cobra.Command, name string) (*mapfile.Map, error) {
	m, err := f.read(cmd, name)
	if err != nil {
		return nil, err
	}
	if err := f.shape.apply(cmd, m); err != nil {
		return nil, err
	}
	if err := f.addHeights(cmd, m); err != nil {
		return nil, err
	}
	warnOfReading(cmd, m)
	return m, nil
}

func (f *mapFlags) read(cmd *cobra.Command, name string) (*mapfile.Map, error) {
	options, err := f.options(cmd)
	if err != nil {
		return nil, err
	}
	if name == "-" {
		return mapfile.Read(cmd.InOrStdin(), options)
	}
	// A folder that happens to share a map's name does not hide it.
	if info, err := os.Stat(name); !strings.HasPrefix(name, namePrefix) && !errors.Is(err, fs.ErrNotExist) &&
		(err != nil || !info.IsDir() || !mapName.MatchString(name)) {
		return mapfile.Load(name, options)
	}
	grid, err := parseFileless(name)
	if err != nil {
		return nil, err
	}
	for _, flag := range readingFlags {
		if cmd.Flags().Changed(flag) {
			return nil, fmt.Errorf("--%s is for reading a file, and there is no file %q; to reprice a stored grid's values, use --terrain", flag, name)
		}
	}
	return &mapfile.Map{Grid: grid}, nil
}

func (f *mapFlags) options(cmd *cobra.Command) (mapfile.Options, error) {
	options := mapfile.Options{Format: mapfile.Format(f.format), Labels: mapfile.Labels(f.labels), Invert: f.invert, Legend: map[string]int32{}}
	options.Zero, options.WallLayers, options.FloorLayers, options.AssumeMetres = mapfile.Zero(f.zero), f.wallLayers, f.floorLayers, f.assumeMetres
	if cmd.Flags().Changed("wall") {
		options.Wall = &f.wall
	}
	for _, text := range f.legend {
		legend, err := notation.ParseLegend(text)
		if err != nil {
			return options, fmt.Errorf("--legend: %w", err)
		}
		maps.Copy(options.Legend, legend)
	}
	if f.empty == "ignore" {
		options.IgnoreEmptyEnds = true
	} else if f.empty != "" {
		value, err := notation.ParseGridValue(f.empty)
		if err != nil {
			return options, fmt.Errorf("--empty: %w, or ignore", err)
		}
		options.Legend[""] = int32(value)
	}
	if f.unknown == "free" {
		options.Unknown = 1
		return options, nil
	}
	var err error
	options.Unknown, err = notation.ParseGridValue(f.unknown)
	if err != nil {
		return options, fmt.Errorf("--unknown: %w, or free", err)
	}
	return options, nil
}
