package client_test

import (
	"bytes"
	"context"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/testserver"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server"
)

func mapClient(t *testing.T, options ...grpc.DialOption) *client.Client {
	c, err := client.New(testserver.Start(t, server.Config{}), client.WithDialOptions(options...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func TestAWriteWhoseReplyIsLostAppliesOnce(t *testing.T) {
	var calls atomic.Int64
	loseEveryOtherReply := func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		if err := invoke(ctx, method, request, reply, conn, options...); err != nil || calls.Add(1)%2 == 0 {
			return err
		}
		return status.Error(codes.Unavailable, "lost")
	}
	c, ctx := mapClient(t, grpc.WithChainUnaryInterceptor(loseEveryOtherReply)), t.Context()
	edit := &pb.EditMapRequest{Name: "a", Edits: []*pb.Edit{client.Set(client.Cell(0, 0), 2)}}
	for i, write := range []func() (uint64, error){
		func() (uint64, error) { return c.PutMap(ctx, &pb.PutMapRequest{Name: "a", Grid: client.Board(1, 1)}) },
		func() (uint64, error) { return c.EditMap(ctx, edit) },
		func() (uint64, error) { return c.EditMap(ctx, edit) }, // The same message is another write.
		func() (uint64, error) { return c.DeleteMap(ctx, &pb.DeleteMapRequest{Name: "a"}) },
	} {
		if revision, err := write(); err != nil || revision != uint64(i+1) || calls.Load() != int64(2*(i+1)) {
			t.Fatalf("write %d: got revision %d and %v, after %d calls", i+1, revision, err, calls.Load())
		}
	}
}

func TestALargeGridKeepsItsEdits(t *testing.T) {
	c, ctx := mapClient(t), t.Context()
	edit := client.Set(client.Cell(0, 0), 7)
	if _, err := c.PutMap(ctx, &pb.PutMapRequest{Name: "a", Grid: client.WithEdits(blank(4600), edit)}); err != nil {
		t.Fatal(err)
	}
	id, err := c.PutGrid(ctx, client.WithEdits(blank(1100), edit))
	if err != nil {
		t.Fatal(err)
	}
	for side, reference := range map[int]*pb.Grid{4600: client.Named("a", 0), 1100: client.Stored(id)} {
		want := blank(side).Cells
		want[0] = 7
		if got, _, err := c.Fetch(ctx, reference); err != nil || !bytes.Equal(got.GetCells(), want) {
			t.Errorf("%v has other cells: %v", reference, err)
		}
	}
}
