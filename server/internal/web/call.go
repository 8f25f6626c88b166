package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/work"
)

// A body is read in growing chunks, so that a slow caller holds memory in proportion
// to what it has sent, whatever length it declares.
const (
	firstChunkBytes   = 4 << 10
	largestChunkBytes = 256 << 10
)

// A call is one exchange as it is on the wire, which vanguard hides from the backend.
type call struct {
	http.ResponseWriter
	answered bool

	body           io.Reader
	isHTTP1        bool
	awaitsContinue bool // the caller sends nothing until the body is first read
	mediaType      string
	contentLength  int64
	// The compression of the whole body, and of each message in a stream.
	bodyEncoding, messageEncoding string
	// received is what vanguard reads in place of body.
	received net.Buffers
}

type callKey struct{}

func newCall(w http.ResponseWriter, r *http.Request, mediaType string) *call {
	return &call{
		ResponseWriter:  w,
		body:            r.Body,
		isHTTP1:         r.ProtoMajor == 1,
		awaitsContinue:  strings.EqualFold(r.Header.Get("Expect"), "100-continue"),
		mediaType:       mediaType,
		contentLength:   r.ContentLength,
		bodyEncoding:    takeEncoding(r.Header, "Content-Encoding"),
		messageEncoding: cmp.Or(takeEncoding(r.Header, "Connect-Content-Encoding"), takeEncoding(r.Header, "Grpc-Encoding")),
	}
}

// beginCall returns the writer and the request to give to vanguard.
func beginCall(w http.ResponseWriter, r *http.Request, mediaType string) (http.ResponseWriter, *http.Request) {
	c := newCall(w, r, mediaType)
	r = r.WithContext(context.WithValue(r.Context(), callKey{}, c))
	r.Body = io.NopCloser(&c.received)
	if c.bodyEncoding != "" {
		r.ContentLength = -1
	}
	return c, r
}

func callOf(r *http.Request) *call { return r.Context().Value(callKey{}).(*call) }

// takeEncoding hides a header from vanguard, which would inflate to any size.
func takeEncoding(header http.Header, name string) string {
	defer header.Del(name)
	if encoding := header.Get(name); encoding != "identity" {
		return encoding
	}
	return ""
}

func (c *call) WriteHeader(code int) {
	c.answered = true
	c.ResponseWriter.WriteHeader(code)
}

func (c *call) Flush() { _ = http.NewResponseController(c.ResponseWriter).Flush() }

// A bodyLimit is the most bytes that a body may have, and what is said of more.
type bodyLimit struct {
	bytes   int64
	refusal error
}

// receive reads the whole body, inflated. A large one waits to be let in first.
func (c *call) receive(meter *fair.Meter, memory work.Meter, limit bodyLimit) (chunks [][]byte, size int64, err error) {
	body := chunkReader{meter: meter, memory: memory, limit: limit}
	err = meter.Idle(func() (err error) {
		body.source, err = c.open(limit)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	readAll := func() error {
		c.awaitsContinue = false
		return body.readPast(limit.bytes)
	}
	if c.contentLength >= 0 && c.bodyEncoding == "" {
		err = meter.Receive(c.contentLength, bodyCopies*c.contentLength, readAll)
		return body.chunks, body.size, err
	}

	// With no length to claim memory for, only the seats bound how many are read at once.
	c.awaitsContinue = false
	err = body.readPast(fair.SmallRequest)
	if err == nil && !body.ended {
		err = meter.Queue()
	}
	if err == nil {
		err = readAll()
	}
	return body.chunks, body.size, err
}

// A chunkReader reserves each chunk of a body before it reads it.
type chunkReader struct {
	source io.Reader
	meter  *fair.Meter
	memory work.Meter
	limit  bodyLimit

	chunks [][]byte
	size   int64
	ended  bool
}

// readPast reads until the body ends, or is known to be longer than mark.
func (r *chunkReader) readPast(mark int64) error {
	for !r.ended && r.size <= mark {
		length := min(max(r.size, firstChunkBytes), largestChunkBytes, mark+1-r.size)
		if err := r.memory.Reserve(length); err != nil {
			return err
		}
		chunk := bytes.NewBuffer(make([]byte, 0, length+bytes.MinRead))
		err := r.meter.Idle(func() error {
			_, err := chunk.ReadFrom(io.LimitReader(r.source, length))
			return err
		})
		if err != nil {
			return readError(err)
		}
		unused := length - int64(chunk.Len())
		r.memory.Release(unused)
		r.chunks, r.size, r.ended = append(r.chunks, chunk.Bytes()), r.size+int64(chunk.Len()), unused > 0
		if r.size > r.limit.bytes {
			return r.limit.refusal
		}
	}
	return nil
}

// discardBody lets a caller finish sending. Over HTTP/1 the connection is closed on
// an unread body, and some clients then report that in place of the reply.
func (c *call) discardBody(allowance *rate.Limiter, limit int64) {
	if c.contentLength >= 0 {
		limit = min(limit, c.contentLength)
	}
	if c.isHTTP1 && !c.awaitsContinue && allowance.AllowN(time.Now(), int(limit)) {
		_, _ = io.CopyN(io.Discard, c.body, limit)
	}
}

func (c *call) open(limit bodyLimit) (io.Reader, error) {
	switch {
	case c.contentLength > limit.bytes:
		return nil, limit.refusal
	case c.messageEncoding != "" || c.bodyEncoding != "" && c.bodyEncoding != "gzip":
		return nil, status.Error(codes.Unimplemented, "the only compression on this port is Content-Encoding: gzip")
	case c.bodyEncoding == "":
		return c.body, nil
	}
	inflated, err := gzip.NewReader(io.LimitReader(c.body, limit.bytes))
	if err != nil {
		return nil, readError(err)
	}
	return inflated, nil
}

func readError(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return status.Error(codes.DeadlineExceeded, "the request body stopped arriving")
	}
	return status.Error(codes.InvalidArgument, "the request body is cut short, or does not match its Content-Encoding")
}

func tooLarge(limit int64) error {
	return status.Errorf(codes.InvalidArgument,
		"the request is over %d bytes; store a larger grid with PutGrid on the gRPC port, and send its id", limit)
}
