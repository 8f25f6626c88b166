package mapfile

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"example.com/gridpath/client/internal/raster"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// Occupancy counts a ROS map's cells by kind.
type Occupancy struct {
	Free, Occupied, Unknown int
	// Between counts cells from 1% to 99% occupied, which only the modes "scale" and
	// "raw" give. Such a cell's value is 1 more than its percentage.
	Between int
}

const (
	rosOccupied = 100
	rosUnknown  = -1
)

// The only greys that ROS's map savers write.
const (
	savedOccupied = 0
	savedUnknown  = 205
	savedFree     = 254
)

var errNoUnknownSpace = errors.New("only a ROS map has unknown space")

func (in *input) readROS(options Options) (*Map, error) {
	if err := raster.Reserve(options.Guard, yamlNodeBytes*min(in.size(), maxYAMLBytes)); err != nil {
		return nil, err
	}
	file, err := readROSFile(in)
	if err != nil {
		return nil, err
	}
	imageFile, err := in.openNamed(file.image)
	if err != nil {
		return nil, fmt.Errorf("its image: %w", err)
	}
	defer imageFile.Close()
	picture, err := decodeImage(imageFile, options.Guard)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", quote(file.image), err)
	}
	m := file.occupancyMap(ROS, picture, countGreys(picture), options)
	m.ImagePath = imageFile.path
	m.Grid.Frame = &pb.Frame{CellSize: file.resolution, X: file.origin[0], Y: file.origin[1], Yaw: file.origin[2]}
	m.PlaceBy(m.Grid)
	return m, nil
}

func (f *rosFile) occupancyMap(format Format, picture image.Image, greys *greyCounts, options Options) *Map {
	// Some savers write a free_thresh that would reload their own unknown space as free.
	isAsSaved := f.mode == "trinary" && greys.hasOnly(savedOccupied, savedUnknown, savedFree)
	counts := &Occupancy{}
	grid := gridOf(picture, func(grey, alpha uint8) byte {
		percent := f.percentOccupied(grey, alpha)
		if isAsSaved && grey == savedUnknown {
			percent = rosUnknown
		}
		switch percent {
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
	return &Map{Grid: grid, Format: format, Occupancy: counts}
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

// greyCounts counts an image's opaque pixels by their grey.
type greyCounts [256]int

func countGreys(picture image.Image) *greyCounts {
	var counts greyCounts
	for grey, alpha := range pixels(picture) {
		if alpha == 255 {
			counts[grey]++
		}
	}
	return &counts
}

func (c *greyCounts) hasOnly(greys ...int) bool {
	for grey, count := range c {
		if count > 0 && !slices.Contains(greys, grey) {
			return false
		}
	}
	return true
}

// looksSavedByROS recognises a map's image without its YAML. Turning or retouching
// one blurs its greys, but leaves most of its free space a shade under white.
func (c *greyCounts) looksSavedByROS() bool {
	freeIsOffWhite := c[savedFree] > 0 && c[savedFree] == slices.Max(c[savedUnknown+1:])
	isMostlyUnknown := c[savedFree] > 0 && c[savedUnknown] == slices.Max(c[1:])
	isPaintedWhite := c[savedUnknown] > 0 && c.hasOnly(savedOccupied, savedUnknown, savedFree, 255)
	return freeIsOffWhite || isMostlyUnknown || isPaintedWhite
}
