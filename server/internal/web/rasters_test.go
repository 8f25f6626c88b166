package web

import (
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
)

func FuzzRastersDecodeAsInProtojson(f *testing.F) {
	for _, grid := range []string{
		`"width": 2, "weights" : [ 1.5,"Infinity" ,-0, "NaN", 2e3 ], "heights":[4]`,
		`"weights": ["1.5", 2], "heights": [3]`,
		`"weights": [], "heights": null`,
		`"edits": [{"weights": [1, 2]}], "weights": [3]`,
		`"edits": [{"weights": [1, 2]}]`,
		`"legend": {"weights": 1}, "heights": [1], "weights": [2]`,
		`"rows": ["\"weights\":[1]", "weights"], "weights": [2]`,
		`"legend": {"\"weights": [1]}`,
		`"weights": [1], "weights": [2]`,
		`"weights":: [1]`, `"weights" [1]`, `"weights": [1,]`, `"weights": [01]`, `"weights": [Inf]`,
		`"weights": [1e999]`, `"weights": [[1]]`, `"weights": [null]`, `"weights": [1`,
	} {
		f.Add(`{"grid": {` + grid + `}, "rules": {"stepCost": 2}}`)
	}
	f.Add(`{"weights": [1]}`)
	f.Fuzz(func(t *testing.T, text string) {
		got, want := &pb.SolveRequest{}, &pb.SolveRequest{}
		if unmarshalRaster([]byte(text), got) {
			if err := protojson.Unmarshal([]byte(text), want); err != nil || !proto.Equal(got, want) {
				t.Errorf("%s gave %v, where protojson gives %v and %v", text, got, want, err)
			}
		}
	})
}

func TestAPlainRasterIsReadWithoutProtojson(t *testing.T) {
	got := &pb.PutGridRequest{}
	want := &pb.Grid{Width: 2, Weights: []float64{1.5, 0}, Heights: []float64{-3, 40}}
	if !unmarshalRaster([]byte(`{"grid": {"heights": [-3, 4e1], "width": 2, "weights": [1.5, 0]}}`), got) || !proto.Equal(got.Grid, want) {
		t.Errorf("got %v", got)
	}
}
