package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/puzzle"
	"example.com/gridpath/client/internal/report"
	"example.com/gridpath/client/internal/wording"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func newJudgeCommand() *cobra.Command {
	deathKnight := newPuzzleCommand(puzzle.ReadDeathKnight, &cobra.Command{
		Use:   "death-knight",
		Short: "Baekjoon 16948: the fewest leaps across an N × N board",
		Long:  "Read N, then r1 c1 r2 c2, from standard input. Print the fewest moves, or -1.",
		Example: `  echo 7 6 6 0 1 | gridpath judge death-knight
  echo 7 6 6 0 1 | gridpath judge death-knight --trace --algorithm bfs`,
	})
	raceTrack := newPuzzleCommand(puzzle.ReadRaceTrack, &cobra.Command{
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
		j := &job.Job{Source: &mapfile.Map{Grid: request.GetGrid()}, Rules: request.GetRules(), Console: consoleOf(cmd)}
		return runJob(cmd, j, func() (err error) {
			request.Grid, request.Options = j.Grid, &pb.Options{Algorithm: algorithm}
			var result *pb.Result
			if traced || tracing != (traceFlags{}) {
				result, err = tracing.show(cmd, j, request, asJSON)
				if asJSON {
					return err
				}
			} else {
				result, err = j.Solve(cmd.Context(), request)
			}
			if err != nil {
				return err
			}
			return printAnswer(cmd.OutOrStdout(), result, asJSON)
		})
	}
	return cmd
}

func printAnswer(w io.Writer, result *pb.Result, asJSON bool) error {
	if asJSON {
		return report.JSON(w, result)
	}
	_, err := fmt.Fprintln(w, wording.Number(*cmp.Or(result.Cost, new(-1.0))))
	return err
}
