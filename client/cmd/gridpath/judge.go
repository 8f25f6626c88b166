package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func newJudgeCommand() *cobra.Command {
	deathKnight := newPuzzleCommand(readDeathKnight, &cobra.Command{
		Use:   "death-knight",
		Short: "Baekjoon 16948: the fewest leaps across an N × N board",
		Long:  "Read N, then r1 c1 r2 c2, from standard input. Print the fewest moves, or -1.",
		Example: `  echo 7 6 6 0 1 | gridpath judge death-knight
  echo 7 6 6 0 1 | gridpath judge death-knight --trace --algorithm bfs`,
	})
	raceTrack := newPuzzleCommand(readRaceTrack, &cobra.Command{
		Use:   "race-track",
		Short: "Programmers 67259: the cheapest road from corner to corner",
		Long: `Read a board from standard input, as a JSON array of rows in which 1 is a wall. Print
the cost of the cheapest road from the top left to the bottom right, at 100 a step
and 500 more a corner, or -1.`,
		Example: `  echo '[[0,0,0],[0,0,0],[0,0,0]]' | gridpath judge race-track
  echo '[[0,0,0],[0,0,0],[0,0,0]]' | gridpath judge race-track --trace`,
	})
	return newGroupCommand("judge", "Answer two online-judge puzzles in their own formats", deathKnight, raceTrack)
}

// newPuzzleCommand completes cmd, given a reader of the puzzle's input. As for a
// judge, -1 is an answer like any other, with exit code 0.
func newPuzzleCommand(read func(io.Reader) (*pb.SolveRequest, error), cmd *cobra.Command) *cobra.Command {
	var algorithm pb.Algorithm
	var tracing traceFlags
	var traced, asJSON bool
	addAlgorithmFlag(cmd, &algorithm)
	cmd.Flags().BoolVar(&traced, "trace", false, "show the search before the answer")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print what solve or trace would with --json")
	tracing.addTo(cmd)
	cmd.Args = needsArgs(0, 0)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		request, err := read(cmd.InOrStdin())
		if err != nil {
			return err
		}
		j := &job{source: &mapfile.Map{Grid: request.GetGrid()}, rules: request.GetRules()}
		return j.run(cmd, func() (err error) {
			request.Grid, request.Options = j.grid, &pb.Options{Algorithm: algorithm}
			var result *pb.Result
			if traced || tracing != (traceFlags{}) {
				if result, err = tracing.show(cmd, j, request, asJSON); err != nil || asJSON {
					return err
				}
			} else if result, err = solve(cmd, j, request); err != nil {
				return err
			}
			return printAnswer(cmd.OutOrStdout(), result, asJSON)
		})
	}
	return cmd
}

func printAnswer(w io.Writer, result *pb.Result, asJSON bool) error {
	if asJSON {
		return printJSON(w, result)
	}
	_, err := fmt.Fprintln(w, formatNumber(*cmp.Or(result.Cost, new(-1.0))))
	return err
}

func readDeathKnight(r io.Reader) (*pb.SolveRequest, error) {
	input, err := mapfile.ReadText(io.LimitReader(r, 1<<20))
	if err != nil {
		return nil, err
	}
	words := strings.Fields(input)
	if len(words) != 5 {
		return nil, fmt.Errorf("the input has %s, not the five numbers N r1 c1 r2 c2", count(len(words), "word"))
	}
	numbers := make([]int, len(words))
	for i, word := range words {
		if numbers[i], err = strconv.Atoi(word); err != nil {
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

func readRaceTrack(r io.Reader) (*pb.SolveRequest, error) {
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
