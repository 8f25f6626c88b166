package mapfile

import (
	"fmt"
	"slices"

	"example.com/gridpath/server/pathfind"
)

// WallError says that a file's numbers could be read with either 0 or Other as the
// wall. It wraps [ErrWhichWall].
type WallError struct {
	Other int
	// OnlyThose is set if the file has no further numbers.
	OnlyThose bool
}

func (e *WallError) Error() string {
	share := "mostly"
	if e.OnlyThose {
		share = "all"
	}
	return fmt.Sprintf("the numbers are %s 0 or %d, and %v", share, e.Other, ErrWhichWall)
}

// Unwrap returns [ErrWhichWall].
func (e *WallError) Unwrap() error { return ErrWhichWall }

// A tally counts the cells that hold each number, where no option gave its meaning.
type tally [256]int

// doubtAboutWall objects unless the numbers look like weights, among which 0 is
// the wall. In a mask or a maze, 0 is as often the open ground.
func (t *tally) doubtAboutWall() error {
	total := 0
	for _, cells := range t {
		total += cells
	}
	commonest := 1 + slices.Index(t[1:], slices.Max(t[1:]))
	zeros, rest := t[0], total-t[0]-t[commonest]
	isMask := rest == 0 && (zeros > 0 || t[1] > 0)
	isMazeWithMarks := zeros > 0 && 5*zeros >= total && rest <= max(3, total/10)
	isMostlyZeros := zeros > 0 && 2*zeros >= total
	if isMask || isMazeWithMarks || isMostlyZeros {
		return &WallError{Other: commonest, OnlyThose: rest == 0}
	}
	return nil
}

// Zero says what the number 0 stands for.
type Zero string

// The choices of Zero. Left empty, it is told from the file where that is safe.
const (
	ZeroIsWall Zero = "wall"
	ZeroIsFree Zero = "free" // ground that costs nothing to enter
)

// WeightError says that a file has a number that is no weight. If it marks the
// walls, Options.Wall or Options.Legend can say so.
type WeightError struct{ Number float64 }

func (e *WeightError) Error() string {
	return fmt.Sprintf("%v is outside the range of weights, 0 to %g", e.Number, pathfind.MaxPrice)
}
