package service

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/grid"
	"example.com/gridpath/server/internal/request"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/internal/work"
)

const (
	defaultPageSize = 100
	// bandBytes allows for keeping a band of an upload, besides its cells.
	bandBytes = 128
	// storeWriteBytes allows for the buffers that the store compresses into.
	storeWriteBytes = 2 << 20
)

func (c *call) putGrid() error {
	g, err := c.receiveGrid()
	if err != nil {
		return err
	}
	if err := c.meter.Reserve(storeWriteBytes); err != nil {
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
	return c.send(c.meter, response)
}

func (c *call) receiveGrid() (*grid.Grid, error) {
	var bands []*grid.Grid
	height := 0
	for {
		band, err := c.receiveBand()
		switch {
		case errors.Is(err, io.EOF) && height == 0:
			return nil, request.Invalid("grid", "is required; send at least one message")
		case errors.Is(err, io.EOF):
			return c.join(bands, height)
		case err != nil:
			return nil, request.InBand(len(bands), err)
		case height > 0 && band.Width != bands[0].Width:
			return nil, request.InBand(len(bands), request.Invalid("grid", "is %d wide, but must match the first band's %d", band.Width, bands[0].Width))
		}
		bands, height = append(bands, band), height+band.Height
		if err := request.Size(band.Width, height); err != nil {
			return nil, err
		}
	}
}

// receiveBand leaves only the band's cells reserved.
func (c *call) receiveBand() (*grid.Grid, error) {
	req := new(pb.PutGridRequest)
	reserved, err := c.receive(req)
	if err != nil {
		return nil, err
	}
	band, err := request.Grid(c.meter, req.Grid)
	if err != nil {
		return nil, err
	}
	c.meter.Release(reserved - int64(len(req.Grid.Cells)))
	return band, cmp.Or(c.meter.Reserve(bandBytes), c.meter.Check())
}

func (c *call) join(bands []*grid.Grid, height int) (*grid.Grid, error) {
	if len(bands) == 1 {
		return bands[0], nil
	}
	width := bands[0].Width
	if err := c.meter.Reserve(int64(width * height)); err != nil {
		return nil, err
	}
	values, openRow := make([]byte, 0, width*height), bytes.Repeat([]byte{1}, width)
	pacer := work.Pace(c.meter)
	for _, band := range bands {
		for row := range band.Height {
			if band.Values == nil {
				values = append(values, openRow...)
			} else {
				values = append(values, band.Values[row*width:][:width]...)
			}
			if err := pacer.Spend(width); err != nil {
				return nil, err
			}
		}
	}
	return &grid.Grid{Width: width, Height: height, Values: values}, nil
}

func (c *call) getGrid(req *pb.GetGridRequest) error {
	if err := request.ID("id", req.Id); err != nil {
		return err
	}
	g, _, err := c.storedGrid(req.Id)
	if err != nil {
		return err
	}
	if err := c.meter.Reserve(streamBytes); err != nil {
		return err
	}
	for first, rows := range bands(g, 1) {
		band := &pb.Grid{Width: int32(g.Width), Height: int32(rows)}
		if g.Values == nil {
			band.Cells = bytes.Repeat([]byte{1}, rows*g.Width)
		} else {
			band.Cells = g.Values[first*g.Width:][:rows*g.Width]
		}
		if err := c.send(c.meter, &pb.GetGridResponse{Grid: band, FirstRow: int32(first), TotalHeight: int32(g.Height)}); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) listGrids(req *pb.ListGridsRequest) (*pb.ListGridsResponse, error) {
	if req.PageSize < 0 {
		return nil, request.Invalid("page_size", "is %d, but must be at least 1; leave it out for %d", req.PageSize, defaultPageSize)
	}
	size := min(cmp.Or(int(req.PageSize), defaultPageSize), request.MaxPageSize)
	page, next, err := c.config.Store.List(c.ctx, size, req.PageToken)
	if errors.Is(err, store.ErrBadToken) {
		return nil, request.Invalid("page_token", "must be an earlier page's next_page_token, or empty")
	} else if err != nil {
		return nil, err
	}
	response := &pb.ListGridsResponse{NextPageToken: next}
	for _, g := range page {
		response.Grids = append(response.Grids, &pb.StoredGrid{Id: g.ID, Width: int32(g.Width), Height: int32(g.Height)})
	}
	return response, nil
}

func (c *call) deleteGrid(req *pb.DeleteGridRequest) (*pb.DeleteGridResponse, error) {
	if err := request.ID("id", req.Id); err != nil {
		return nil, err
	}
	err := c.config.Store.Delete(c.ctx, req.Id)
	if err == nil || errors.Is(err, store.ErrNotFound) {
		c.cache.Drop(req.Id, store.ErrNotFound)
	}
	return &pb.DeleteGridResponse{}, err
}
