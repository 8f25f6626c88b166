package rpc

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/catalog"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/pathfindpb"
)

const (
	defaultPageSize = 100
	// sentLinkBytes allows for a link as a message, and encoded.
	sentLinkBytes = 256
)

func (c *call) getGrid(req *pb.GetGridRequest) error {
	source := catalog.Source{ID: req.Id, Name: req.Name, Revision: req.Revision}
	if err := request.CheckSource(source); err != nil {
		return err
	}
	g, revision, err := c.lease.Cells(source)
	if err != nil {
		return err
	}
	cut := banding{g.Outline(), request.DoubleBytes * (len(g.Weights) + len(g.Heights)) / (g.Width * g.Height), messageBytes}
	if len(g.Weights) == 0 {
		cut.cellBytes++
	}
	if err := c.meter.Reserve(cut.streamBytes() + sentLinkBytes*int64(len(g.Links))); err != nil {
		return err
	}
	for first, rows := range cut.bands() {
		from, to := first*g.Width, (first+rows)*g.Width
		band := &pb.Grid{
			Width: int32(g.Width), Height: int32(rows), Cells: part(g.Cells, from, to), Weights: part(g.Weights, from, to), Heights: part(g.Heights, from, to),
		}
		if len(g.Cells)+len(g.Weights) == 0 {
			band.Cells = bytes.Repeat([]byte{1}, to-from)
		}
		if first == 0 {
			pathfindpb.WriteShape(band, g)
		}
		if err := c.send(&pb.GetGridResponse{Grid: band, FirstRow: int32(first), TotalHeight: int32(g.Height), Revision: revisionField(revision)}); err != nil {
			return err
		}
	}
	return nil
}

// part slices a list, unless it is empty.
func part[T any](list []T, from, to int) []T {
	if len(list) == 0 {
		return nil
	}
	return list[from:to]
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
