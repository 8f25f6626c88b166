package wirejson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// value writes the value that wire starts with, and returns its length there.
func (e *encoder) value(f *field, wire []byte) (length int, err error) {
	switch f.wireType {
	case protowire.VarintType:
		var bits uint64
		bits, length = protowire.ConsumeVarint(wire)
		e.text = appendVarint(e.text, f, bits)
	case protowire.Fixed64Type:
		var bits uint64
		bits, length = protowire.ConsumeFixed64(wire)
		e.text = appendDouble(e.text, math.Float64frombits(bits))
	default:
		if wire, length = protowire.ConsumeBytes(wire); f.message != nil {
			return length, e.message(f.message, wire)
		}
		return length, e.string(wire)
	}
	if length < 0 {
		return 0, protowire.ParseError(length)
	}
	return length, nil
}

func appendVarint(b []byte, f *field, bits uint64) []byte {
	number := int64(int32(bits))
	switch f.kind {
	case protoreflect.BoolKind:
		return strconv.AppendBool(b, bits != 0)
	case protoreflect.Uint64Kind:
		return append(strconv.AppendUint(append(b, '"'), bits, 10), '"')
	case protoreflect.Uint32Kind:
		number = int64(uint32(bits))
	case protoreflect.Sint32Kind:
		number = protowire.DecodeZigZag(bits & math.MaxUint32)
	case protoreflect.EnumKind:
		if name, ok := f.names[protoreflect.EnumNumber(number)]; ok {
			return append(b, name...)
		}
	}
	return strconv.AppendInt(b, number, 10)
}

func appendDouble(b []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case x > 0 && x < 1<<53 && x == math.Trunc(x):
		return strconv.AppendInt(b, int64(x), 10)
	case x == 0, 1e-6 <= size && size < 1e21:
		return strconv.AppendFloat(b, x, 'f', -1, 64)
	case math.IsInf(x, 1):
		return append(b, `"Infinity"`...)
	}
	text, _ := protojson.Marshal(wrapperspb.Double(x)) // any double has a spelling
	return append(b, text...)
}

func (e *encoder) string(text []byte) error {
	if bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return e.byReflection(wrapperspb.String(string(text)), nil)
	}
	e.text = append(append(append(e.text, '"'), text...), '"')
	return nil
}

// duration is quick for the time of a search, which every result has.
func (e *encoder) duration(wire []byte) error {
	var d durationpb.Duration
	if err := proto.Unmarshal(wire, &d); err != nil {
		return err
	}
	if d.Seconds != 0 || d.Nanos <= 0 || d.Nanos >= 1e9 {
		return e.byReflection(&d, nil)
	}
	e.text = fmt.Appendf(e.text, `"0.%09d`, d.Nanos)
	for bytes.HasSuffix(e.text, []byte("000")) {
		e.text = e.text[:len(e.text)-3]
	}
	e.text = append(e.text, `s"`...)
	return nil
}

// byReflection leaves what is rare to protojson: a message, with wire merged into it.
func (e *encoder) byReflection(message proto.Message, wire []byte) error {
	if err := (proto.UnmarshalOptions{Merge: true}).Unmarshal(wire, message); err != nil {
		return err
	}
	loose, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
	if err != nil {
		return err
	}
	// protojson varies its spacing on purpose.
	compact := bytes.NewBuffer(e.text)
	err = json.Compact(compact, loose)
	e.text = compact.Bytes()
	return err
}
