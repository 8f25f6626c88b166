package main

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// jobFlags are the flags of every command that searches a map.
type jobFlags struct {
	maps   mapFlags
	rules  ruleFlags
	metres bool
}

func (f *jobFlags) addTo(cmd *cobra.Command) {
	f.rules.addTo(cmd)
	cmd.Flags().BoolVar(&f.metres, "metres", false, "on a ROS map, give and get places as X,Y, and lengths and costs, in metres")
	f.maps.addTo(cmd)
}

// open reads MAP and the rules. It calls no server yet.
func (f *jobFlags) open(cmd *cobra.Command, name string) (*job, error) {
	source, err := f.maps.load(cmd, name)
	if err != nil {
		return nil, err
	}
	if err := protectInputs(cmd, source.ImagePath, f.rules.file); err != nil {
		return nil, err
	}
	j := &job{source: source}
	if f.metres {
		if source.Frame == nil {
			return nil, errors.New("--metres needs a ROS map's YAML, which gives the resolution and origin")
		}
		j.units = units{frame: source.Frame, yawMatters: sync.OnceFunc(func() {
			warn(cmd, "the origin's yaw of %g moves these points; Nav2's costmap ignores yaw, so to match it set the yaw to 0", source.Frame.Yaw)
		})}
	}
	j.rules, err = f.rules.build(source, j.units)
	return j, err
}

// A job is a map and rules to ask questions of.
type job struct {
	source *mapfile.Map
	units  units
	rules  *pb.Rules

	// These are set while run is running.
	client *client.Client
	grid   *pb.Grid // the source's grid, or its id if it is too large for a request
}

// requestRoom is what a request may need besides its grid.
const requestRoom = 3 << 20

// run connects to the server, and does the work.
func (j *job) run(cmd *cobra.Command, work func() error) error {
	j.grid = j.source.Grid
	store := scratchStore
	if j.grid.GetId() != "" {
		store = usersStore
	}
	return withServer(cmd, store, func(c *client.Client) error {
		j.client = c
		if size := len(j.grid.GetCells()); size > 1<<20 {
			limits, err := c.Limits(cmd.Context())
			if err != nil {
				return err
			}
			if size+requestRoom > int(limits.GetMaxRequestBytes()) {
				if err := j.store(cmd); err != nil {
					return fmt.Errorf("the map is too large for a request, so it has to be stored: %w", err)
				}
			}
		}
		return work()
	})
}

// store puts the grid on the server, for requests to name. It stays there: ids
// are hashes, so someone else may have stored the same grid and be counting on it.
func (j *job) store(cmd *cobra.Command) error {
	if j.grid.GetId() != "" {
		return nil
	}
	id, err := putGrid(cmd, j.client, j.grid)
	if err != nil {
		return err
	}
	j.grid = client.Stored(id)
	if isRemote(cmd) {
		warn(cmd, "the map is now stored on the server as %s", id)
	}
	return nil
}

// inlineGrid returns the grid itself, fetching it if MAP was an id.
func (j *job) inlineGrid(ctx context.Context) (*pb.Grid, error) {
	if id := j.source.Grid.GetId(); id != "" {
		return j.client.GetGrid(ctx, id)
	}
	return j.source.Grid, nil
}

// size returns the grid's, fetching no more than one band of it.
func (j *job) size(ctx context.Context) (width, height int32, err error) {
	grid := j.source.Grid
	if grid.GetId() != "" {
		for band, err := range j.client.GetBands(ctx, grid.GetId()) {
			return band.GetGrid().GetWidth(), band.GetTotalHeight(), err
		}
	}
	return grid.GetWidth(), grid.GetHeight(), nil
}
