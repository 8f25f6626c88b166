package matrix

import "testing"

func TestMatrixTilesKeepTheLongerSideWhole(t *testing.T) {
	for size, want := range map[[2]int][2]int{{5, 8}: {5, 8}, {50, 8}: {50, 2}, {8, 50}: {2, 50}, {3, 500}: {1, 100}, {500, 3}: {100, 1}} {
		if rows, cols := tileSize(size[0], size[1], 100); [2]int{rows, cols} != want {
			t.Errorf("%d: got %d × %d, want %d", size, rows, cols, want)
		}
	}
}
