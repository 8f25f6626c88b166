package client

import (
	"context"
	"errors"
	"io"
	"iter"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// messageHeaderBytes is what gRPC puts before each message.
const messageHeaderBytes = 5

// PutGrid stores a grid of any size and returns its id, a hash of all that it
// holds. Storing a grid twice is harmless.
func (c *Client) PutGrid(ctx context.Context, grid *pb.Grid) (id string, err error) {
	err = resend(pb.GridPathService_PutGrid_FullMethodName, func() (committed bool, err error) {
		id, committed, err = c.upload(ctx, Bands(grid))
		return committed, err
	})
	return id, callError(err)
}

// PutBands stores a grid given as bands of rows from the top, each a grid of the
// same width, so the whole need never be in memory. Only the first may have the layout,
// wraps, links and frame. To abandon an upload, cancel ctx before bands ends: nothing is
// stored. Bands is read once, so unlike [Client.PutGrid] this is not retried after its
// first 20 MiB.
func (c *Client) PutBands(ctx context.Context, bands iter.Seq[*pb.Grid]) (id string, err error) {
	id, _, err = c.upload(ctx, bands)
	return id, callError(err)
}

// upload also reports whether the call went too far for gRPC to retry it.
func (c *Client) upload(ctx context.Context, bands iter.Seq[*pb.Grid]) (id string, committed bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var header metadata.MD
	stream, err := c.rpc.PutGrid(ctx, grpc.Header(&header), grpc.ForceCodecV2(exactCodec{encoding.GetCodecV2("proto")}))
	if err != nil {
		return "", false, err
	}
	sent := 0
	for band := range bands {
		request := &pb.PutGridRequest{Grid: band}
		err := stream.Send(request)
		if errors.Is(err, io.EOF) {
			break // the server has ended the call, and its reply says why
		}
		if err != nil {
			return "", false, err
		}
		sent += messageHeaderBytes + proto.Size(request)
	}
	// gRPC notices a cancellation in the background, and might commit first.
	if err := ctx.Err(); err != nil {
		return "", false, status.FromContextError(err).Err()
	}
	response, err := stream.CloseAndRecv()
	return response.GetId(), sent > retryBufferBytes || len(header) > 0, err
}

// exactCodec encodes a message into a buffer of its own size. gRPC's would give each
// band over 32 KiB a buffer of 1 MiB, and they are all kept in case of a retry.
type exactCodec struct{ encoding.CodecV2 }

func (exactCodec) Marshal(message any) (mem.BufferSlice, error) {
	data, err := proto.Marshal(message.(proto.Message))
	return mem.BufferSlice{mem.SliceBuffer(data)}, err
}

// GetGrid returns a stored grid, with Cells or Weights and all else that it was stored with.
func (c *Client) GetGrid(ctx context.Context, id string) (*pb.Grid, error) {
	grid, _, err := c.Fetch(ctx, Stored(id))
	return grid, err
}

// GetBands yields a stored grid as bands of rows from the top.
func (c *Client) GetBands(ctx context.Context, id string) iter.Seq2[*pb.GetGridResponse, error] {
	return c.FetchBands(ctx, Stored(id))
}

// Fetch is [Client.GetGrid] for a reference from [Stored] or [Named]. For a map it also
// returns the revision that it read. The reference's edits are passed on, and not made.
func (c *Client) Fetch(ctx context.Context, reference *pb.Grid) (grid *pb.Grid, revision uint64, _ error) {
	grid = &pb.Grid{Edits: reference.GetEdits()}
	for band, err := range c.FetchBands(ctx, reference) {
		if err != nil {
			return nil, 0, err
		}
		g := band.GetGrid()
		if band.GetFirstRow() == 0 {
			grid.Width, grid.Height, revision = g.GetWidth(), band.GetTotalHeight(), band.GetRevision()
			grid.Layout, grid.WrapRows, grid.WrapCols, grid.Links, grid.Frame = g.GetLayout(), g.GetWrapRows(), g.GetWrapCols(), g.GetLinks(), g.GetFrame()
		}
		grid.Cells = appendBand(grid.Cells, g.GetCells(), band)
		grid.Weights = appendBand(grid.Weights, g.GetWeights(), band)
		grid.Heights = appendBand(grid.Heights, g.GetHeights(), band)
	}
	return grid, revision, nil
}

// FetchBands is [Client.GetBands] for a reference from [Stored] or [Named], less any edits.
func (c *Client) FetchBands(ctx context.Context, reference *pb.Grid) iter.Seq2[*pb.GetGridResponse, error] {
	return stream(ctx, c.rpc.GetGrid, &pb.GetGridRequest{Id: reference.GetId(), Name: reference.GetName(), Revision: reference.GetRevision()})
}

// ListGrids yields every stored grid in order of id, fetching pages as needed.
func (c *Client) ListGrids(ctx context.Context) iter.Seq2[*pb.StoredGrid, error] {
	return flatten(pages(func(token string) (*pb.ListGridsResponse, error) {
		return c.rpc.ListGrids(ctx, &pb.ListGridsRequest{PageToken: token})
	}), (*pb.ListGridsResponse).GetGrids)
}

func pages[Page interface{ GetNextPageToken() string }](fetch func(token string) (Page, error)) iter.Seq2[Page, error] {
	return func(yield func(Page, error) bool) {
		for token := ""; ; {
			page, err := fetch(token)
			token = page.GetNextPageToken()
			if !yield(page, callError(err)) || token == "" {
				return
			}
		}
	}
}

// DeleteGrid removes a stored grid. It is not retried: after UNAVAILABLE, the grid
// may or may not be gone.
func (c *Client) DeleteGrid(ctx context.Context, id string) error {
	_, err := c.rpc.DeleteGrid(ctx, &pb.DeleteGridRequest{Id: id})
	return callError(err)
}

// PrepareGrid waits until a server has built whatever index helps a stored grid
// under these rules. It reaches one replica; the others load the saved index when
// they first use the pair.
func (c *Client) PrepareGrid(ctx context.Context, id string, rules *pb.Rules) (*pb.PrepareGridResponse, error) {
	return c.Prepare(ctx, Stored(id), rules, nil)
}

// Prepare is [Client.PrepareGrid] for a reference from [Stored] or [Named]. A few times a
// second it tells progress, unless that is nil, what share is done, from 0 to 1.
func (c *Client) Prepare(ctx context.Context, reference *pb.Grid, rules *pb.Rules, progress func(done float64)) (*pb.PrepareGridResponse, error) {
	if progress != nil {
		for response, err := range stream(ctx, c.rpc.WatchPrepare, &pb.WatchPrepareRequest{Grid: reference, Rules: rules}) {
			if code := status.Code(err); code == codes.Unimplemented || code == codes.Unavailable {
				break // The server is an older one, or has gone.
			} else if err != nil || response.GetReady() != nil {
				return response.GetReady(), err
			}
			progress(response.GetDone())
		}
	}
	response, err := c.rpc.PrepareGrid(ctx, &pb.PrepareGridRequest{Grid: reference, Rules: rules})
	return response, callError(err)
}
