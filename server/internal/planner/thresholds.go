package planner

// The timings here are from one core of a 2.4 GHz EPYC, on 512 × 512 maps of rooms, scattered
// walls and natural terrain unless they say otherwise. An expansion of the general search takes
// 30 to 45 ns on ground of one weight and 80 ns on terrain, and is the unit of effort.

// Which engine answers a query.
const (
	// An index works goal by goal, while a search gets shorter with each. At 16 goals an index is
	// 1.5 to 20 times faster, and at 32 it loses on all but rooms.
	mostIndexedGoals = 16
	// In rooms where 15% of the walls are specks, jump points still win by a third. At 25% they
	// tie with canonical A*, and among specks alone they are up to six times slower.
	wallsPerSpeck = 8
	// With a link to 130 cells, jump points take from a fifth to 1.6 times as long as a sweep. With
	// one to 26, they take from a third as long in rooms to three times as long on open ground.
	leastCellsPerLink = 64
	// On terrain, at 16 steps A* takes 35 µs and the overlay 48. At 24 they take 88 and 53. Among
	// scattered walls A* takes an eighth as long. Both times grow with the square of the length.
	tilesOnTrial, tilesOnTrialIfUniform = 0.625, 2
	// Crossing a changed tile takes about 100 µs, and its share of the repair as long again. Among
	// scattered walls, where many paths tie, a search crosses three for each that is on its line.
	queriesPerChangedTile, queriesPerChangedTileIfUniform = 4, 12
	// On terrain, at 20 steps A* takes 79 µs and a sweep 91. At 32 they take 190 and 147.
	leastStepsToSweep, leastAreaToSweep = 24, 64 * 64
	// With a speck of wall to 33 cells, taut runs take from half as long as A* to 1.3 times. With one to
	// 12 they take four times as long, and among round obstacles a twentieth.
	leastCellsPerSpeck = 32
	// At 12 steps A* takes 14 to 90 µs, from open ground to rooms, and taut runs 30 to 54. At 24 they
	// take 23 to 440 and 42 to 112.
	leastStepsForTautRuns = 24
	// A guided expansion takes 2.4 to 3.1 times a plain one. Where landmarks see no detour, four
	// of them spare only 30 to 60% of the expansions.
	leastDetour = 1.75
	// A* crosses terrain half this wide in 160 µs, so even a flood of the square stays brief.
	mostSpoiledLookUps = 8
	briefSide          = 64
)

// When a table engine's pass over the grid repays.
const (
	// A pass has fixed costs: the least that was measured is 13 µs.
	leastPassExpansions = 512
	// A pass takes about 0.4 ns a cell. A query makes one only if that is at most this many
	// times its own work.
	mostPassesInQuery = 64
)

// The passes take 60 to 125 µs, 45 µs and 13 µs.
var cellsPerExpansion = [EngineCount]int{JumpPoint: 128, TurnCost: 128, UnitCost: 512}

// How a matrix is filled in.
const (
	// An end costs a hierarchy 1 to 12 µs, and a pair 10 to 50 ns. A sweep takes about 12 ns a cell.
	cellsPerMatrixEnd, cellsPerMatrixPair = 384, 4
	// On terrain, a sweep of the whole grid takes as long as 35 queries of an overlay, so pairs win up to
	// there. That number grows with the side of the ground that is covered.
	cellsPerSquaredPairs = 256
	// On a city map a sweep takes as long as 100 queries by jump points, and in rooms as 50.
	cellsPerJumpingPair = 4096
	// A search of every cell and heading takes as long as 100 queries by taut runs in rooms, and 500 in a city.
	cellsPerTautPair = 4096
)

// When queries with an end in common share a field. Reading a path from one takes 25 ns a step.
const (
	leastNanosToShare, nanosPerFieldStep = 100_000, 25
	// On ground of one weight a field takes 7 ns a cell in a city, 10 in rooms and 16 among scattered walls.
	nanosPerFieldCell, nanosPerUniformFieldCell = 16, 9
)

// A batch is judged by about this many queries, so that one long one does not start a field.
const queriesSampledToShare = 16

var nanosPerExpansion = [EngineCount]int{
	SubgoalHierarchy: 200, CellHierarchy: 200, Overlay: 300, JumpPoint: 250, UnitCost: 10, Sweep: 200, Landmarks: 100, Canonical: 35, AStar: 70,
}

// Which index is built.
const (
	// Among scattered walls a hierarchy answers in 43 µs and takes 3.6 s and 130 MiB. Four times
	// that is the most that is worth its lead over an overlay, which answers in 210 µs at 1024².
	mostScatteredHierarchyCells = 1 << 20
	// On terrain, tiles of 32 answer in 128 µs and those of 16 in 160. At 2048² the largest
	// answer in 640 µs and take 359 MiB, against 810 µs and 438 MiB.
	usualTileSide, mostCellsForUsualTiles = 32, 1 << 21
	// 32 fields leave 14% more nodes to expand than 64, and 256 only 10% fewer. They are 40% of a
	// build, which matters once that takes minutes.
	overlayFields, mostCellsForAllFields = 64, 1 << 24
	// Each landmark takes 4 bytes a cell, and a flood of the map. Beside a faster engine they
	// serve only its leftovers.
	fewLandmarks, manyLandmarks = 4, 16
)

// The limits of a build, for 512 × 512 cells. They let the dearest hierarchies that are worth
// having finish: that among scattered walls above, and that of a 1024² race track, which
// reserves 345 MiB.
const (
	hierarchyWork, landmarkWork = 1.5e9, 2.4e8
	indexBytes, labelBytes      = 224 << 20, 80 << 20
	// With less than this, a build would run out of room after most of its work.
	leastBytesPerNode, leastBytesPerOneWayNode = 320, 450
	// In nanoseconds, on any size of map: as long as the whole build for rooms takes.
	cornerWorkPerCell = 256
)

// When a build repays.
const (
	// This is 30 to 80 ms of searching, below which nobody would notice a gain.
	leastExpansionsToPrepare = 1 << 20
	// An overlay takes 4 µs a cell and a hierarchy among scattered walls 14. One of rooms takes 0.26.
	buildExpansionsPerCell, subgoalBuildExpansionsPerCell = 128, 8
	// In nanoseconds. A jump point takes 250 to expand, and a guide spares at least half of them.
	repairPerGuidedExpansion, repairPerUnguidedExpansion = 128, 16
	// What searches can save up for repairs, so that none waits more than a few milliseconds.
	mostRepairCredit = 8e6
)

// When regions are labelled. That takes 11 to 16 ns a link.
const (
	// Compiling takes 2 to 4 ns a cell, so this adds a quarter or so.
	cellsCompiledPerLink = 16
	linksPerExpansion    = 4
	// An advance is about a millisecond.
	linksPerAdvance    = 1 << 16
	mostAdvancesWaited = 16
	// This is about 7 s.
	mostLinksWithIndex = 1 << 29
)
