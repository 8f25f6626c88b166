package client

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"google.golang.org/grpc/status"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// bandBytes is roughly the most that PutGrid sends in one message.
const bandBytes = 1 << 20

// PutGrid stores a grid of any size and returns its id, a hash of its size and
// values. Storing a grid twice is harmless.
func (c *Client) PutGrid(ctx context.Context, grid *pb.Grid) (id string, err error) {
	return c.PutBands(ctx, Bands(grid))
}

// PutBands stores a grid given as bands of rows from the top, each a grid of the
// same width, so the whole need never be in memory. To abandon an upload, cancel
// ctx before bands ends: nothing is stored.
func (c *Client) PutBands(ctx context.Context, bands iter.Seq[*pb.Grid]) (id string, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	upload, err := c.rpc.PutGrid(ctx)
	if err != nil {
		return "", callError(err)
	}
	for band := range bands {
		err := upload.Send(&pb.PutGridRequest{Grid: band})
		if errors.Is(err, io.EOF) {
			break // the server has ended the call, and its reply says why
		}
		if err != nil {
			return "", callError(err)
		}
	}
	// gRPC notices a cancellation in the background, and might commit first.
	if err := ctx.Err(); err != nil {
		return "", callError(status.FromContextError(err).Err())
	}
	response, err := upload.CloseAndRecv()
	return response.GetId(), callError(err)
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

// DeleteGrid removes a stored grid.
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
