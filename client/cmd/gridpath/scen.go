package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// maxMismatchesShown keeps a wrong map from flooding the terminal.
const maxMismatchesShown = 10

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
				if err := writeOutput(cmd, "", score.write); err != nil {
					return err
				}
				if score.mismatches != nil {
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

func (f *scenFlags) runFile(cmd *cobra.Command, path string) (*scenScore, error) {
	problems, err := mapfile.LoadScenario(path)
	if err != nil {
		return nil, err
	}
	byMap := map[string][]mapfile.Problem{}
	for _, problem := range problems {
		byMap[problem.Map] = append(byMap[problem.Map], problem)
	}
	score := &scenScore{path: path, engines: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(byMap)) {
		problems := byMap[name]
		source, err := f.maps.load(cmd, cmp.Or(f.mapName, problems[0].MapPath(path)))
		if err != nil {
			return nil, fmt.Errorf("the map of %s: %w", path, err)
		}
		j := &job{source: source, rules: &pb.Rules{MoveSet: pb.MoveSet_MOVE_SET_OCTILE}}
		if err := j.run(cmd, func() error { return f.runMap(cmd, j, problems, score) }); err != nil {
			return nil, err
		}
	}
	return score, nil
}

func (f *scenFlags) runMap(cmd *cobra.Command, j *job, problems []mapfile.Problem, score *scenScore) error {
	width, height, err := j.size(cmd.Context())
	if err != nil {
		return err
	}
	list := &queryList{file: score.path, terms: &pb.Query{}}
	for _, p := range problems {
		if p.Width != int(width) || p.Height != int(height) {
			return list.faultAt(p.Line, fmt.Errorf("the row is for a map of %d × %d, but the map is %d × %d", p.Width, p.Height, width, height))
		}
		list.add(p.Line, client.Between(p.Start, p.Goal))
	}
	if f.prepared {
		index, err := j.prepare(cmd)
		if err != nil {
			return err
		}
		score.indexes = append(score.indexes, index)
	}
	bar := startProgress(cmd, filepath.Base(score.path), len(problems))
	defer bar.stop()
	options := &pb.Options{Algorithm: f.algorithm, PathFormat: pb.PathFormat_PATH_FORMAT_NONE}
	return list.solve(cmd.Context(), j, options, func(index int, result *pb.Result) error {
		score.add(problems[index], result)
		bar.add(1)
		return nil
	})
}

// A scenScore is how one scenario went.
type scenScore struct {
	path                string
	rows                int
	searching           time.Duration
	engines             map[string]bool
	indexes, mismatches []string
}

func (s *scenScore) add(problem mapfile.Problem, result *pb.Result) {
	s.rows++
	s.searching += result.GetStats().GetDuration().AsDuration()
	s.engines[result.GetStats().GetEngine()] = true
	if !problem.Matches(result) {
		s.mismatches = append(s.mismatches, fmt.Sprintf("line %d: the length is %s, but from %s to %s gives %s", problem.Line,
			formatNumber(problem.Length), units{}.format(problem.Start), units{}.format(problem.Goal), summarise(result)))
	}
}

func (s *scenScore) write(w io.Writer) error {
	engines := strings.Join(slices.Sorted(maps.Keys(s.engines)), ", ")
	fmt.Fprintf(w, "%s: %d of %d match, %.1f µs a query (%s)\n",
		printable(s.path), s.rows-len(s.mismatches), s.rows, s.searching.Seconds()*1e6/float64(s.rows), printable(engines))
	for _, note := range slices.Concat(s.indexes, s.mismatches[:min(len(s.mismatches), maxMismatchesShown)]) {
		fmt.Fprintf(w, "  %s\n", note)
	}
	return nil
}
