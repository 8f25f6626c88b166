package store

import (
	"slices"

	"example.com/gridpath/server/pathfind"
)

// traits say what a grid has besides its size and bytes. A grid with none is stored in
// version 1 of each format, so it keeps its id and older releases can read it.
type traits uint16

const (
	layoutBits traits = 1<<3 - 1

	wrapsRows traits = 1 << (iota + 2)
	wrapsCols
	hasWeights
	hasHeights
	hasLinks
	hasFrame

	knownTraits = hasFrame<<1 - 1
)

// storedLayouts fixes the layouts' numbers in the stored forms.
var storedLayouts = [...]pathfind.Layout{pathfind.Square, pathfind.HexOddRows, pathfind.HexEvenRows, pathfind.HexOddCols, pathfind.HexEvenCols}

func traitsOf(g pathfind.Grid) traits {
	t := wrapsRows.when(g.WrapRows) | wrapsCols.when(g.WrapCols) | hasWeights.when(len(g.Weights) > 0) |
		hasHeights.when(len(g.Heights) > 0) | hasLinks.when(len(g.Links) > 0) | hasFrame.when(g.Frame != nil)
	return t | traits(slices.Index(storedLayouts[:], g.Layout))
}

func (t traits) when(holds bool) traits {
	if holds {
		return t
	}
	return 0
}

func (t traits) has(trait traits) bool { return t&trait != 0 }

func (t traits) valid() bool { return t&^knownTraits == 0 && int(t&layoutBits) < len(storedLayouts) }

// version is that of a grid's stored form, and of the records of a map that holds it.
func (t traits) version() uint32 {
	if t == 0 {
		return plainVersion
	}
	return traitsVersion
}

func (t traits) outline(width, height int) pathfind.Outline {
	return pathfind.Outline{
		Width: width, Height: height, Layout: storedLayouts[t&layoutBits], WrapRows: t.has(wrapsRows), WrapCols: t.has(wrapsCols),
		HasWeights: t.has(hasWeights), HasHeights: t.has(hasHeights),
	}
}
