// Package report prints answers as text, CSV and JSON.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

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

// marshalResult adds "points", the path in metres, if those are the units.
func marshalResult(u notation.Units, result *pb.Result) ([]byte, error) {
	object, err := MarshalJSON(result)
	if err != nil || u.Frame == nil {
		return object, err
	}
	points, err := json.Marshal(u.Objects(result.GetPath()))
	return fmt.Appendf(object[:len(object)-1], `,"points":%s}`, points), err
}
