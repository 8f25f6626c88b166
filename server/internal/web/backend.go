package web

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"

	"connectrpc.com/connect"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

const (
	// envelopeBytes is the prefix that gRPC puts before each message.
	envelopeBytes = 5
	// bodyCopies is how often a body is in memory at once: as sent, decoded,
	// as protobuf, and in the gRPC server's buffer.
	bodyCopies = 4
)

// backend stands between vanguard and the gRPC server, and reads each request
// to its end before the server sees it. Left alone, the server would read on
// another goroutine, without limit, while vanguard reported errors in the body
// by writing to the same response as the server.
type backend struct {
	server   *grpc.Server
	maxBytes int64
	admit    func(ctx context.Context, fullMethod string, bytes int64) (release func(), err error)
}

// maxBodyBytes leaves room for the largest message's bytes to be in base64.
func (b *backend) maxBodyBytes() int64 { return b.maxBytes * 4 / 3 }

// A call holds what the backend must know of an exchange and vanguard hides.
type call struct {
	http.ResponseWriter
	bodyBytes int64 // the most that the body can hold, once inflated
	answered  bool
}

type callKey struct{}

func (c *call) WriteHeader(code int) {
	c.answered = true
	c.ResponseWriter.WriteHeader(code)
}

func (c *call) Unwrap() http.ResponseWriter { return c.ResponseWriter }

// begin prepares an exchange that is about to go through vanguard.
func (b *backend) begin(w http.ResponseWriter, r *http.Request) (http.ResponseWriter, *http.Request) {
	c := &call{ResponseWriter: w, bodyBytes: b.maxBodyBytes()}
	encoding := r.Header.Get("Content-Encoding") + r.Header.Get("Connect-Content-Encoding") + r.Header.Get("Grpc-Encoding")
	if r.ContentLength >= 0 && encoding == "" {
		c.bodyBytes = min(c.bodyBytes, r.ContentLength)
	}
	return c, r.WithContext(context.WithValue(r.Context(), callKey{}, c))
}

func (b *backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := r.Context().Value(callKey{}).(*call)
	if b.admit != nil {
		ctx := metadata.NewIncomingContext(r.Context(), headerMetadata(r.Header))
		release, err := b.admit(ctx, r.URL.Path, bodyCopies*c.bodyBytes)
		if err != nil {
			writeStatus(w, status.Convert(err))
			return
		}
		defer release()
	}

	messages, err := b.readMessages(r.Body)
	switch {
	case c.answered:
		// Vanguard refused a message, which reads as a clean end of the body.
		// Going on would store the first bands of an upload as a whole grid.
	case err != nil:
		writeStatus(w, status.Convert(err))
	default:
		r.Body = io.NopCloser(bytes.NewReader(messages))
		b.server.ServeHTTP(w, r)
	}
}

func (b *backend) readMessages(body io.Reader) ([]byte, error) {
	limit := b.maxBytes + envelopeBytes
	messages, err := io.ReadAll(io.LimitReader(body, limit+1))
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, status.Error(codes.DeadlineExceeded, "the request body stopped arriving")
	case int64(len(messages)) > limit || isTooLarge(err):
		return nil, status.Errorf(codes.ResourceExhausted,
			"the request is over %d bytes; store a larger grid with PutGrid on the gRPC port, and send its id", b.maxBytes)
	case err != nil:
		return nil, status.Error(codes.InvalidArgument, "the request body ends in the middle of a message")
	case len(messages) == 0:
		return nil, status.Error(codes.InvalidArgument, "the request body is empty; a request with no fields is {} in JSON")
	}
	return messages, nil
}

func headerMetadata(header http.Header) metadata.MD {
	md := make(metadata.MD, len(header))
	for name, values := range header {
		md.Set(name, values...)
	}
	return md
}

// writeStatus ends a call as a gRPC server would, for vanguard to translate.
func writeStatus(w http.ResponseWriter, s *status.Status) {
	header := w.Header()
	header.Set("Content-Type", "application/grpc+proto")
	header.Set("Grpc-Status", strconv.Itoa(int(s.Code())))
	header.Set("Grpc-Message", url.PathEscape(s.Message()))
	if details, err := proto.Marshal(s.Proto()); err == nil {
		header.Set("Grpc-Status-Details-Bin", base64.RawStdEncoding.EncodeToString(details))
	}
	w.WriteHeader(http.StatusOK)
}

func isTooLarge(err error) bool { return connect.CodeOf(err) == connect.CodeResourceExhausted }
