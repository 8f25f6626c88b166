package web

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// unmarshalRaster decodes a request whose grid has weights or heights, and reads those
// itself, several times as fast as protojson. It reports false for any other request, or any
// fault, which are then protojson's to decode or explain.
func unmarshalRaster(data []byte, message proto.Message) bool {
	request, ok := message.(interface{ GetGrid() *pb.Grid })
	if !ok {
		return false
	}
	data, weights := cutNumbers(data, `"weights"`)
	data, heights := cutNumbers(data, `"heights"`)
	// Edits are all else that could have had such a list.
	if weights == nil && heights == nil || protojson.Unmarshal(data, message) != nil || len(request.GetGrid().GetEdits()) > 0 {
		return false
	}
	grid := request.GetGrid()
	if weights != nil {
		grid.Weights = weights
	}
	if heights != nil {
		grid.Heights = heights
	}
	return true
}

// cutNumbers empties the list after a key's first mention, if it is of plain numbers, and returns them.
func cutNumbers(data []byte, key string) (rest []byte, numbers []float64) {
	_, value, _ := bytes.Cut(data, []byte(key))
	value = bytes.TrimLeft(value, ": \t\r\n")
	list := value[:bytes.IndexByte(value, ']')+1]
	if !bytes.HasPrefix(list, []byte("[")) || !json.Valid(list) {
		return data, nil
	}
	numbers = make([]float64, 0, bytes.Count(list, []byte(","))+1)
	for item := range bytes.SplitSeq(list[1:len(list)-1], []byte(",")) {
		number, err := parseDouble(bytes.TrimSpace(item))
		if err != nil {
			return data, nil
		}
		numbers = append(numbers, number)
	}
	return slices.Concat(data[:len(data)-len(value)], []byte("[]"), value[len(list):]), numbers
}

func parseDouble(item []byte) (float64, error) {
	switch string(item) {
	case `"Infinity"`:
		return math.Inf(1), nil
	case `"NaN"`:
		return math.NaN(), nil
	}
	return strconv.ParseFloat(string(item), 64)
}
