package client

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
)

const (
	// bandBytes is roughly the most that PutGrid sends in one message.
	bandBytes = 1 << 20
	// messageHeaderBytes is what gRPC puts before each message.
	messageHeaderBytes = 5
)

// PutGrid stores a grid of any size and returns its id, a hash of its size and
// values. Storing a grid twice is harmless.
func (c *Client) PutGrid(ctx context.Context, grid *pb.Grid) (id string, err error) {
	err = resend(pb.GridPathService_PutGrid_FullMethodName, func() (committed bool, err error) {
		id, committed, err = c.upload(ctx, Bands(grid))
		return committed, err
	})
	return id, callError(err)
}

// PutBands stores a grid given as bands of rows from the top, each a grid of the
// same width, so the whole need never be in memory. To abandon an upload, cancel
// ctx before bands ends: nothing is stored. Bands is read once, so unlike
// [Client.PutGrid] this is not retried after its first 20 MiB.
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

// Bands cuts a grid into bands of about 1 MiB, which share its memory. A grid that
// is small is yielded whole, and so is a malformed one, for the server to explain.
func Bands(grid *pb.Grid) iter.Seq[*pb.Grid] {
	width, height := int(grid.GetWidth()), int(grid.GetHeight())
	cells, rows := grid.GetCells(), grid.GetRows()
	onlyCells := len(rows) == 0 && len(grid.GetLegend()) == 0 && width > 0 && len(cells) == width*height
	onlyRows := len(cells) == 0 && width == 0 && height == 0 && len(rows) > 0
	return func(yield func(*pb.Grid) bool) {
		switch {
		case grid.GetId() == "" && onlyCells && len(cells) > bandBytes:
			for band := range slices.Chunk(cells, width*max(1, bandBytes/width)) {
				if !yield(Cells(width, len(band)/width, band)) {
					return
				}
			}
		case grid.GetId() == "" && onlyRows:
			for band := range slices.Chunk(rows, max(1, bandBytes/(len(rows[0])+1))) {
				if !yield(&pb.Grid{Rows: band, Legend: grid.GetLegend()}) {
					return
				}
			}
		default:
			yield(grid)
		}
	}
}

// GetGrid returns a stored grid, as its Width, Height and Cells.
func (c *Client) GetGrid(ctx context.Context, id string) (*pb.Grid, error) {
	grid := &pb.Grid{}
	for band, err := range c.GetBands(ctx, id) {
		if err != nil {
			return nil, err
		}
		grid.Width, grid.Height = band.GetGrid().GetWidth(), band.GetTotalHeight()
		grid.Cells = append(grid.Cells, band.GetGrid().GetCells()...)
	}
	return grid, nil
}

// GetBands yields a stored grid as bands of rows from the top.
func (c *Client) GetBands(ctx context.Context, id string) iter.Seq2[*pb.GetGridResponse, error] {
	return stream(ctx, c.rpc.GetGrid, &pb.GetGridRequest{Id: id})
}

// ListGrids yields every stored grid in order of id, fetching pages as needed.
func (c *Client) ListGrids(ctx context.Context) iter.Seq2[*pb.StoredGrid, error] {
	pages := func(yield func(*pb.ListGridsResponse, error) bool) {
		for token := ""; ; {
			page, err := c.rpc.ListGrids(ctx, &pb.ListGridsRequest{PageToken: token})
			token = page.GetNextPageToken()
			if !yield(page, callError(err)) || token == "" {
				return
			}
		}
	}
	return flatten(pages, (*pb.ListGridsResponse).GetGrids)
}

// DeleteGrid removes a stored grid. It is not retried: after UNAVAILABLE, the grid
// may or may not be gone.
func (c *Client) DeleteGrid(ctx context.Context, id string) error {
	_, err := c.rpc.DeleteGrid(ctx, &pb.DeleteGridRequest{Id: id})
	return callError(err)
}

// PrepareGrid waits until a server has built whatever index helps a stored grid
// under these rules. It reaches one replica; the others build theirs once the
// pair is used enough.
func (c *Client) PrepareGrid(ctx context.Context, id string, rules *pb.Rules) (*pb.PrepareGridResponse, error) {
	response, err := c.rpc.PrepareGrid(ctx, &pb.PrepareGridRequest{Grid: Stored(id), Rules: rules})
	return response, callError(err)
}
