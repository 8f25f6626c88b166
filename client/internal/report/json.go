// Package report prints answers as text, CSV and JSON.
package report

import (
	"bytes"
	"encoding/json"
	"io"

	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/notation"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/internal/wirejson"
)

// JSON writes a message on one line.
func JSON(w io.Writer, message proto.Message) error {
	line, err := wirejson.Append(nil, message)
	if err != nil {
		return err
	}
	_, err = w.Write(append(line, '\n'))
	return err
}

// ResultJSON writes a result on one line, with its path in metres too if those are the units.
func ResultJSON(w io.Writer, u notation.Units, result *pb.Result) error {
	object, err := marshalResult(u, result)
	if err != nil {
		return err
	}
	_, err = w.Write(append(object, '\n'))
	return err
}

// marshalResult gives "points" in metres if those are the units: the result's line, or else its path.
func marshalResult(u notation.Units, result *pb.Result) ([]byte, error) {
	if u.Frame == nil {
		return wirejson.Append(nil, result)
	}
	line, inCells := client.Line(result), result.GetPoints()
	result.Points = nil
	object, err := wirejson.Append(nil, result)
	if result.Points = inCells; err != nil {
		return nil, err
	}
	points, err := json.Marshal(u.PointObjects(line))
	return bytes.Replace(object, []byte(`"points":[]`), append([]byte(`"points":`), points...), 1), err
}
