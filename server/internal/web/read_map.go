package web

import (
	"context"
	"errors"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/web/upload"
)

// ReadMapPath takes map files, and answers with their grid. An [AdmitFunc] gets it as the method.
const ReadMapPath = "/read-map"

func (b *backend) readMap(w http.ResponseWriter, r *http.Request) {
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	call := &mapCall{call: newCall(w, r, mediaType), r: r, maxBytes: b.maxBytes}
	if refusal := b.run(r, call, call.call); refusal != nil {
		writeConnectError(w, refusal)
	}
}

// A mapCall is a [Call] that is answered here, and not by the gRPC server.
type mapCall struct {
	*call
	r        *http.Request
	maxBytes int64
	reply    []byte
}

// Read leaves its memory reserved, for the reply.
func (c *mapCall) Read(meter *fair.Meter) error {
	defer meter.EndClaim()
	request, err := c.request()
	if err != nil {
		return err
	}
	chunks, size, err := c.receive(meter, meter, bodyLimit{c.maxBytes, status.Errorf(codes.InvalidArgument, "the files are over %d bytes in all", c.maxBytes)})
	if err != nil {
		return err
	}
	// Even a small file may be a large map.
	if err := meter.Queue(); err != nil {
		return err
	}
	if err := meter.Reserve(size); err != nil {
		return err
	}
	request.Body = slices.Concat(chunks...)
	c.reply, err = upload.Read(request, meter)
	if fault, ok := errors.AsType[upload.Fault](err); ok {
		return status.Error(codes.InvalidArgument, string(fault))
	}
	return err
}

// request has all but the body.
func (c *mapCall) request() (upload.Request, error) {
	_, parameters, _ := mime.ParseMediaType(c.r.Header.Get("Content-Type"))
	request := upload.Request{Boundary: parameters["boundary"]}
	if c.mediaType != "multipart/form-data" {
		return request, status.Error(codes.InvalidArgument, "send the files as multipart/form-data, as curl -F file=@map.png does")
	}
	for name, values := range c.r.URL.Query() {
		wall, err := strconv.Atoi(values[0])
		if name != "wall" || len(values) > 1 || err != nil {
			return request, status.Error(codes.InvalidArgument, "the only parameter is wall, a whole number")
		}
		request.Wall = &wall
	}
	return request, nil
}

func (c *mapCall) Serve(context.Context) {
	c.Header().Set("Content-Type", "application/json")
	_, _ = c.Write(c.reply)
}

func (c *mapCall) SetWriteDeadline(at time.Time) { writerOf(c.r).fixDeadline(at) }

// writeConnectError fails as a unary call in JSON does, so that callers need only one way to read errors.
func writeConnectError(w http.ResponseWriter, s *status.Status) {
	asUnary := &http.Request{Method: http.MethodPost, Header: http.Header{"Content-Type": {"application/json"}}}
	_ = connect.NewErrorWriter().Write(w, asUnary, connect.NewError(connect.Code(s.Code()), errors.New(s.Message())))
}
