package rpc

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/rpc/request"
	"example.com/gridpath/server/internal/store"
	"example.com/gridpath/server/pathfind"
)

var (
	errUnsafeRetry = errors.New("this retry could apply a write twice; give each write a request_id of its own")
	errInDoubt     = errors.New("read the map to find out; with a request_id, a write is safe to repeat")
)

func (c *call) putMap(req *pb.PutMapRequest) (*pb.PutMapResponse, error) {
	write, err := c.readWrite(req, req.IfRevision)
	if err != nil {
		return nil, err
	}
	source, edits, err := c.readSource(req.Grid)
	if err != nil {
		return nil, err
	}
	var g pathfind.Grid
	if source.Inline() {
		g, err = request.Grid(c.meter, req.Grid)
	} else {
		g, _, err = c.lease.Cells(source)
	}
	if err == nil {
		g, err = c.edited(g, edits)
	}
	if err != nil {
		return nil, err
	}
	write.Grid = &g
	if err := cmp.Or(c.meter.Reserve(store.WriteBytes), c.meter.Queue()); err != nil {
		return nil, err
	}
	revision, err := c.write(req, write)
	return &pb.PutMapResponse{Revision: revision}, err
}

func (c *call) editMap(req *pb.EditMapRequest) (*pb.EditMapResponse, error) {
	write, err := c.readWrite(req, req.IfRevision)
	if err != nil {
		return nil, err
	}
	if len(req.Edits) == 0 {
		return nil, fault.Invalid("edits", "needs at least one edit")
	}
	write.Edits, err = request.Edits(c.meter, req.Edits)
	if err != nil {
		return nil, err
	}
	revision, err := c.write(req, write)
	return &pb.EditMapResponse{Revision: revision}, err
}

func (c *call) deleteMap(req *pb.DeleteMapRequest) (*pb.DeleteMapResponse, error) {
	write, err := c.readWrite(req, req.IfRevision)
	if err != nil {
		return nil, err
	}
	revision, err := c.write(req, write)
	return &pb.DeleteMapResponse{Revision: revision}, err
}

// A writeRequest changes a named map.
type writeRequest interface {
	proto.Message
	GetName() string
	GetRequestId() string
}

// readWrite reads what all writes have in common.
func (c *call) readWrite(req writeRequest, ifRevision *uint64) (store.Write, error) {
	write := store.Write{IfRevision: ifRevision}
	if err := request.Name("name", req.GetName()); err != nil {
		return write, err
	}
	switch length := len(req.GetRequestId()); {
	case length > request.MaxRequestID:
		return write, fault.Invalid("request_id", "has %d bytes, but the limit is %d", length, request.MaxRequestID)
	case length == 0 && ifRevision == nil && len(metadata.ValueFromIncomingContext(c.ctx, "grpc-previous-rpc-attempts")) > 0:
		return write, errUnsafeRetry
	case length == 0:
		return write, nil
	}
	// The whole request counts, so that a caller who reuses an id does not lose a write.
	if err := c.meter.Reserve(int64(proto.Size(req))); err != nil {
		return write, err
	}
	encoded, err := proto.MarshalOptions{Deterministic: true}.MarshalAppend([]byte(proto.MessageName(req)), req)
	sum := sha256.Sum256(encoded)
	write.ID = store.WriteID(sum[:])
	return write, err
}

func (c *call) write(req writeRequest, write store.Write) (revision uint64, err error) {
	revision, err = c.lease.Write(req.GetName(), write)
	if errors.Is(err, store.ErrUnsure) && req.GetRequestId() == "" && codeOf(err) == codes.Unavailable {
		// That code would invite a retry.
		return 0, fmt.Errorf("%w: %w", err, errInDoubt)
	}
	return revision, err
}

func (c *call) listMaps(req *pb.ListMapsRequest) (*pb.ListMapsResponse, error) {
	page, next, err := listPage(c, req, c.config.Store.ListMaps)
	response := &pb.ListMapsResponse{NextPageToken: next}
	for _, m := range page {
		response.Maps = append(response.Maps, &pb.StoredMap{Name: m.Name, Revision: m.Revision, Width: int32(m.Width), Height: int32(m.Height)})
	}
	return response, err
}

// revisionField returns what a reply says of a revision: nothing for a grid that has none.
func revisionField(revision uint64) *uint64 {
	if revision == 0 {
		return nil
	}
	return &revision
}
