package client_test

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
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

func TestGetBandsYieldsEachRowOnceFromTheTop(t *testing.T) {
	const width, height = 1500, 2100
	c, cells := mapClient(t), make([]byte, width*height)
	for i := range cells {
		cells[i] = byte(i % 251)
	}
	id, err := c.PutGrid(ctx, client.Cells(width, height, cells))
	if err != nil {
		t.Fatal(err)
	}
	var got []byte
	bands := 0
	for band, err := range c.GetBands(ctx, id) {
		if err != nil {
			t.Fatal(err)
		}
		g := band.GetGrid()
		if int(band.FirstRow)*width != len(got) || band.TotalHeight != height || g.Width != width || int(g.Height)*width != len(g.Cells) {
			t.Fatalf("after %d rows came %d × %d, as from row %d of %d", len(got)/width, g.Width, g.Height, band.FirstRow, band.TotalHeight)
		}
		got, bands = append(got, g.Cells...), bands+1
	}
	if bands < 2 || !slices.Equal(got, cells) {
		t.Errorf("other cells came back, or in only %d bands", bands)
	}

	if err := c.DeleteGrid(ctx, id); err != nil {
		t.Fatal(err)
	}
	var seen []codes.Code
	for _, err := range c.GetBands(ctx, id) {
		seen = append(seen, status.Code(err))
	}
	if !slices.Equal(seen, []codes.Code{codes.NotFound}) {
		t.Errorf("a deleted grid gave %v", seen)
	}
}
