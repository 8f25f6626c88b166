package web

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// A body is read in growing chunks, so that a caller holds memory in proportion
// to what it has sent, whatever length it declares.
const (
	firstChunkBytes   = 4 << 10
	largestChunkBytes = 1 << 20
)

// A call is one exchange as it is on the wire, which vanguard hides from the backend.
type call struct {
	http.ResponseWriter
	answered bool

	body          io.Reader
	mediaType     string
	contentLength int64
	// The compression of the whole body, and of each message in a stream.
	bodyEncoding, messageEncoding string
	// received is what vanguard reads in place of body.
	received net.Buffers
}

type callKey struct{}

// beginCall returns the writer and the request to give to vanguard.
func beginCall(w http.ResponseWriter, r *http.Request, mediaType string) (http.ResponseWriter, *http.Request) {
	c := &call{
		ResponseWriter:  w,
		body:            r.Body,
		mediaType:       mediaType,
		contentLength:   r.ContentLength,
		bodyEncoding:    takeEncoding(r.Header, "Content-Encoding"),
		messageEncoding: cmp.Or(takeEncoding(r.Header, "Connect-Content-Encoding"), takeEncoding(r.Header, "Grpc-Encoding")),
	}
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

// receive reads the whole body, inflated, and calls reserve before each chunk.
func (c *call) receive(limit int64, reserve func(bytes int64) error) (chunks [][]byte, size int64, err error) {
	if err := reserve(firstChunkBytes); err != nil {
		return nil, 0, err
	}
	body, err := c.open(limit)
	if err != nil {
		return nil, 0, err
	}
	for chunkBytes := int64(firstChunkBytes); ; {
		chunk, err := io.ReadAll(io.LimitReader(body, chunkBytes))
		if err != nil {
			return nil, 0, readError(err)
		}
		if size += int64(len(chunk)); size > limit {
			return nil, 0, tooLarge(limit)
		}
		chunks = append(chunks, chunk)
		if int64(len(chunk)) < chunkBytes {
			return chunks, size, nil
		}
		chunkBytes = min(2*chunkBytes, largestChunkBytes)
		if err := reserve(chunkBytes); err != nil {
			return nil, 0, err
		}
	}
}

func (c *call) open(limit int64) (io.Reader, error) {
	switch {
	case c.contentLength > limit:
		return nil, tooLarge(limit)
	case c.messageEncoding != "" || c.bodyEncoding != "" && c.bodyEncoding != "gzip":
		return nil, status.Error(codes.Unimplemented, "the only compression on this port is Content-Encoding: gzip")
	case c.bodyEncoding == "":
		return c.body, nil
	}
	inflated, err := gzip.NewReader(io.LimitReader(c.body, limit))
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
