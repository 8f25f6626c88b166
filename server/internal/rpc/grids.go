package rpc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/internal/work"
	"example.com/gridpath/server/pathfind"
)

const (
	defaultPageSize = 100
	// bandBytes allows for keeping a band of an upload, besides its cells.
	bandBytes = 128
)

func (c *call) putGrid() error {
	g, err := c.receiveGrid()
	if err != nil {
		return err
	}
	if err := c.meter.Reserve(store.WriteBytes); err != nil {
		return err
	}
	if err := c.meter.Queue(); err != nil {
		return err
	}
	response := &pb.PutGridResponse{Width: int32(g.Width), Height: int32(g.Height)}
	err = c.meter.Idle(func() (err error) {
		response.Id, err = c.config.Store.Put(c.ctx, g)
		return err
	})
	if err != nil {
		return err
	}
	return c.send(response)
}

func (c *call) receiveGrid() (pathfind.Grid, error) {
	var bands []pathfind.Grid
	var edits []pathfind.Edit
	height := 0
	for {
		band, bandEdits, err := c.receiveBand()
		switch {
		case errors.Is(err, io.EOF) && height == 0:
			return pathfind.Grid{}, fault.Invalid("grid", "is required; send at least one message")
		case errors.Is(err, io.EOF) && len(edits) > 0:
			return c.edited(bands[0], edits)
		case errors.Is(err, io.EOF):
			return c.join(bands, height)
		case err != nil:
			return pathfind.Grid{}, request.InBand(len(bands), err)
		case height > 0 && len(edits)+len(bandEdits) > 0:
			return pathfind.Grid{}, fault.Invalid("grid.edits", "cannot be used in an upload of several messages; store the grid without them, and give them beside its id")
		case height > 0 && band.Width != bands[0].Width:
			return pathfind.Grid{}, request.InBand(len(bands), fault.Invalid("grid", "is %d wide, but must match the first band's %d", band.Width, bands[0].Width))
		}
		bands, edits, height = append(bands, band), bandEdits, height+band.Height
		if err := pathfind.CheckSize(band.Width, height); err != nil {
			return pathfind.Grid{}, err
		}
	}
}

// receiveBand leaves only the band's cells and edits reserved.
func (c *call) receiveBand() (pathfind.Grid, []pathfind.Edit, error) {
	req := new(pb.PutGridRequest)
	reserved, err := c.receive(req)
	if err != nil {
		return pathfind.Grid{}, nil, err
	}
	band, err := request.Grid(c.meter, req.Grid)
	if err != nil {
		return pathfind.Grid{}, nil, err
	}
	if len(req.Grid.Edits) == 0 {
		c.meter.Release(reserved - int64(len(req.Grid.Cells)))
	}
	edits, err := request.Edits(c.meter, req.Grid.Edits)
	return band, edits, cmp.Or(fault.Within("grid", err), c.meter.Reserve(bandBytes), c.meter.Check())
}

// edited returns a grid with a request's edits made, and leaves g's cells as they are.
func (c *call) edited(g pathfind.Grid, edits []pathfind.Edit) (pathfind.Grid, error) {
	if err := pathfind.ValidateEdits(g, edits); err != nil || len(edits) == 0 {
		return g, fault.Within("grid", err)
	}
	if err := cmp.Or(c.meter.Reserve(int64(g.Width*g.Height)), c.meter.Queue()); err != nil {
		return g, err
	}
	g.Cells = bytes.Clone(g.Cells)
	err := g.Apply(edits...)
	return g, err
}

func (c *call) join(bands []pathfind.Grid, height int) (pathfind.Grid, error) {
	if len(bands) == 1 {
		return bands[0], nil
	}
	width := bands[0].Width
	if err := c.meter.Reserve(int64(width * height)); err != nil {
		return pathfind.Grid{}, err
	}
	values, openRow := make([]byte, 0, width*height), bytes.Repeat([]byte{1}, width)
	pacer := work.Pace(c.meter)
	for _, band := range bands {
		for row := range band.Height {
			if band.Cells == nil {
				values = append(values, openRow...)
			} else {
				values = append(values, band.Cells[row*width:][:width]...)
			}
			if err := pacer.Spend(width); err != nil {
				return pathfind.Grid{}, err
			}
		}
	}
	return pathfind.Grid{Width: width, Height: height, Cells: values}, nil
}

func (c *call) getGrid(req *pb.GetGridRequest) error {
	source := catalog.Source{ID: req.Id, Name: req.Name, Revision: req.Revision}
	if err := request.CheckSource(source); err != nil {
		return err
	}
	g, revision, err := c.lease.Cells(source)
	if err != nil {
		return err
	}
	if err := c.meter.Reserve(streamBytes); err != nil {
		return err
	}
	for first, rows := range bands(g, 1) {
		band := &pb.Grid{Width: int32(g.Width), Height: int32(rows)}
		if g.Cells == nil {
			band.Cells = bytes.Repeat([]byte{1}, rows*g.Width)
		} else {
			band.Cells = g.Cells[first*g.Width:][:rows*g.Width]
		}
		if err := c.send(&pb.GetGridResponse{Grid: band, FirstRow: int32(first), TotalHeight: int32(g.Height), Revision: revisionField(revision)}); err != nil {
			return err
		}
	}
	return nil
}

// A pageRequest asks for a page of a listing.
type pageRequest interface {
	GetPageSize() int32
	GetPageToken() string
}

func listPage[Entry any](c *call, req pageRequest, list func(context.Context, int, string) ([]Entry, string, error)) (page []Entry, next string, err error) {
	size := int(req.GetPageSize())
	if size < 0 {
		return nil, "", fault.Invalid("page_size", "is %d, but must be at least 1; leave it out for %d", size, defaultPageSize)
	}
	page, next, err = list(c.ctx, min(cmp.Or(size, defaultPageSize), request.MaxPageSize), req.GetPageToken())
	if errors.Is(err, store.ErrBadToken) {
		err = fault.Invalid("page_token", "must be an earlier page's next_page_token, or empty")
	}
	return page, next, err
}

func (c *call) listGrids(req *pb.ListGridsRequest) (*pb.ListGridsResponse, error) {
	page, next, err := listPage(c, req, c.config.Store.List)
	response := &pb.ListGridsResponse{NextPageToken: next}
	for _, g := range page {
		response.Grids = append(response.Grids, &pb.StoredGrid{Id: g.ID, Width: int32(g.Width), Height: int32(g.Height)})
	}
	return response, err
}

func (c *call) deleteGrid(req *pb.DeleteGridRequest) (*pb.DeleteGridResponse, error) {
	if err := request.ID("id", req.Id); err != nil {
		return nil, err
	}
	return &pb.DeleteGridResponse{}, c.catalog.Delete(c.ctx, req.Id)
}
