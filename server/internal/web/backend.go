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

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

const (
	// envelopeBytes is the prefix that gRPC puts before each message.
	envelopeBytes = 5
	// transcodingCopies is how many more times a body is in memory while it is
	// transcoded: in vanguard's buffer, decoded, encoded again, and collected. The
	// chunks that it arrived in are garbage by then, and make room for one of those.
	transcodingCopies = 3
)

// backend stands between vanguard and the gRPC server, and has each request
// read and transcoded in full before the server sees it. Left alone, the server
// would read on another goroutine, without limit, while vanguard reported errors
// in the body by writing to the same response as the server.
type backend struct {
	server   *grpc.Server
	maxBytes int64
	admit    AdmitFunc
}

// maxBodyBytes leaves room for the largest message's bytes to be in base64.
func (b *backend) maxBodyBytes() int64 { return b.maxBytes * 4 / 3 }

func (b *backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call := callOf(r)
	messages, err := b.transcode(call, r)
	switch {
	case call.answered:
		// Vanguard refused a message, which reads as a clean end of the body.
		// Going on would store the first bands of an upload as a whole grid.
	case err != nil:
		writeStatus(w, status.Convert(err))
	default:
		r.Body = io.NopCloser(&net.Buffers{messages}) // lets go of the bytes once they are read
		b.server.ServeHTTP(w, r)
	}
}

// transcode returns a call's body as gRPC messages. The memory is reserved only
// until then, as the service accounts for a request once it has it.
func (b *backend) transcode(call *call, r *http.Request) ([]byte, error) {
	memory := reservation{admit: b.admit, ctx: withHeaders(r.Context(), r.Header), method: r.URL.Path}
	defer memory.release()
	chunks, size, err := call.receive(b.maxBodyBytes(), memory.add)
	if err != nil {
		return nil, err
	}
	if err := memory.add(size); err != nil {
		return nil, err
	}
	body := slices.Concat(chunks...)
	decodedBytes, err := checkShape(call.mediaType, body)
	if err != nil {
		return nil, err
	}
	if err := memory.add(transcodingCopies*size + decodedBytes); err != nil {
		return nil, err
	}
	call.received = net.Buffers{body}

	defer r.Body.Close()
	messages, err := io.ReadAll(r.Body)
	switch {
	case err != nil:
		return nil, status.Error(codes.InvalidArgument, "the request body ends in the middle of a message")
	case len(messages) == 0:
		return nil, status.Error(codes.InvalidArgument, "the request body is empty; a request with no fields is {} in JSON")
	case int64(len(messages)) > b.maxBytes+envelopeBytes:
		return nil, tooLarge(b.maxBytes)
	}
	return messages, nil
}

// A reservation is the memory that one call has been admitted to use.
type reservation struct {
	admit    AdmitFunc
	ctx      context.Context
	method   string
	releases []func()
}

func (r *reservation) add(bytes int64) error {
	release, err := r.admit(r.ctx, r.method, bytes)
	if err == nil {
		r.releases = append(r.releases, release)
	}
	return err
}

func (r *reservation) release() {
	for _, release := range r.releases {
		release()
	}
}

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
