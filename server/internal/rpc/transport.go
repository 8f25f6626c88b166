package rpc

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/internal/limits/fair"
	"example.com/gridpath/server/internal/rpc/request"
)

const (
	// messageHeaderBytes come before each message: a flag for compression, and a length.
	messageHeaderBytes = 5
	// streamWindow is how much a caller can send ahead of what is being read.
	streamWindow = 64 << 10
	// readChunk is how much of a request is reserved and awaited at a time.
	readChunk = 512 << 10
	// messageBytes is the size at which a streamed message is sent. It keeps them
	// under 32 KiB, past which gRPC gives each a buffer of 1 MiB.
	messageBytes = 28 << 10
	// writeBuffer takes all that a stream can queue, so that it goes out in one system call. A connection
	// holds one only while it writes.
	writeBuffer = 128 << 10
	// streamBytes allows for one such message being built, and those gRPC queues.
	streamBytes = 192 << 10
)

var (
	errNotOneRequest = fault.Invalid("", "this call takes exactly one request message")
	errCutShort      = fault.Invalid("", "the request ends in the middle of a message")
	errTooLong       = fault.Invalid("", "the request is over the limit of %d bytes; "+
		"store a large grid with PutGrid, in bands, and send its id", request.MaxBytes)
)

// send streams a message, and waits while the reader is behind.
func (c *call) send(message proto.Message) error {
	if err := c.meter.Check(); err != nil {
		return err
	}
	return c.awaitCaller(untilDeadline, func() error { return c.stream.SendMsg(message) })
}

// receiveOnly reads the request of a call that takes just one.
func (c *call) receiveOnly(message proto.Message) error {
	if _, err := c.receive(message); errors.Is(err, io.EOF) {
		return errNotOneRequest
	} else if err != nil {
		return err
	}
	switch _, _, err := c.readHeader(); {
	case err == nil:
		return errNotOneRequest
	case errors.Is(err, io.EOF):
		c.meter.Release(streamWindow)
		return nil
	default:
		return err
	}
}

// receive reads the next request, and returns the memory that it reserved for it.
// After the last one it returns io.EOF.
func (c *call) receive(message proto.Message) (reserved int64, err error) {
	size, compressed, err := c.readHeader()
	if err != nil {
		return 0, err
	}
	defer c.meter.EndClaim()
	var data []byte
	// There are two copies at a time: in chunks and joined, then joined and decoded.
	err = c.meter.Receive(int64(size), 2*int64(size), func() (err error) {
		data, err = c.readBody(size)
		return err
	})
	if err == nil && compressed {
		data, err = c.decompress(data)
	}
	if err != nil {
		return 0, err
	}
	defer c.meter.Release(int64(len(data)))

	if len(data) > fair.SmallRequest {
		if err := c.meter.Queue(); err != nil {
			return 0, err
		}
	}
	reserved, err = request.Inspect(message.ProtoReflect().Descriptor(), data)
	if err != nil {
		return 0, err
	}
	if err := c.meter.Reserve(reserved); err != nil {
		return 0, err
	}
	if (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(data, message) != nil {
		return 0, request.ErrMalformed
	}
	return reserved, nil
}

func (c *call) readHeader() (size int, compressed bool, err error) {
	header := make([]byte, messageHeaderBytes)
	if err := c.awaitCaller(c.config.StallTimeout, func() error { return c.transport.ReadMessageHeader(header) }); err != nil {
		return 0, false, err
	}
	length := binary.BigEndian.Uint32(header[1:])
	if length > request.MaxBytes {
		return 0, false, errTooLong
	}
	return int(length), header[0] != 0, nil
}

// readBody reserves memory as the bytes arrive, so that a slow sender holds only
// what it has sent. The result's length stays reserved.
func (c *call) readBody(size int) ([]byte, error) {
	var body mem.BufferSlice
	defer func() { body.Free() }()
	for left := size; left > 0; left -= readChunk {
		length := min(left, readChunk)
		if err := c.meter.Reserve(int64(length)); err != nil {
			return nil, err
		}
		// As on the web port, a window for each stall timeout is fast enough.
		windows := time.Duration((length + streamWindow - 1) / streamWindow)
		err := c.awaitCaller(windows*min(c.config.StallTimeout, untilDeadline/windows), func() error {
			chunk, err := c.transport.Read(length)
			body = append(body, chunk...)
			return err
		})
		if errors.Is(err, io.EOF) {
			return nil, errCutShort
		} else if err != nil {
			return nil, err
		}
	}
	if err := c.meter.Reserve(int64(size)); err != nil {
		return nil, err
	}
	defer c.meter.Release(int64(size))
	return body.Materialize(), nil
}

// decompress swaps a body, and its reservation, for the message inside.
func (c *call) decompress(body []byte) ([]byte, error) {
	compressor := encoding.GetCompressor(c.transport.RecvCompress())
	if compressor == nil {
		return nil, fault.Invalid("", "the request is compressed, but names no grpc-encoding")
	}
	reader, err := compressor.Decompress(bytes.NewReader(body))
	if err != nil {
		return nil, request.ErrMalformed
	}
	metered := &meteredReader{Reader: io.LimitReader(reader, request.MaxBytes+1), meter: c.meter}
	data, err := io.ReadAll(metered)
	switch {
	case metered.refusal != nil:
		return nil, metered.refusal
	case err != nil:
		return nil, request.ErrMalformed
	case len(data) > request.MaxBytes:
		return nil, errTooLong
	}
	c.meter.Release(int64(len(body)))
	return data, nil
}

// A meteredReader reserves each byte that it reads, and queues as soon as the
// request proves large.
type meteredReader struct {
	io.Reader
	meter   *fair.Meter
	size    int
	refusal error
}

func (r *meteredReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	pace := r.meter.Check
	if r.size <= fair.SmallRequest && r.size+n > fair.SmallRequest {
		pace = r.meter.Queue
	}
	r.size += n
	r.refusal = cmp.Or(r.meter.Reserve(int64(n)), pace())
	return n, cmp.Or(r.refusal, err)
}
