package upload

import (
	"encoding/json"

	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/internal/wirejson"
	"example.com/gridpath/server/internal/work"
)

// replyCopies is the grid as protobuf, and twice as JSON, which is up to three times as long.
const replyCopies = 7

func replyOf(m *mapfile.Map, meter work.Meter) (_ []byte, err error) {
	if err := meter.Reserve(replyCopies * int64(proto.Size(m.Grid))); err != nil {
		return nil, err
	}
	reply := struct {
		Grid  json.RawMessage `json:"grid"`
		Query json.RawMessage `json:"query,omitempty"`
		Notes []string        `json:"notes,omitempty"`
	}{Notes: m.Notes}
	if reply.Grid, err = wirejson.Append(nil, m.Grid); err != nil {
		return nil, err
	}
	if query := queryOf(m); query != nil {
		if reply.Query, err = wirejson.Append(nil, query); err != nil {
			return nil, err
		}
	}
	return json.Marshal(reply)
}

// queryOf returns nil for a map that marks no ends.
func queryOf(m *mapfile.Map) *pb.Query {
	switch {
	case len(m.Starts) > 0:
		return &pb.Query{Start: m.Starts[0], Goals: m.Goals}
	case len(m.Goals) > 0:
		return &pb.Query{Goals: m.Goals}
	}
	return nil
}
