// Package reply encodes results and expansions straight to protobuf's wire
// format. Building the generated structs first would cost more than a prepared
// search does, and ten times the memory of a long path.
package reply

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// Wrap makes message marshal as the given encoded fields, after any of its own.
// It keeps the slice.
func Wrap[M proto.Message](message M, encoded []byte) M {
	message.ProtoReflect().SetUnknown(encoded)
	return message
}

// A Field is a field number below 16, whose tag is one byte.
type Field byte

func (f Field) tag(wireType protowire.Type) byte { return byte(f)<<3 | byte(wireType) }

// appendInt leaves out 0, as proto3 does for a field without presence.
func appendInt(b []byte, f Field, value int) []byte {
	if value == 0 {
		return b
	}
	return appendPresentInt(b, f, value)
}

func appendPresentInt(b []byte, f Field, value int) []byte {
	return binary.AppendUvarint(append(b, f.tag(protowire.VarintType)), uint64(value))
}

func appendDouble(b []byte, f Field, value float64) []byte {
	if value == 0 {
		return b
	}
	return appendPresentDouble(b, f, value)
}

func appendPresentDouble(b []byte, f Field, value float64) []byte {
	return binary.LittleEndian.AppendUint64(append(b, f.tag(protowire.Fixed64Type)), math.Float64bits(value))
}

func appendString(b []byte, f Field, value string) []byte {
	return protowire.AppendString(append(b, f.tag(protowire.BytesType)), value)
}

// begin opens a field whose length is not known yet, and returns where its
// content starts. It leaves one byte for the length, which nearly always does.
func begin(b []byte, f Field) ([]byte, int) {
	b = append(b, f.tag(protowire.BytesType), 0)
	return b, len(b)
}

// end closes the field whose content starts at start.
func end(b []byte, start int) []byte {
	length := len(b) - start
	if length < 0x80 {
		b[start-1] = byte(length)
		return b
	}
	extra := protowire.SizeVarint(uint64(length)) - 1
	b = append(b, make([]byte, extra)...)
	copy(b[start+extra:], b[start:])
	binary.PutUvarint(b[start-1:], uint64(length))
	return b
}
