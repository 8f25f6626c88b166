// Package scenario checks a server's costs against a Moving AI scenario, and times them.
package scenario

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/batch"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/internal/report"
	"example.com/gridpath/client/internal/wording"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// maxMismatchesShown keeps a wrong map from flooding the terminal.
const maxMismatchesShown = 10

// A Score is how one scenario went.
type Score struct {
	path                string
	rows                int
	searching           time.Duration
	engines             map[string]bool
	indexes, mismatches []string
}

// NewScore starts the score of the scenario at path.
func NewScore(path string) *Score { return &Score{path: path, engines: map[string]bool{}} }

// AllMatch reports whether every row so far had its published length.
func (s *Score) AllMatch() bool { return len(s.mismatches) == 0 }

// Run solves the problems that are set on the job's map, indexing it first if prepared is set.
func (s *Score) Run(ctx context.Context, j *job.Job, problems []mapfile.Problem, algorithm pb.Algorithm, prepared bool) error {
	width, height, err := j.Size(ctx)
	if err != nil {
		return err
	}
	list := batch.NewList(s.path)
	for _, p := range problems {
		if p.Width != int(width) || p.Height != int(height) {
			return list.FaultAt(p.Line, fmt.Errorf("the row is for a map of %d × %d, but the map is %d × %d", p.Width, p.Height, width, height))
		}
		list.Add(p.Line, client.Between(p.Start, p.Goal))
	}
	if prepared {
		index, err := j.Prepare(ctx)
		if err != nil {
			return err
		}
		s.indexes = append(s.indexes, index)
	}
	bar := j.Console.StartProgress(filepath.Base(s.path), len(problems))
	defer bar.Stop()
	options := &pb.Options{Algorithm: algorithm, PathFormat: pb.PathFormat_PATH_FORMAT_NONE}
	return list.Solve(ctx, j, options, func(index int, result *pb.Result) error {
		s.add(problems[index], result)
		bar.Add(1)
		return nil
	})
}

func (s *Score) add(problem mapfile.Problem, result *pb.Result) {
	s.rows++
	s.searching += result.GetStats().GetDuration().AsDuration()
	s.engines[result.GetStats().GetEngine()] = true
	if !problem.Matches(result) {
		s.mismatches = append(s.mismatches, fmt.Sprintf("line %d: the length is %s, but from %s to %s gives %s", problem.Line,
			wording.Number(problem.Length), notation.Units{}.Format(problem.Start), notation.Units{}.Format(problem.Goal), report.Summary(result)))
	}
}

// Print writes the totals, and the first mismatches.
func (s *Score) Print(w io.Writer) error {
	engines := strings.Join(slices.Sorted(maps.Keys(s.engines)), ", ")
	fmt.Fprintf(w, "%s: %d of %d match, %.1f µs a query (%s)\n",
		wording.Printable(s.path), s.rows-len(s.mismatches), s.rows, s.searching.Seconds()*1e6/float64(s.rows), wording.Printable(engines))
	for _, note := range slices.Concat(s.indexes, s.mismatches[:min(len(s.mismatches), maxMismatchesShown)]) {
		fmt.Fprintf(w, "  %s\n", note)
	}
	return nil
}
