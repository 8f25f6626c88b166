package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"iter"

	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// maxInlineBytes is the largest grid that PutMap sends in its own request.
const maxInlineBytes = 19 << 20

// PutMap creates or replaces a named map, and returns its revision. A grid of over 19 MiB
// is first stored as by [Client.PutGrid], and that copy stays.
//
// Like the other writes to a map, it gives a request that has no RequestId a new one, so
// its own retries never apply twice. Set one yourself to repeat a call that has failed.
func (c *Client) PutMap(ctx context.Context, request *pb.PutMapRequest) (revision uint64, _ error) {
	request = shallowCopy(request)
	request.RequestId = cmp.Or(request.RequestId, rand.Text())
	if proto.Size(request.Grid) > maxInlineBytes {
		unedited := shallowCopy(request.Grid)
		unedited.Edits = nil
		id, err := c.PutGrid(ctx, unedited)
		if err != nil {
			return 0, err
		}
		request.Grid = WithEdits(Stored(id), request.Grid.Edits...)
	}
	response, err := c.rpc.PutMap(ctx, request)
	return response.GetRevision(), callError(err)
}

// EditMap changes some cells of a map, all or none, and returns its new revision. [Set]
// and [Fill] make edits.
func (c *Client) EditMap(ctx context.Context, request *pb.EditMapRequest) (revision uint64, _ error) {
	request = shallowCopy(request)
	request.RequestId = cmp.Or(request.RequestId, rand.Text())
	response, err := c.rpc.EditMap(ctx, request)
	return response.GetRevision(), callError(err)
}

// DeleteMap removes a map, and returns the revision that the removal took.
func (c *Client) DeleteMap(ctx context.Context, request *pb.DeleteMapRequest) (revision uint64, _ error) {
	request = shallowCopy(request)
	request.RequestId = cmp.Or(request.RequestId, rand.Text())
	response, err := c.rpc.DeleteMap(ctx, request)
	return response.GetRevision(), callError(err)
}

// ListMaps yields every map in order of name, fetching pages as needed.
func (c *Client) ListMaps(ctx context.Context) iter.Seq2[*pb.StoredMap, error] {
	return flatten(pages(func(token string) (*pb.ListMapsResponse, error) {
		return c.rpc.ListMaps(ctx, &pb.ListMapsRequest{PageToken: token})
	}), (*pb.ListMapsResponse).GetMaps)
}
