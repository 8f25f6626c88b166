package reply

import (
	"encoding/binary"
	"sync"
	"unsafe"

	"golang.org/x/sys/cpu"
	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"

	pb "example.com/gridpath/gen/gridpath/v1"
)

var (
	fieldCosts  = fieldOf[*pb.SolveFieldResponse]("costs")
	matrixCosts = fieldOf[*pb.SolveMatrixResponse]("costs")
)

const costBytes = 8

// Codec is gRPC's own, except that the costs of a field or a matrix go out from the memory that they
// are in, which has the wire's format already. So it takes them from their message, and the sender must
// not use them again.
func Codec() encoding.CodecV2 { return codec{encoding.GetCodecV2(grpcproto.Name)} }

type codec struct{ encoding.CodecV2 }

func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	switch m := message.(type) {
	case *pb.SolveFieldResponse:
		return c.marshalCosts(m, fieldCosts, &m.Costs, &spareBands)
	case *pb.SolveMatrixResponse:
		return c.marshalCosts(m, matrixCosts, &m.Costs, mem.NopBufferPool{})
	}
	return c.CodecV2.Marshal(message)
}

// marshalCosts puts a message's costs after its other fields, and in a pool once they are sent.
func (c codec) marshalCosts(message any, f Field, costs *[]float64, pool mem.BufferPool) (mem.BufferSlice, error) {
	raw := reinterpret[byte](*costs)
	defer func() { *costs = nil }()
	// A few costs are copied, or a slow reader could hold far more memory than it has been sent.
	if cpu.IsBigEndian || 2*len(raw) <= cap(raw) {
		defer pool.Put(&raw)
		return c.CodecV2.Marshal(message)
	}
	*costs = nil
	data, err := c.CodecV2.Marshal(message)
	if err != nil {
		return nil, err
	}
	head := binary.AppendUvarint(appendTag(nil, f, protowire.BytesType), uint64(len(raw)))
	return append(data, mem.SliceBuffer(head), mem.NewBuffer(&raw, pool)), nil
}

// NewBand returns room for the costs of a SolveFieldResponse, which [Codec] recycles.
func NewBand(costs int) []float64 {
	return reinterpret[float64](*spareBands.Get(costBytes * costs))[:0]
}

// A bandPool is a mem.BufferPool of memory that is aligned for costs, and is not cleared.
type bandPool struct{ spare sync.Pool }

var spareBands bandPool

func (p *bandPool) Get(length int) *[]byte {
	if b, ok := p.spare.Get().(*[]byte); ok && cap(*b) >= length {
		*b = (*b)[:length]
		return b
	}
	return new(reinterpret[byte](make([]float64, (length+costBytes-1)/costBytes))[:length])
}

func (p *bandPool) Put(b *[]byte) { p.spare.Put(b) }

// reinterpret returns the same memory as a slice of another type.
func reinterpret[To, From byte | float64](s []From) []To {
	from, to := int(unsafe.Sizeof(*new(From))), int(unsafe.Sizeof(*new(To)))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), cap(s)*from/to)[:len(s)*from/to]
}
