package job

import (
	"os"
	"runtime/debug"
	"slices"

	"example.com/gridpath/client"
)

// collectEagerly is for a process whose heap is a few vast arrays. Go's default lets
// garbage grow as large as those, though with no pointers in them a collection costs little.
func collectEagerly() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(5)
	}
}

// releaseValues keeps only the head of a map that a server in this process now has.
func (j *Job) releaseValues() {
	g := client.WithEdits(j.Source.Grid)
	firstRow := func(length int) int { return min(length, int(g.Width)) }
	g.Cells = slices.Clone(g.Cells[:firstRow(len(g.Cells))])
	g.Weights, g.Heights = slices.Clone(g.Weights[:firstRow(len(g.Weights))]), slices.Clone(g.Heights[:firstRow(len(g.Heights))])
	j.Source.Grid, j.isReleased = g, true
	debug.FreeOSMemory()
}
