package service

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/server/internal/fair"
	"example.com/gridpath/server/internal/request"
)

const (
	// streamWindow is how much a caller can send ahead of what is being read.
	streamWindow = 64 << 10
	// readChunk is how much of a request is reserved and awaited at a time.
	readChunk = 512 << 10
	// messageBytes is the size at which a streamed message is sent. It keeps them
	// under 32 KiB, past which gRPC gives each a buffer of 1 MiB.
	messageBytes = 28 << 10
	// streamBytes allows for one such message being built, and those gRPC queues.
	streamBytes = 192 << 10
)

// transport is the part of gRPC's ServerTransportStream that does what its
// ServerStream cannot: tell a message's size before buffering it, and end a call
// that is blocked on its caller.
type transport interface {
	ReadMessageHeader(header []byte) error
	Read(n int) (mem.BufferSlice, error)
	RecvCompress() string
	WriteStatus(*status.Status) error
}

var (
	errNotOneRequest = request.Invalid("", "this call takes exactly one request message")
	errCutShort      = request.Invalid("", "the request ends in the middle of a message")
	errTooLong       = request.Invalid("", "the request is over the limit of %d bytes; "+
		"store a large grid with PutGrid, in bands, and send its id", request.MaxBytes)
)

// send streams a message, and waits while the reader is behind.
func (c *call) send(meter *fair.Meter, message proto.Message) error {
	if err := meter.Check(); err != nil {
		return err
	}
	return c.awaitCaller(meter, func() error { return c.stream.SendMsg(message) })
}

// awaitCaller runs a read or a write, and ends the call if the caller holds it up
// for too long. A context alone interrupts neither.
func (c *call) awaitCaller(meter *fair.Meter, transfer func() error) error {
	patience, reason := c.config.StallTimeout, errStalled
	if deadline, _ := c.ctx.Deadline(); time.Until(deadline) < patience {
		patience, reason = time.Until(deadline), errDeadline
	}
	watchdog := time.AfterFunc(patience, func() {
		c.dropped.Store(&reason)
		_ = c.transport.WriteStatus(status.New(codeOf(reason), reason.Error())) // It fails only if the call is over.
	})
	err := meter.Idle(transfer)
	switch {
	case !watchdog.Stop():
		return reason
	case err != nil && c.ctx.Err() != nil:
		return c.ctx.Err()
	case err != nil && !errors.Is(err, io.EOF):
		return errDisconnected
	}
	return err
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
	data, err := c.readBody(size)
	if err == nil && compressed {
		data, err = c.decompress(data)
	}
	if err != nil {
		return 0, err
	}
	defer c.meter.Release(int64(len(data)))

	if len(data) > readChunk {
		if err := c.meter.Queue(); err != nil {
			return 0, err
		}
	}
	if reserved, err = request.Inspect(message.ProtoReflect().Descriptor(), data); err != nil {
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
	header := make([]byte, 5)
	if err := c.awaitCaller(c.meter, func() error { return c.transport.ReadMessageHeader(header) }); err != nil {
		return 0, false, err
	}
	length := binary.BigEndian.Uint32(header[1:])
	if length > request.MaxBytes {
		return 0, false, errTooLong
	}
	return int(length), header[0] != 0, nil
}

// readBody reserves memory as the bytes arrive, so that announcing a long message
// takes none. The result's length stays reserved.
func (c *call) readBody(size int) ([]byte, error) {
	var body mem.BufferSlice
	defer func() { body.Free() }()
	for left := size; left > 0; left -= readChunk {
		length := min(left, readChunk)
		if err := c.meter.Reserve(int64(length)); err != nil {
			return nil, err
		}
		err := c.awaitCaller(c.meter, func() error {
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
		return nil, request.Invalid("", "the request is compressed, but names no grpc-encoding")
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

// A meteredReader reserves each byte that it reads.
type meteredReader struct {
	io.Reader
	meter   *fair.Meter
	refusal error
}

func (r *meteredReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.refusal = cmp.Or(r.meter.Reserve(int64(n)), r.meter.Check())
	return n, cmp.Or(r.refusal, err)
}
