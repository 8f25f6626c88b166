package grid

import "math/bits"

// A Change says how one world differs from another in some area. It is 0 if they are alike.
type Change uint8

// The ways to differ.
const (
	// Dearer means that some cell is closed, or heavier.
	Dearer Change = 1 << iota
	// Cheaper means that some cell is opened, or lighter.
	Cheaper
)

// Cheapens reports whether some path might cost less than it did.
func (c Change) Cheapens() bool { return c&Cheaper != 0 }

// ChangeFrom compares a world with an earlier one under the same rules.
func (w *World) ChangeFrom(old *World, area Rect) (change Change) {
	alike := w.Uniform() && old.Uniform() && w.Lightest == old.Lightest
	for row := area.Top; row < area.Bottom; row++ {
		for col := area.Left; col < area.Right; col += 64 {
			c, inArea := Cell{row, col}, lowBits(area.Right-col)
			open, wasOpen := w.OpenCells.Word(c)&inArea, old.OpenCells.Word(c)&inArea
			entries, oldEntries := w.entries.Word(c)&inArea, old.entries.Word(c)&inArea
			change.note(open&^wasOpen|entries&^oldEntries != 0, wasOpen&^open|oldEntries&^entries != 0)
			for both := open & wasOpen; both != 0 && !alike; both &= both - 1 {
				at := Cell{row, col + bits.TrailingZeros64(both)}
				weight, oldWeight := w.Weight(at), old.Weight(at)
				change.note(weight < oldWeight, weight > oldWeight)
			}
		}
	}
	return change
}

func (c *Change) note(cheaper, dearer bool) {
	if cheaper {
		*c |= Cheaper
	}
	if dearer {
		*c |= Dearer
	}
}
