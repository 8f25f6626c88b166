// Package puzzle turns the input of an online-judge puzzle into a request.
package puzzle

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/wording"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// ReadDeathKnight reads N, then r1 c1 r2 c2.
func ReadDeathKnight(r io.Reader) (*pb.SolveRequest, error) {
	input, err := mapfile.ReadText(io.LimitReader(r, 1<<20))
	if err != nil {
		return nil, err
	}
	words := strings.Fields(input)
	if len(words) != 5 {
		return nil, fmt.Errorf("the input has %s, not the five numbers N r1 c1 r2 c2", wording.Count(len(words), "word"))
	}
	numbers := make([]int, len(words))
	for i, word := range words {
		numbers[i], err = strconv.Atoi(word)
		if err != nil {
			return nil, fmt.Errorf("%.40q is not a whole number", word)
		}
	}
	side, ends := numbers[0], numbers[1:]
	if slices.Min(ends) < 0 || slices.Max(ends) >= side {
		return nil, fmt.Errorf("r1 c1 r2 c2 must be from 0 to N-1, and N is %d", side)
	}
	return &pb.SolveRequest{
		Grid:  client.Board(side, side),
		Rules: &pb.Rules{MoveSet: pb.MoveSet_MOVE_SET_DEATH_KNIGHT},
		Query: client.Between(client.Cell(ends[0], ends[1]), client.Cell(ends[2], ends[3])),
	}, nil
}

// ReadRaceTrack reads a JSON array of rows, in which 1 is a wall.
func ReadRaceTrack(r io.Reader) (*pb.SolveRequest, error) {
	board, err := mapfile.Read(r, mapfile.Options{Format: mapfile.JSON, Wall: new(1)})
	if err != nil {
		return nil, err
	}
	if slices.Max(board.Grid.GetCells()) > 1 {
		return nil, errors.New("a race track's board holds only 0 and 1")
	}
	return &pb.SolveRequest{
		Grid:  board.Grid,
		Rules: &pb.Rules{StepCost: new(100.0), Turns: &pb.Turns{Cost: 500}},
		Query: client.Between(client.Cell(0, 0), &pb.Cell{Row: board.Grid.GetHeight() - 1, Col: board.Grid.GetWidth() - 1}),
	}, nil
}
