package web

import (
	"compress/gzip"
	"fmt"
	"io"

	"connectrpc.com/connect"
	"connectrpc.com/vanguard"
)

// withBoundedGzip replaces vanguard's gzip, which inflates a message to any size.
func withBoundedGzip(limit int64) vanguard.TranscoderOption {
	return vanguard.WithCompression(vanguard.CompressionGzip,
		func() connect.Compressor { return gzip.NewWriter(io.Discard) },
		func() connect.Decompressor { return &boundedGzipReader{limit: limit} },
	)
}

type boundedGzipReader struct {
	gzip.Reader
	limit, inflated int64
}

func (r *boundedGzipReader) Reset(compressed io.Reader) error {
	r.inflated = 0
	return invalidGzip(r.Reader.Reset(compressed))
}

func (r *boundedGzipReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if r.inflated += int64(n); r.inflated > r.limit {
		return 0, connect.NewError(connect.CodeResourceExhausted, fmt.Errorf("the request inflates to over %d bytes", r.limit))
	}
	if err == io.EOF {
		return n, err
	}
	return n, invalidGzip(err)
}

func invalidGzip(err error) error {
	if err == nil {
		return nil
	}
	return connect.NewError(connect.CodeInvalidArgument, fmt.Errorf("the request is not valid gzip: %w", err))
}
