package reply

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/pathfind"
)

// A MoveList is the caller's own list of moves, which the indexes in a trace or a field
// refer to.
type MoveList struct {
	Offsets []*pb.Offset
	index   grid.MoveIndex
}

// ListMoves lists the moves of valid rules.
func ListMoves(rules pathfind.Rules) *MoveList {
	var list MoveList
	var moves []grid.Move
	for _, o := range rules.Offsets() {
		list.Offsets, moves = append(list.Offsets, &pb.Offset{DRow: int32(o.DRow), DCol: int32(o.DCol)}), append(moves, grid.Move{Offset: o})
	}
	list.index = grid.IndexMoves(moves)
	return &list
}

// AppendIndexes appends each move's index, and -1 for the zero Offset.
func (l *MoveList) AppendIndexes(indexes []int32, moves []pathfind.Offset) []int32 {
	for _, move := range moves {
		indexes = append(indexes, int32(l.index.Find(move)))
	}
	return indexes
}
