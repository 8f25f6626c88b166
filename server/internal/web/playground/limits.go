package playground

import (
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc/request"
)

// The largest board that the page takes.
const (
	maxCells = 4096 * 4096
	maxSide  = 16384
)

// CheckGrid refuses a grid that the page cannot show, or could not send in a call.
func CheckGrid(grid *pb.Grid) error {
	if err := CheckSize(int64(grid.GetWidth()), int64(grid.GetHeight())); err != nil {
		return err
	}
	if size := proto.Size(grid); size > request.MaxBytes {
		return fmt.Errorf("at 8 bytes for each real weight or height, a map of %d × %d is past the playground's limit of %d MiB",
			grid.GetWidth(), grid.GetHeight(), request.MaxBytes>>20)
	}
	return nil
}

// CheckSize is the part of [CheckGrid] that can come before the cells are read.
func CheckSize(width, height int64) error {
	if max(width, height) > maxSide || width*height > maxCells {
		return fmt.Errorf("a map of %d × %d is past the playground's limit of %d cells, and %d on a side", width, height, maxCells, maxSide)
	}
	return nil
}
