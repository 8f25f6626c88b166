package client_test

import (
	"bytes"
	"context"
	"math"
	"slices"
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

func TestEditsOfWeightsChangeTheirCellsAndNoOthers(t *testing.T) {
	c, ctx, wall := mapClient(t), t.Context(), math.Inf(1)
	if _, err := c.PutMap(ctx, &pb.PutMapRequest{Name: "a", Grid: client.Weights(4, 3, slices.Repeat([]float64{1.5}, 12))}); err != nil {
		t.Fatal(err)
	}
	revision, err := c.EditMap(ctx, &pb.EditMapRequest{Name: "a", Edits: []*pb.Edit{
		client.FillWeight(client.Cell(0, 1), 2, 3, 0.25),
		client.SetWeight(client.Cell(1, 2), wall),
		client.SetWeight(client.Cell(2, 0), 0), // free ground, and not a weight left unset
	}})
	if err != nil {
		t.Fatal(err)
	}
	want := []float64{
		1.5, 0.25, 0.25, 0.25,
		1.5, 0.25, wall, 0.25,
		0, 1.5, 1.5, 1.5,
	}
	if got, _, err := c.Fetch(ctx, client.Named("a", revision)); err != nil || !slices.Equal(got.GetWeights(), want) {
		t.Errorf("got %v and %v", got.GetWeights(), err)
	}
}
