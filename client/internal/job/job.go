// Package job puts questions about one map to a server, and shows their progress.
package job

import (
	"cmp"
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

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
	Edits   []*pb.Edit // for these questions alone
	Rules   *pb.Rules
	Console console.Console
	// LateFeatures names those in use that a server from before straight lines would ignore.
	LateFeatures []string

	// Attach sets these.
	Client   *client.Client
	Grid     *pb.Grid // the source's grid, or its id if it is too large for a request, with the edits
	isRemote bool

	head *pb.Grid // of a stored grid, once it is fetched
	// isReleased says that Source.Grid is only a head too.
	isReleased bool
}

// RequestRoom is what a request may need besides its grid.
const RequestRoom = 3 << 20

// Attach gives the job its server, and stores the map there if it is too large for a request.
func (j *Job) Attach(ctx context.Context, c *client.Client, isRemote bool) error {
	j.Client, j.Grid, j.isRemote = c, client.WithEdits(j.Source.Grid, j.Edits...), isRemote
	if isRemote {
		if err := cmp.Or(RequireFeatures(ctx, c, j.Grid, j.Rules), require(ctx, c, j.LateFeatures, (*pb.GetLimitsResponse).GetMaxHeadings)); err != nil {
			return err
		}
	}
	size := proto.Size(j.Source.Grid)
	if size <= 1<<20 {
		return nil
	}
	limits, err := c.Limits(ctx)
	if err != nil || size+RequestRoom <= int(limits.GetMaxRequestBytes()) {
		return err
	}
	if !isRemote {
		collectEagerly()
	}
	if err := j.store(ctx); err != nil {
		return fmt.Errorf("the map is too large for a request, so it has to be stored: %w", err)
	}
	if !isRemote {
		j.releaseValues()
	}
	return nil
}

// HasBody reports whether the agent may not fit on open ground.
func (j *Job) HasBody() bool {
	return j.Rules.GetAgentRadius() > 0 || j.Rules.GetAgentSize() > 0
}

// InlineGrid returns the grid itself with the edits, fetching it if MAP was an id or a name.
func (j *Job) InlineGrid(ctx context.Context) (*pb.Grid, error) {
	if j.Source.IsStored() || j.isReleased {
		grid, _, err := j.Client.Fetch(ctx, j.Grid)
		return grid, err
	}
	return client.WithEdits(j.Source.Grid, j.Edits...), nil
}

// Size returns the grid's, fetching no more than one band of it.
func (j *Job) Size(ctx context.Context) (width, height int32, err error) {
	head, err := j.Head(ctx, j.Client)
	return head.GetWidth(), head.GetHeight(), err
}

// NeedsHead reports whether [Job.Head] would call the server.
func (j *Job) NeedsHead() bool { return j.Source.IsStored() && j.head == nil }

// Head returns the grid, with no more than the first rows of a stored one's values.
func (j *Job) Head(ctx context.Context, c *client.Client) (*pb.Grid, error) {
	if j.NeedsHead() {
		for band, err := range c.FetchBands(ctx, j.Source.Grid) {
			if err != nil {
				return nil, err
			}
			j.head = cmp.Or(band.GetGrid(), &pb.Grid{})
			j.head.Height = band.GetTotalHeight()
			break
		}
	}
	return cmp.Or(j.head, j.Source.Grid), nil
}
