package viewer

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"context"
	"encoding/base64"
	"errors"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// playgroundFragment writes a request as the page's links hold it: JSON, deflated,
// in base64url. The grid goes in the server's store, which keeps the link short.
func playgroundFragment(ctx context.Context, c *client.Client, request *pb.SolveRequest) (string, error) {
	id, err := c.PutGrid(ctx, request.GetGrid())
	if err != nil {
		return "", err
	}
	request.Grid = client.Stored(id)
	if err := checkRequest(ctx, c, request); err != nil {
		return "", err
	}
	text, err := protojson.Marshal(request)
	if err != nil {
		return "", err
	}
	var deflated bytes.Buffer
	w := zlib.NewWriter(&deflated)
	_, err = w.Write(text)
	err = errors.Join(err, w.Close())
	return base64.RawURLEncoding.EncodeToString(deflated.Bytes()), err
}

// checkRequest has the server look for faults, with a search that may spend
// nothing, so that they are reported in the terminal where they were typed.
func checkRequest(ctx context.Context, c *client.Client, request *pb.SolveRequest) error {
	query := proto.CloneOf(request.GetQuery())
	query.MaxCost = proto.Float64(min(query.GetMaxCost(), 0))
	query.Start = cmp.Or(query.GetStart(), &pb.Cell{})
	if len(query.GetGoals()) == 0 {
		query.Goal = query.GetStart()
	}
	_, err := c.Solve(ctx, &pb.SolveRequest{Grid: request.GetGrid(), Rules: request.GetRules(), Query: query, Options: request.GetOptions()})
	return err
}
