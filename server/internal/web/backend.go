package web

import (
	"context"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/work"
)

const (
	// envelopeBytes is the prefix that gRPC puts before each message.
	envelopeBytes = 5
	// transcodingCopies is how many more times a body is in memory while it is
	// transcoded: in vanguard's buffer, decoded, encoded again, and collected. The
	// chunks that it arrived in are garbage by then, and make room for one of those.
	transcodingCopies = 3
	// bodyCopies adds the chunks, and the body joined from them.
	bodyCopies = 2 + transcodingCopies
	// discardRate is how many bytes of shed calls are read each second, so that
	// refusing them takes only a few percent of a core.
	discardRate = 32 << 20
)

// backend stands between vanguard and the gRPC server, and has each request
// read and transcoded in full before the server sees it. Left alone, the server
// would read on another goroutine, without limit, while vanguard reported errors
// in the body by writing to the same response as the server.
type backend struct {
	server   *grpc.Server
	maxBytes int64
	admit    AdmitFunc
	discards *rate.Limiter // of bytes
}

// maxBodyBytes leaves room for the largest message's bytes to be in base64.
func (b *backend) maxBodyBytes() int64 { return b.maxBytes * 4 / 3 }

// limitOn returns the limit on a call's body, which depends on its encoding.
func (b *backend) limitOn(c *call) bodyLimit {
	if strings.HasSuffix(c.mediaType, "json") {
		return bodyLimit{b.maxBodyBytes(), tooLarge(b.maxBodyBytes())}
	}
	return bodyLimit{b.maxBytes + envelopeBytes, tooLarge(b.maxBytes)}
}

func (b *backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call := &transcodedCall{backend: b, call: callOf(r), w: w, r: r}
	if refusal := b.run(r, call, call.call); refusal != nil {
		writeStatus(w, refusal)
	}
}

// run has a call admitted and served, and returns any error that its caller has yet to hear.
func (b *backend) run(r *http.Request, job Call, wire *call) *status.Status {
	err := b.admit(withHeaders(r.Context(), r.Header), r.URL.Path, job)
	if err == nil || wire.answered {
		return nil
	}
	if status.Code(err) == codes.Unavailable {
		wire.discardBody(b.discards, b.maxBodyBytes())
	}
	return status.Convert(err)
}

// A transcodedCall is a [Call] as vanguard gives it to the backend.
type transcodedCall struct {
	*call
	backend  *backend
	w        http.ResponseWriter
	r        *http.Request
	messages net.Buffers // which lets go of the bytes once they are read
}

// Read leaves nothing reserved, as the service accounts for a request once it has it.
func (c *transcodedCall) Read(meter *fair.Meter) error {
	memory := &work.Account{Meter: meter}
	defer memory.Close()
	chunks, size, err := c.receive(meter, memory, c.backend.limitOn(c.call))
	if err != nil {
		return err
	}
	if size > fair.SmallRequest {
		if err := meter.Queue(); err != nil {
			return err
		}
	}
	if err := memory.Reserve(size); err != nil {
		return err
	}
	body := slices.Concat(chunks...)
	decodedBytes, err := checkShape(c.mediaType, body)
	if err != nil {
		return err
	}
	if err := memory.Reserve(transcodingCopies*size + decodedBytes); err != nil {
		return err
	}
	c.received = net.Buffers{body}

	defer c.r.Body.Close()
	messages, err := io.ReadAll(c.r.Body)
	switch {
	case c.answered:
		// Vanguard refused a message, which reads as a clean end of the body.
		// Going on would store the first bands of an upload as a whole grid.
		return status.Error(codes.InvalidArgument, "a message cannot be transcoded")
	case err != nil:
		return status.Error(codes.InvalidArgument, "the request body ends in the middle of a message")
	case len(messages) == 0:
		return status.Error(codes.InvalidArgument, "the request body is empty; a request with no fields is {} in JSON")
	case int64(len(messages)) > c.backend.maxBytes+envelopeBytes:
		return tooLarge(c.backend.maxBytes)
	}
	c.messages = net.Buffers{messages}
	return nil
}

func (c *transcodedCall) Serve(ctx context.Context) {
	r := c.r.WithContext(ctx)
	r.Body = io.NopCloser(&c.messages)
	c.backend.server.ServeHTTP(c.w, r)
}

func (c *transcodedCall) SetWriteDeadline(at time.Time) { writerOf(c.r).fixDeadline(at) }

func withHeaders(ctx context.Context, header http.Header) context.Context {
	md := make(metadata.MD, len(header))
	for name, values := range header {
		md.Set(name, values...)
	}
	return metadata.NewIncomingContext(ctx, md)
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
