package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/internal/scenario"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

type scenFlags struct {
	mapName   string
	prepared  bool
	algorithm pb.Algorithm
	maps      mapFlags
}

func newScenCommand() *cobra.Command {
	var flags scenFlags
	cmd := &cobra.Command{
		Use:   "scen FILE.scen...",
		Short: "Check and time a Moving AI scenario",
		Long: `Solve every row of a Moving AI scenario with octile moves, and compare each cost with
the published length. The time is the mean that the server spent on one search. The
exit code is 1 if any row differs.`,
		Example: `  gridpath scen arena.map.scen
  gridpath scen maps/*.scen --prepared
  gridpath scen arena.map.scen --algorithm a-star`,
		Args: needsArgs(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var verdict error
			for _, path := range paths {
				score, err := flags.runFile(cmd, path)
				if err != nil {
					return err
				}
				if err := outfile.Write(cmd.OutOrStdout(), "", score.Print); err != nil {
					return err
				}
				if !score.AllMatch() {
					verdict = errNo
				}
			}
			return verdict
		},
	}
	cmd.Flags().BoolVar(&flags.prepared, "prepared", false, "store and index the map first")
	addAlgorithmFlag(cmd, &flags.algorithm)
	cmd.Flags().StringVar(&flags.mapName, "map", "", "use this `MAP`, a file or an id (default: the one that the scenario names, or one of that name beside it)")
	flags.maps.addTo(cmd)
	return cmd
}

func (f *scenFlags) runFile(cmd *cobra.Command, path string) (*scenario.Score, error) {
	problems, err := mapfile.LoadScenario(path)
	if err != nil {
		return nil, err
	}
	byMap := map[string][]mapfile.Problem{}
	for _, problem := range problems {
		byMap[problem.Map] = append(byMap[problem.Map], problem)
	}
	score := scenario.NewScore(path)
	for _, name := range slices.Sorted(maps.Keys(byMap)) {
		problems := byMap[name]
		source, err := f.maps.load(cmd, cmp.Or(f.mapName, problems[0].MapPath(path)))
		if err != nil {
			return nil, fmt.Errorf("the map of %s: %w", path, err)
		}
		j := &job.Job{Source: source, Rules: &pb.Rules{MoveSet: pb.MoveSet_MOVE_SET_OCTILE}, Console: consoleOf(cmd)}
		if err := runJob(cmd, j, func() error { return score.Run(cmd.Context(), j, problems, f.algorithm, f.prepared) }); err != nil {
			return nil, err
		}
	}
	return score, nil
}
