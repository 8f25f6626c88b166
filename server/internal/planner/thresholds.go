package planner

const (
	mostIndexedGoals                      = 16
	wallsPerSpeck                         = 8
	leastPassExpansions                   = 512
	mostPassesInQuery                     = 64
	leastDetour                           = 1.75
	mostStepsOnTrial                      = 24
	mostScatteredHierarchyCells           = 1 << 20
	usualTileSide, mostCellsForUsualTiles = 32, 1 << 21
	overlayFields, mostCellsForAllFields  = 64, 1 << 24
	cellsPerSquaredPairs                  = 1024
	briefSide                             = 64

	expansionsPerMatrixEnd, expansionsPerMatrixPair = 1024, 32

	hierarchyWork, landmarkWork                = 1.5e9, 2.4e8
	indexBytes, labelBytes                     = 224 << 20, 80 << 20
	leastBytesPerNode, leastBytesPerOneWayNode = 320, 450
	fewLandmarks, manyLandmarks                = 4, 16

	leastExpansionsToPrepare                              = 1 << 20
	buildExpansionsPerCell, subgoalBuildExpansionsPerCell = 128, 8

	cornerWorkPerCell                                    = 256
	mostRepairCredit                                     = 8e6
	repairPerGuidedExpansion, repairPerUnguidedExpansion = 128, 16

	cellsCompiledPerLink = 16
	linksPerExpansion    = 4
	linksPerAdvance      = 1 << 16
	mostAdvancesWaited   = 16
	mostLinksWithIndex   = 1 << 29
)

var cellsPerExpansion = [EngineCount]int{JumpPoint: 128, TurnCost: 128, UnitCost: 512}
