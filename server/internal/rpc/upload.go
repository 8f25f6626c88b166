package rpc

import (
	"cmp"
	"errors"
	"io"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// bandBytes allows for keeping a band of an upload, besides its cells.
const bandBytes = 256

func (c *call) putGrid() error {
	var u upload
	if err := c.receiveGrid(&u); err != nil {
		return err
	}
	if err := cmp.Or(c.meter.Reserve(store.WriteBytes), c.meter.Queue()); err != nil {
		return err
	}
	response := &pb.PutGridResponse{Width: int32(u.bands[0].Width), Height: int32(u.height)}
	err := c.meter.Idle(func() (err error) {
		response.Id, err = c.config.Store.Put(c.ctx, u.bands...)
		return err
	})
	if err != nil {
		return err
	}
	c.lease.Keep(response.Id, u.bands)
	return c.send(response)
}

// An upload is what has arrived of a grid.
type upload struct {
	bands  store.Bands
	height int
	edits  []pathfind.Edit
}

// receiveGrid leaves a valid grid in the upload, with its edits made.
func (c *call) receiveGrid(u *upload) (err error) {
	for err == nil {
		err = c.receiveBand(u)
	}
	switch {
	case !errors.Is(err, io.EOF):
		return err
	case u.height == 0:
		return fault.Invalid("grid", "is required; send at least one message")
	}
	if err := pathfindpb.ValidateShape(u.bands[0], u.height); err != nil {
		return err
	}
	u.bands[0], err = c.edited(u.bands[0], u.edits)
	return err
}

func (c *call) receiveBand(u *upload) error {
	band, edits, err := c.readBand(u.height == 0)
	switch {
	case err != nil:
		return request.InBand(len(u.bands), err)
	case u.height > 0 && len(u.edits)+len(edits) > 0:
		return fault.Invalid("grid.edits", "cannot be used in an upload of several messages; store the grid without them, and give them beside its id")
	case u.height > 0:
		if err := checkMatch(u.bands[0], band); err != nil {
			return request.InBand(len(u.bands), err)
		}
	}
	u.bands, u.edits, u.height = append(u.bands, band), edits, u.height+band.Height
	return pathfind.CheckSize(band.Width, u.height)
}

func checkMatch(first, band pathfind.Grid) error {
	const allOrNone = "must be in every band or in none"
	switch {
	case band.Width != first.Width:
		return fault.Invalid("grid", "is %d wide, but must match the first band's %d", band.Width, first.Width)
	case (len(band.Weights) == 0) != (len(first.Weights) == 0):
		return fault.Invalid("grid.weights", allOrNone)
	case (len(band.Heights) == 0) != (len(first.Heights) == 0):
		return fault.Invalid("grid.heights", allOrNone)
	}
	return nil
}

// readBand leaves only what the band keeps, and its edits, reserved.
func (c *call) readBand(isFirst bool) (pathfind.Grid, []pathfind.Edit, error) {
	req := new(pb.PutGridRequest)
	reserved, err := c.receive(req)
	if err != nil {
		return pathfind.Grid{}, nil, err
	}
	g := req.Grid
	if field := pathfindpb.ShapeField(g); field != "" && !isFirst {
		return pathfind.Grid{}, nil, fault.Invalid("grid."+field, "describes the whole grid, so only the first band may have it")
	}
	band, err := request.Band(c.meter, g)
	if err != nil {
		return pathfind.Grid{}, nil, err
	}
	if len(g.Edits)+len(g.Links) == 0 {
		kept := len(g.Cells) + request.DoubleBytes*(cap(g.Weights)+cap(g.Heights)) + len(g.Frame.GetProjection())
		c.meter.Release(max(0, reserved-int64(kept)))
	}
	edits, err := request.Edits(c.meter, g.Edits)
	return band, edits, cmp.Or(fault.Within("grid", err), c.meter.Reserve(bandBytes), c.meter.Check())
}

// edited returns a grid with a request's edits made, and leaves g's cells as they are.
func (c *call) edited(g pathfind.Grid, edits []pathfind.Edit) (pathfind.Grid, error) {
	if err := pathfind.ValidateEdits(g.Outline(), edits); err != nil {
		return g, fault.Within("grid", err)
	}
	return c.lease.Edited(g, edits)
}
