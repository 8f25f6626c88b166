package lanes

import (
	"math/bits"

	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/work"
)

// Edited returns the lanes of a bitmap that differs from l's only in some areas inside
// it, in time that follows their size. What it copies stays reserved.
func (l *Lanes) Edited(meter work.Meter, rows grid.Bitmap, areas []grid.Rect) (*Lanes, error) {
	next, pace := new(*l), work.Pace(meter)
	next.rows = rows
	for first := range grid.WordsIn(areas) {
		word := rows.Word(first)
		changed := word ^ l.rows.Word(first)
		for c := range grid.CellsOf(first, changed) {
			col, err := next.cols.own(meter, l.cols, c.Col)
			if err != nil {
				return nil, err
			}
			i, shift := c.Row>>6, c.Row&63
			col[i] = col[i]&^(1<<shift) | word>>(c.Col&63)&1<<shift
		}
		if err := pace.Spend(8 + 16*bits.OnesCount64(changed)); err != nil {
			return nil, err
		}
	}
	return next, nil
}
