package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/batch"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// endFlags say where a path starts and ends.
type endFlags struct{ from, to []string }

func (f *endFlags) addTo(cmd *cobra.Command, fromUsage, toUsage string) {
	cmd.Flags().StringArrayVar(&f.from, "from", nil, fromUsage)
	cmd.Flags().StringArrayVar(&f.to, "to", nil, toUsage)
}

// cells returns the ends that were given, and the map's marks for those that were not.
func (f *endFlags) cells(j *job.Job, most int) (from, to []*pb.Cell, err error) {
	from, to = j.Source.Starts, j.Source.Goals
	if f.from != nil {
		from, err = j.Units.ParseCells(f.from, j.Source, most)
		if err != nil {
			return nil, nil, inFlag("from", err)
		}
	}
	if f.to != nil {
		to, err = j.Units.ParseCells(f.to, j.Source, most)
	}
	return from, to, inFlag("to", err)
}

// termFlags are the parts of a query other than its ends.
type termFlags struct {
	startHeading, goalHeading string
	snap                      string
	maxCost                   *float64
	closest                   bool
}

func (f *termFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.startHeading, "start-heading", "", "the `HEADING` faced at the start: up, down-left and so on, DROW,DCOL, or an angle such as 90deg")
	flags.StringVar(&f.goalHeading, "goal-heading", "", "the `HEADING` to face at the goal")
	addMaxCostFlag(cmd, &f.maxCost)
	flags.BoolVar(&f.closest, "closest", false, "if there is no path, go as near to the goal as possible")
	flags.StringVar(&f.snap, "snap", "", "if the start is blocked, begin at the nearest open cell within this `LENGTH`")
}

func addMaxCostFlag(cmd *cobra.Command, maxCost **float64) {
	cmd.Flags().Var(optionalFloat{maxCost}, "max-cost", "count no path that costs more")
}

// build returns a query with no ends.
func (f *termFlags) build(j *job.Job) (query *pb.Query, err error) {
	query = &pb.Query{MaxCost: f.maxCost, Closest: f.closest}
	if f.startHeading != "" {
		query.StartHeading, err = j.Units.ParseHeading(f.startHeading)
		if err != nil {
			return nil, inFlag("start-heading", err)
		}
	}
	if f.goalHeading != "" {
		query.GoalHeading, err = j.Units.ParseHeading(f.goalHeading)
		if err != nil {
			return nil, inFlag("goal-heading", err)
		}
	}
	if f.snap != "" {
		query.Snap, err = j.Units.ParseDistance(f.snap, j.Source)
	}
	return query, inFlag("snap", err)
}

// queryFlags make one query.
type queryFlags struct {
	ends  endFlags
	terms termFlags
}

func (f *queryFlags) addTo(cmd *cobra.Command) {
	f.ends.addTo(cmd, "the start `CELL` (default: the map's S)", "the goal, or `CELLS` of which the cheapest to reach wins (default: the map's G or E)")
	f.terms.addTo(cmd)
}

func (f *queryFlags) build(j *job.Job) (*pb.Query, error) {
	starts, goals, err := f.ends.cells(j, mapfile.MaxListCells)
	switch {
	case err != nil:
		return nil, err
	case len(starts) == 0:
		return nil, errors.New("there is no start: give --from, or mark it S in a text map")
	case len(starts) > 1:
		return nil, fmt.Errorf("there are %d starts: give one with --from", len(starts))
	case len(goals) == 0:
		return nil, errors.New("there is no goal: give --to, or mark it G in a text map")
	}
	terms, err := f.terms.build(j)
	if err != nil {
		return nil, err
	}
	return batch.WithTerms(client.Between(starts[0], goals...), terms), nil
}

func addAlgorithmFlag(cmd *cobra.Command, algorithm *pb.Algorithm) {
	cmd.Flags().Var(enumFlag[pb.Algorithm]{algorithm}, "algorithm",
		"search with this `NAME`: "+enumChoices[pb.Algorithm]()+" (default: the fastest engine; a-star in a trace)")
}
