package client_test

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

func TestAllOfALargeGridComesBack(t *testing.T) {
	const side = 400
	numbers := make([]float64, side*side)
	for i := range numbers {
		numbers[i] = float64(i) / 8
	}
	dress := func(g *pb.Grid) *pb.Grid {
		g.Heights, g.Layout, g.WrapRows, g.Frame = numbers, pb.Layout_LAYOUT_HEX_ODD_ROWS, true, &pb.Frame{CellSize: 2}
		g.Links = client.Stairs(client.Cell(0, 0), client.Cell(side-1, 7), 3)
		return g
	}
	raster, open := dress(client.Weights(side, side, numbers)), dress(client.Cells(side, side, slices.Repeat([]byte{1}, side*side)))
	for sent, want := range map[*pb.Grid]*pb.Grid{
		raster: raster, dress(client.Board(side, side)): open, dress(client.Rows(slices.Repeat([]string{strings.Repeat(".", side)}, side)...)): open,
	} {
		if len(slices.Collect(client.Bands(sent))) < 2 {
			t.Error("the grid was not cut into bands")
		}
		id, err := c.PutGrid(ctx, sent)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := c.GetGrid(ctx, id); err != nil || !proto.Equal(got, want) {
			t.Errorf("another grid came back: %v", err)
		}
		if err := c.DeleteGrid(ctx, id); err != nil {
			t.Error(err)
		}
	}
}
