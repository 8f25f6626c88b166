package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/mapfile"
)

// mapFlags say how to read MAP.
type mapFlags struct {
	format, unknown, labels, empty string
	legend                         []string
	wall                           int
	invert                         bool
}

func (f *mapFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.legend, "legend", nil, "give the map's symbols a value, 0 for a wall: `PAIRS` as in '~=3,T=0', or a JSON object")
	flags.IntVar(&f.wall, "wall", 0, "the `NUMBER` that is a wall in the map; a mask or a maze of numbers needs it")
	flags.StringVar(&f.labels, "labels", "", "the `PARTS` of a table that are labels: none|header|index|both (default: by content)")
	flags.StringVar(&f.empty, "empty", "", "a table's empty entries: wall, a `VALUE` from 1 to 255, or ignore for those that end rows")
	flags.StringVar(&f.unknown, "unknown", "wall", "a ROS map's unknown space: wall, free, or a `VALUE` from 1 to 255")
	flags.BoolVar(&f.invert, "invert", false, "take an image's light pixels for walls")
	flags.StringVar(&f.format, "format", "", "read the map as this `FORMAT`: text|table|json|movingai|image|ros (default: by content)")
}

var (
	gridID    = regexp.MustCompile(`^[0-9a-f]{64}$`)
	boardSize = regexp.MustCompile(`^(\d{1,9})x(\d{1,9})$`)
)

// load reads MAP. For an id or an open board, the map has nothing but its Grid.
func (f *mapFlags) load(cmd *cobra.Command, name string) (*mapfile.Map, error) {
	options, err := f.options(cmd)
	if err != nil {
		return nil, err
	}
	if name == "-" {
		return mapfile.Read(cmd.InOrStdin(), options)
	}
	m, err := mapfile.Load(name, options)
	if _, isInFile := errors.AsType[*mapfile.Error](err); isInFile || !errors.Is(err, fs.ErrNotExist) {
		return m, err
	}
	m = &mapfile.Map{Grid: client.Stored(name)}
	if size := boardSize.FindStringSubmatch(name); size != nil {
		width, _ := strconv.Atoi(size[1])
		height, _ := strconv.Atoi(size[2])
		if err := mapfile.CheckSize(int64(width), int64(height)); err != nil {
			return nil, err
		}
		m.Grid = client.Board(width, height)
	} else if !gridID.MatchString(name) {
		return nil, fmt.Errorf("there is no file %q, and it is not a grid's id (64 hex digits) or WIDTHxHEIGHT", name)
	}
	for _, flag := range []string{"legend", "wall", "labels", "empty", "unknown", "invert", "format"} {
		if cmd.Flags().Changed(flag) {
			return nil, fmt.Errorf("--%s is for reading a file; to reprice a stored grid's values, use --terrain", flag)
		}
	}
	return m, nil
}

func (f *mapFlags) options(cmd *cobra.Command) (mapfile.Options, error) {
	options := mapfile.Options{Format: mapfile.Format(f.format), Labels: mapfile.Labels(f.labels), Invert: f.invert, Legend: map[string]int32{}}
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
