// Package reply encodes results and expansions straight to protobuf's wire
// format. Building the generated structs first would cost more than a prepared
// search does, and ten times the memory of a long path.
package reply

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Wrap makes message marshal as the given encoded fields, after any of its own.
// It keeps the slice.
func Wrap[M proto.Message](message M, encoded []byte) M {
	message.ProtoReflect().SetUnknown(encoded)
	return message
}

// A Field is a field's number.
type Field protowire.Number

// fieldOf looks a field up in the generated code, and so panics at start if the API
// no longer has it.
func fieldOf[M proto.Message](name protoreflect.Name) Field {
	var message M
	return Field(message.ProtoReflect().Descriptor().Fields().ByName(name).Number())
}

func appendTag(b []byte, f Field, wireType protowire.Type) []byte {
	return binary.AppendUvarint(b, uint64(f)<<3|uint64(wireType))
}

// appendInt leaves out 0, as proto3 does for a field without presence.
func appendInt[N int | uint64](b []byte, f Field, value N) []byte {
	if value == 0 {
		return b
	}
	return appendPresentInt(b, f, value)
}

func appendBool(b []byte, f Field, value bool) []byte {
	if !value {
		return b
	}
	return appendPresentInt(b, f, 1)
}

func appendPresentInt[N int | uint64](b []byte, f Field, value N) []byte {
	return binary.AppendUvarint(appendTag(b, f, protowire.VarintType), uint64(value))
}

func appendDouble(b []byte, f Field, value float64) []byte {
	if value == 0 {
		return b
	}
	return appendPresentDouble(b, f, value)
}

func appendPresentDouble(b []byte, f Field, value float64) []byte {
	return binary.LittleEndian.AppendUint64(appendTag(b, f, protowire.Fixed64Type), math.Float64bits(value))
}

func appendString(b []byte, f Field, value string) []byte {
	return protowire.AppendString(appendTag(b, f, protowire.BytesType), value)
}

// begin opens a field whose length is not known yet, and returns where its
// content starts. It leaves one byte for the length, which nearly always does.
func begin(b []byte, f Field) ([]byte, int) {
	b = append(appendTag(b, f, protowire.BytesType), 0)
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
