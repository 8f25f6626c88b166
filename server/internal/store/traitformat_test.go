package store

import (
	"bytes"
	"errors"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"example.com/gridpath/server/pathfind"
)

var wall = math.Inf(1)

// The samples in testdata/v2 were written by the release that introduced version 2. Never regenerate them.
const (
	rasterID = "3b467221d419f3b76de7d5369d10161631516fed8c0ceba58f3ea5974f7b790e"
	floorsID = "b8dfb778ce250d96becd43f91babb03463c95f00fd4065a3754d0d1f1b530736"
)

func raster() pathfind.Grid {
	return pathfind.Grid{
		Width: 3, Height: 4, Layout: pathfind.HexEvenRows, WrapRows: true,
		Weights: []float64{0, 1.5, wall, 1e12, 0.007, 2, 3, wall, 5, 6, 7, 8},
		Heights: []float64{-1, 0, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9},
		Links:   []pathfind.Link{{To: pathfind.Cell{Row: 3, Col: 2}, Cost: new(1.0)}, {From: pathfind.Cell{Row: 2}, To: pathfind.Cell{Col: 1}, Cost: new(0.0)}},
		Frame:   &pathfind.Frame{CellSize: 30, X: 500000, Y: 0, Yaw: -0.25, Projection: "EPSG:32633"},
	}
}

func floors() pathfind.Grid {
	g := sample
	g.WrapCols, g.Links = true, []pathfind.Link{{To: pathfind.Cell{Row: 2, Col: 3}, Cost: new(2.5)}}
	return g
}

func version2Bytes(t *testing.T, id string) []byte {
	stored, err := os.ReadFile("testdata/v2/" + id + keySuffix)
	must(t, err)
	return stored
}

// eachSample copies testdata/v2 into each kind of store.
func eachSample(t *testing.T, test func(*testing.T, *Store)) {
	eachBackend(t, func(t *testing.T, s *Store) {
		must(t, s.prepareFolders(t.Context(), world))
		for key, content := range filesIn(t, "testdata/v2") {
			overwrite(t, s, key, content)
		}
		for _, id := range []string{rasterID, floorsID} {
			overwrite(t, s, id+keySuffix, version2Bytes(t, id))
		}
		test(t, s)
	})
}

func TestVersion2SamplesOpen(t *testing.T) {
	eachSample(t, func(t *testing.T, s *Store) {
		for id, g := range map[string]pathfind.Grid{rasterID: raster(), floorsID: floors()} {
			wantGrid(t, s, id, g)
			if got := ID(g); got != id {
				t.Errorf("the id %s changed to %s", id, got)
			}
		}
		page, _, err := s.List(t.Context(), 10, "")
		if err != nil || !slices.Contains(page, Entry{rasterID, 3, 4}) {
			t.Errorf("List = %v, %v", page, err)
		}
	})
}

// The sample has a checkpoint with an edit by weight in it, and then one by weights.
func TestMapFormatVersion2Opens(t *testing.T) {
	eachSample(t, func(t *testing.T, s *Store) {
		want := raster()
		want.Weights = []float64{wall, wall, wall, 1e12, 0.007, 2, 3, wall, 5, 6, 0.25, 0}
		r := newReplica(t, s)
		if got, err := r.cells(); err != nil || !reflect.DeepEqual(got, want) || r.head.Revision() != 3 || r.head.Outline() != want.Outline() {
			t.Errorf("revision %d is %+v, %v", r.head.Revision(), got, err)
		}
	})
}

func TestIDDependsOnMeaningAlone(t *testing.T) {
	negativeZero := math.Copysign(0, -1)
	respelt := raster()
	respelt.Weights[0], respelt.Weights[2], respelt.Heights[1], respelt.Frame.Y = negativeZero, math.NaN(), negativeZero, negativeZero
	respelt.Links[0].Cost, respelt.Links[1].Cost = nil, &negativeZero
	top, rest := respelt, pathfind.Grid{Width: 3, Height: 3, Weights: respelt.Weights[3:], Heights: respelt.Heights[3:]}
	top.Height, top.Weights, top.Heights = 1, top.Weights[:3], top.Heights[:3]
	if ID(respelt) != rasterID || ID(top, rest) != rasterID {
		t.Error("one grid has two ids")
	}
	if joined := (Bands{top, rest}).JoinWeights(); !reflect.DeepEqual(joined.Weights, raster().Weights) || joined.Height != 4 {
		t.Errorf("the bands join into %+v", joined)
	}

	seen := map[string]bool{rasterID: true}
	for i, change := range []func(*pathfind.Grid){
		func(g *pathfind.Grid) { g.Weights, g.Heights = g.Heights, g.Weights },
		func(g *pathfind.Grid) { g.Weights = nil },
		func(g *pathfind.Grid) { g.Heights = nil },
		func(g *pathfind.Grid) { g.Layout = pathfind.HexOddRows },
		func(g *pathfind.Grid) { g.WrapRows = false },
		func(g *pathfind.Grid) { g.WrapCols = true },
		func(g *pathfind.Grid) { slices.Reverse(g.Links) },
		func(g *pathfind.Grid) { g.Links[1].Cost = nil },
		func(g *pathfind.Grid) { g.Frame.Projection = "" },
		func(g *pathfind.Grid) { g.Frame = nil },
	} {
		g := raster()
		change(&g)
		if seen[ID(g)] {
			t.Errorf("change %d makes no new id", i)
		}
		seen[ID(g)] = true
	}
}

func TestAnyCutOrFlippedBitInVersion2IsDamage(t *testing.T) {
	stored := version2Bytes(t, rasterID)
	objects := [][]byte{append(bytes.Clone(stored), 0)}
	for i := range stored {
		flipped := bytes.Clone(stored)
		flipped[i] ^= 1 << (i % 8)
		objects = append(objects, stored[:i], flipped)
	}
	meter := &countingMeter{limit: GridBytes(raster())}
	for _, object := range objects {
		if _, err := decode(meter, bytes.NewReader(object), rasterID); !errors.Is(err, ErrDamaged) || meter.reserved != 0 {
			t.Fatalf("%x gave %v, with %d bytes reserved", object, err, meter.reserved)
		}
	}
	if _, err := decode(meter, bytes.NewReader(stored), rasterID); err != nil || meter.reserved != meter.limit {
		t.Errorf("the sound object gave %v, with %d of %d bytes reserved", err, meter.reserved, meter.limit)
	}
}

func TestAMapOfWeightsSurvivesFolding(t *testing.T) {
	r, want := newReplica(t, openUnsynced(t, t.TempDir())), raster()
	r.write(Write{Grid: new(raster())})
	_, err := r.try(setCell(0, 0, 1))
	if _, invalid := errors.AsType[*pathfind.Error](err); !invalid {
		t.Errorf("an edit by value gave %v", err)
	}
	for i := 0; !r.head.base.Folded; i++ {
		edits := slices.Repeat([]pathfind.Edit{{At: pathfind.Cell{Row: i % 4}, Width: 2, Weights: []float64{float64(i), wall}}}, 1000)
		r.write(Write{Edits: edits})
		r.must(want.Apply(edits...))
		r.compactIfDue()
	}
	if got, err := newReplica(t, r.Store).cells(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}

	// Once it is plain again, so are its records.
	revision := r.write(Write{Grid: &sample})
	if head, err := r.recordHeader(t.Context(), world, revision, true); err != nil || head.Version != plainVersion {
		t.Errorf("the record is %+v, %v", head, err)
	}
}
