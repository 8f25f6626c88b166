// Package job puts questions about one map to a server, and shows their progress.
package job

import (
	"context"
	"fmt"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/console"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// A Job is a map and rules to ask questions of.
type Job struct {
	Source  *mapfile.Map
	Units   notation.Units
	Rules   *pb.Rules
	Console console.Console

	// Attach sets these.
	Client   *client.Client
	Grid     *pb.Grid // the source's grid, or its id if it is too large for a request
	isRemote bool
}

// RequestRoom is what a request may need besides its grid.
const RequestRoom = 3 << 20

// Attach gives the job its server, and stores the map there if it is too large for a request.
func (j *Job) Attach(ctx context.Context, c *client.Client, isRemote bool) error {
	j.Client, j.Grid, j.isRemote = c, j.Source.Grid, isRemote
	size := len(j.Grid.GetCells())
	if size <= 1<<20 {
		return nil
	}
	limits, err := c.Limits(ctx)
	if err != nil || size+RequestRoom <= int(limits.GetMaxRequestBytes()) {
		return err
	}
	if err := j.store(ctx); err != nil {
		return fmt.Errorf("the map is too large for a request, so it has to be stored: %w", err)
	}
	return nil
}

// HasBody reports whether the agent may not fit on open ground.
func (j *Job) HasBody() bool {
	return j.Rules.GetAgentRadius() > 0 || j.Rules.GetAgentSize() > 0
}

// InlineGrid returns the grid itself, fetching it if MAP was an id.
func (j *Job) InlineGrid(ctx context.Context) (*pb.Grid, error) {
	if id := j.Source.Grid.GetId(); id != "" {
		return j.Client.GetGrid(ctx, id)
	}
	return j.Source.Grid, nil
}

// Size returns the grid's, fetching no more than one band of it.
func (j *Job) Size(ctx context.Context) (width, height int32, err error) {
	grid := j.Source.Grid
	if grid.GetId() != "" {
		for band, err := range j.Client.GetBands(ctx, grid.GetId()) {
			return band.GetGrid().GetWidth(), band.GetTotalHeight(), err
		}
	}
	return grid.GetWidth(), grid.GetHeight(), nil
}
