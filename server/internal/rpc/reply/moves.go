package reply

import (
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/pathfind"
)

// A MoveList is the caller's own list of moves, which the indexes in a trace or a field
// refer to. The grid's links are numbered after it.
type MoveList struct {
	Offsets []*pb.Offset
	index   grid.MoveIndex
}

// ListMoves lists the moves of valid rules.
func ListMoves(rules pathfind.Rules, o pathfind.Outline) *MoveList {
	var list MoveList
	var moves []grid.Move
	for _, o := range rules.Offsets(o) {
		list.Offsets, moves = append(list.Offsets, &pb.Offset{DRow: int32(o.DRow), DCol: int32(o.DCol)}), append(moves, grid.Move{Offset: o})
	}
	list.index = grid.IndexMoves(moves)
	return &list
}

// number is -1 for neither a move nor a link. Links count from 1.
func (l *MoveList) number(move pathfind.Offset, link int) int {
	if link != 0 {
		return len(l.Offsets) + link - 1
	}
	return l.index.Find(move)
}

// AppendNumbers appends each arrow's number, and -1 for the zero Arrow.
func (l *MoveList) AppendNumbers(numbers []int32, arrows []pathfind.Arrow) []int32 {
	for _, arrow := range arrows {
		numbers = append(numbers, int32(l.number(arrow.Offset, arrow.Link)))
	}
	return numbers
}
