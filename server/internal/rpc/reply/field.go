package reply

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
	"google.golang.org/protobuf/encoding/protowire"

	pb "example.com/gridpath/gen/gridpath/v1"
)

var fieldCosts = fieldOf[*pb.SolveFieldResponse]("costs")

const costBytes = 8

// BeginCosts opens the costs of a SolveFieldResponse, for [AppendCosts] to add so many to.
func BeginCosts(b []byte, count int) []byte {
	b = binary.AppendUvarint(appendTag(b, fieldCosts, protowire.BytesType), uint64(costBytes*count))
	return slices.Grow(b, costBytes*count)
}

// AppendCosts adds some of the costs that [BeginCosts] made room for.
func AppendCosts(b []byte, costs []float64) []byte {
	if !cpu.IsBigEndian { // Then they are in the wire's format already.
		return append(b, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(costs))), costBytes*len(costs))...)
	}
	room := b[len(b):][:costBytes*len(costs)]
	for i, cost := range costs {
		binary.LittleEndian.PutUint64(room[costBytes*i:costBytes*(i+1)], math.Float64bits(cost))
	}
	return b[:len(b)+len(room)]
}
