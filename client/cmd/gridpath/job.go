package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/batch"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/report"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// jobFlags are the flags of every command that searches a map.
type jobFlags struct {
	maps   mapFlags
	rules  ruleFlags
	edits  []string
	metres bool
}

func (f *jobFlags) addTo(cmd *cobra.Command) {
	f.rules.addTo(cmd)
	cmd.Flags().StringArrayVar(&f.edits, "edit", nil, "change the map for this command alone: an `EDIT` such as 3,4=wall, or 3,4:5,9=2 for a rectangle; repeatable")
	cmd.Flags().BoolVar(&f.metres, "metres", false, "on a ROS map or a raster, give and get places as X,Y, and lengths and costs, in metres")
	f.maps.addTo(cmd)
}

// open reads MAP and the rules. It calls a server only to learn of a stored grid.
func (f *jobFlags) open(cmd *cobra.Command, name string) (*job.Job, error) {
	source, err := f.maps.load(cmd, name)
	if err != nil {
		return nil, err
	}
	if err := protectInputs(cmd, append(source.OtherFiles, source.ImagePath, f.rules.file)...); err != nil {
		return nil, err
	}
	j := &job.Job{Source: source, Console: consoleOf(cmd)}
	for _, name := range []string{"smooth", "crop", "heading", "facing"} {
		if cmd.Flags().Changed(name) {
			j.LateFeatures = append(j.LateFeatures, "--"+name)
		}
	}
	if err := setUnits(cmd, j, f.metres); err != nil {
		return nil, err
	}
	if f.metres && len(f.maps.shape.links)+len(f.maps.shape.stairs) > 0 {
		return nil, errors.New("a link's ends are cells, so it does not go with --metres; store the map with its links first, by grid put")
	}
	j.Units.Head = func() (*pb.Grid, error) { return headOf(cmd, j) }
	j.Edits, err = j.Units.ParseEdits(f.edits, source)
	if err != nil {
		return nil, inFlag("edit", err)
	}
	j.Rules, err = f.rules.build(source, j.Units)
	return j, err
}

// headOf is [job.Job.Head] for a job that may not be attached yet.
func headOf(cmd *cobra.Command, j *job.Job) (head *pb.Grid, err error) {
	if !j.NeedsHead() || j.Client != nil {
		return j.Head(cmd.Context(), j.Client)
	}
	err = withServer(cmd, usersStore, func(c *client.Client) error {
		head, err = j.Head(cmd.Context(), c)
		return err
	})
	return head, err
}

// mostDoublesInScratch is 64 MiB of them. Unlike bytes, they barely compress.
const mostDoublesInScratch = 8 << 20

// runJob connects a job to the server that the flags choose, and does the work.
func runJob(cmd *cobra.Command, j *job.Job, work func() error) error {
	store := scratchStore
	if j.Source.IsStored() {
		store = usersStore
	} else if g := j.Source.Grid; len(g.GetWeights())+len(g.GetHeights()) > mostDoublesInScratch {
		store = scratchFolder
	}
	return withServer(cmd, store, func(c *client.Client) error {
		if err := j.Attach(cmd.Context(), c, isRemote(cmd)); err != nil {
			return err
		}
		return work()
	})
}

// warnOfNoRoom names the ends that are too tight for the agent, as the costs of a
// matrix or a field do not tell those from walls.
func warnOfNoRoom(ctx context.Context, j *job.Job, ends []*pb.Cell) error {
	tight, err := batch.CellsWithNoRoom(ctx, j, ends)
	if len(tight) > 0 {
		j.Console.Warn("%s", report.NoRoom(j.Units, tight))
	}
	return err
}
