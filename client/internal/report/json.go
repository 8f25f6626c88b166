// Package report prints answers as text, CSV and JSON.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/notation"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// MarshalJSON returns proto3 JSON with zeros kept, so that row 0 has a "row".
func MarshalJSON(message proto.Message) ([]byte, error) {
	loose, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
	if err != nil {
		return nil, err
	}
	// protojson varies its spacing on purpose, and output should not.
	var compact bytes.Buffer
	err = json.Compact(&compact, loose)
	return compact.Bytes(), err
}

// JSON writes a message on one line.
func JSON(w io.Writer, message proto.Message) error {
	line, err := MarshalJSON(message)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n", line)
	return err
}

// ResultJSON writes a result on one line, with its path in metres too if those are the units.
func ResultJSON(w io.Writer, u notation.Units, result *pb.Result) error {
	object, err := marshalResult(u, result)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n", object)
	return err
}

// marshalResult gives "points" in metres if those are the units: the result's line, or else its path.
func marshalResult(u notation.Units, result *pb.Result) ([]byte, error) {
	if u.Frame == nil {
		return MarshalJSON(result)
	}
	line, inCells := client.Line(result), result.GetPoints()
	result.Points = nil
	object, err := MarshalJSON(result)
	if result.Points = inCells; err != nil {
		return nil, err
	}
	points, err := json.Marshal(u.PointObjects(line))
	return bytes.Replace(object, []byte(`"points":[]`), append([]byte(`"points":`), points...), 1), err
}
