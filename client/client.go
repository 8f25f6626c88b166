// Package client calls a gridpath server.
//
// Requests and results are the messages of package gridpathv1, whose comments
// are the API reference. [Cell], [Rows], [Board] and the like shorten the common
// ones.
//
// Streams are iterators. The call starts when a loop ranges over one and is
// cancelled when the loop ends, so there is nothing to close. A failure is the
// last pair that the loop sees.
//
// "No path" is a result, not an error. A call that fails returns an [*Error].
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"google.golang.org/grpc"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// Client is a connection to a server, or to a set of replicas. It is safe for
// concurrent use, and meant to be kept for the life of the program.
type Client struct {
	conn *grpc.ClientConn
	rpc  pb.GridPathServiceClient
}

// New returns a client for address: HOST:PORT, several of those with commas
// between them, or a gRPC target such as "unix:///run/gridpath.sock". It connects
// on the first call, and balances and retries calls as [ServiceConfig] says.
//
// Unless an option says otherwise, it speaks clear text to this machine and TLS
// to any other.
func New(address string, options ...Option) (*Client, error) {
	var s settings
	for _, apply := range options {
		apply(&s)
	}
	conn, err := s.dial(address)
	if err != nil {
		return nil, err
	}
	return &Client{conn: conn, rpc: pb.NewGridPathServiceClient(conn)}, nil
}

// Close ends the connection and any calls still running on it.
func (c *Client) Close() error {
	return c.conn.Close()
}

// Solve finds one cheapest path. The result's Cost is nil when there is none.
func (c *Client) Solve(ctx context.Context, request *pb.SolveRequest) (*pb.Result, error) {
	response, err := c.rpc.Solve(ctx, request)
	return response.GetResult(), callError(err)
}

// Trace yields the messages of a search as it runs: one Started, any number of
// Batch, and one Result. A slow loop slows the search, and leaving it stops the
// search. [Expansions] flattens the batches.
func (c *Client) Trace(ctx context.Context, request *pb.TraceRequest) iter.Seq2[*pb.TraceResponse, error] {
	return stream(ctx, c.rpc.Trace, request)
}

// Expansions yields the expansions of a trace one by one, and nothing else of it.
func Expansions(trace iter.Seq2[*pb.TraceResponse, error]) iter.Seq2[*pb.Expansion, error] {
	return flatten(trace, func(r *pb.TraceResponse) []*pb.Expansion { return r.GetBatch().GetExpansions() })
}

// SolveBatch yields one result for each query, in the order of the queries.
func (c *Client) SolveBatch(ctx context.Context, request *pb.SolveBatchRequest) iter.Seq2[*pb.Result, error] {
	return flatten(stream(ctx, c.rpc.SolveBatch, request), (*pb.SolveBatchResponse).GetResults)
}

// SolveMatrix returns costs[source][target], which is +Inf where no path counts.
func (c *Client) SolveMatrix(ctx context.Context, request *pb.SolveMatrixRequest) ([][]float64, error) {
	response, err := c.rpc.SolveMatrix(ctx, request)
	if err != nil {
		return nil, callError(err)
	}
	costs, sources, targets := response.GetCosts(), len(request.GetSources()), len(request.GetTargets())
	if targets == 0 || len(costs) != sources*targets {
		return nil, fmt.Errorf("the server sent %d costs for a %d × %d matrix", len(costs), sources, targets)
	}
	return slices.Collect(slices.Chunk(costs, targets)), nil
}

// SolveField yields the cost at every cell, as bands of rows from the top. With Crop they cover
// only the cells that have a cost, and [Reached] lists those of a band.
func (c *Client) SolveField(ctx context.Context, request *pb.SolveFieldRequest) iter.Seq2[*pb.SolveFieldResponse, error] {
	return stream(ctx, c.rpc.SolveField, request)
}

// Limits returns the limits that the server enforces.
func (c *Client) Limits(ctx context.Context) (*pb.GetLimitsResponse, error) {
	limits, err := c.rpc.GetLimits(ctx, &pb.GetLimitsRequest{})
	return limits, callError(err)
}

// stream makes an iterator of a server-streaming method. Each loop over it is a
// call of its own, which ends with the loop.
func stream[Request, Response any](
	ctx context.Context,
	call func(context.Context, *Request, ...grpc.CallOption) (grpc.ServerStreamingClient[Response], error),
	request *Request,
) iter.Seq2[*Response, error] {
	return func(yield func(*Response, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		responses, err := call(ctx, request)
		for err == nil {
			var response *Response
			response, err = responses.Recv()
			if err == nil && !yield(response, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(nil, callError(err))
		}
	}
}

// flatten yields the items of each message in turn.
func flatten[Message, Item any](messages iter.Seq2[*Message, error], items func(*Message) []*Item) iter.Seq2[*Item, error] {
	return func(yield func(*Item, error) bool) {
		for message, err := range messages {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range items(message) {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}
