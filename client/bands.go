package client

import (
	"iter"
	"slices"
	"unicode/utf8"

	pb "example.com/gridpath/gen/gridpath/v1"
)

const (
	// bandBytes is roughly the most that PutGrid sends in one message.
	bandBytes   = 1 << 20
	doubleBytes = 8
)

// Bands cuts a grid into bands of about 1 MiB, which share its memory. The first has the layout,
// wraps, links and frame. A grid that is small or has edits is yielded whole, and so is a
// malformed one, for the server to explain.
func Bands(grid *pb.Grid) iter.Seq[*pb.Grid] {
	return func(yield func(*pb.Grid) bool) {
		width, height, divisible := measure(grid)
		if !divisible {
			yield(grid)
			return
		}
		rowBytes := (len(grid.Cells) + doubleBytes*(len(grid.Weights)+len(grid.Heights))) / height
		if len(grid.Rows) > 0 {
			rowBytes += len(grid.Rows[0]) + 1
		}
		rows := max(1, bandBytes/max(rowBytes, 1))
		for first := 0; first < height; first += rows {
			end := min(first+rows, height)
			band := &pb.Grid{Legend: grid.Legend}
			if first == 0 {
				band = shallowCopy(grid)
			}
			if len(grid.Rows) == 0 {
				band.Width, band.Height = int32(width), int32(end-first)
			}
			from, to := first*width, end*width
			band.Rows, band.Cells = part(grid.Rows, first, end), part(grid.Cells, from, to)
			band.Weights, band.Heights = part(grid.Weights, from, to), part(grid.Heights, from, to)
			if !yield(band) {
				return
			}
		}
	}
}

// measure returns a grid's size, and whether it can be sent in bands.
func measure(grid *pb.Grid) (width, height int, divisible bool) {
	width, height = int(grid.GetWidth()), int(grid.GetHeight())
	if rows := grid.GetRows(); len(rows) > 0 && width == 0 && height == 0 {
		width, height = utf8.RuneCountInString(rows[0]), len(rows)
	} else if len(rows) > 0 {
		return 0, 0, false
	}
	fits := func(length int) bool { return length == 0 || length == width*height }
	return width, height, width > 0 && height > 0 && fits(len(grid.Cells)) && fits(len(grid.Weights)) && fits(len(grid.Heights)) &&
		len(grid.Rows)+len(grid.Cells)+len(grid.Weights)+len(grid.Heights) > 0 &&
		grid.Id == "" && grid.Name == "" && grid.Revision == 0 && len(grid.Edits) == 0
}

// part slices a list, unless it is empty.
func part[T any](list []T, from, to int) []T {
	if len(list) == 0 {
		return nil
	}
	return list[from:to]
}

// appendBand adds a band's values to a list, which it gives room for the whole grid at once.
func appendBand[T any](list, values []T, band *pb.GetGridResponse) []T {
	if len(list) == 0 && len(values) > 0 {
		list = slices.Grow(list, min(int(band.GetGrid().GetWidth())*int(band.GetTotalHeight()), maxCells))
	}
	return append(list, values...)
}

// maxCells is the API's limit on a grid.
const maxCells = 1 << 28
