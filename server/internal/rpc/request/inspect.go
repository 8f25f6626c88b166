package request

import (
	"fmt"
	"reflect"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/fault"
	"example.com/gridpath/server/pathfind"
)

// listLimits gives the longest that each repeated field of a request may be.
var listLimits = map[protoreflect.Name]int{
	"rows":     pathfind.MaxGridSide,
	"legend":   MaxLegendEntries,
	"moves":    pathfind.MaxMoves,
	"clear":    pathfind.MaxClearOffsets,
	"terrain":  256,
	"headings": MaxHeadings,
	"exits":    pathfind.MaxMoves,
	"links":    pathfind.MaxLinks,
	"weights":  MaxDoubles,
	"heights":  MaxDoubles,
	"blocked":  MaxCellList,
	"occupied": MaxCellList,
	"goals":    MaxCellList,
	"origins":  MaxCellList,
	"edits":    MaxEdits,
	"queries":  MaxBatchQueries,
	"sources":  MaxMatrixEntries,
	"targets":  MaxMatrixEntries,
}

// maxPieces bounds how many packed pieces a list of doubles comes in. Encoders send one, and
// the decoder copies all that it has so far for each.
const maxPieces = 16

// ErrMalformed is the fault of bytes that are no message at all.
var ErrMalformed = fault.Invalid("", "the request is not a well-formed protobuf message")

// Inspect checks an encoded request before it is decoded, since two bytes on the
// wire can decode into a hundred. It enforces the length of every list, and
// returns about how much memory decoding will take.
func Inspect(message protoreflect.MessageDescriptor, data []byte) (decodedBytes int64, err error) {
	root := shapes[message.FullName()]
	in := inspection{counts: make([]int, root.end)}
	if err := in.message(root, data); err != nil {
		return 0, err
	}
	return in.bytes, nil
}

// A shape describes a string, bytes, message or list of doubles at one place in a request.
type shape struct {
	name   string
	kind   protoreflect.Kind
	limit  int      // of a list's length; 0 if it is no list
	bytes  int64    // what one decoded value takes, besides its text
	fields []*shape // by field number
	// The field has counter number `counter`, and those inside it run up to `end`.
	counter, end int
}

var shapes = requestShapes()

func requestShapes() map[protoreflect.FullName]*shape {
	all := map[protoreflect.FullName]*shape{}
	methods := pb.File_gridpath_v1_service_proto.Services().Get(0).Methods()
	for i := range methods.Len() {
		root, input := &shape{end: 1}, methods.Get(i).Input()
		root.addFields(input)
		all[input.FullName()] = root
	}
	return all
}

func (s *shape) addFields(message protoreflect.MessageDescriptor) {
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		child := &shape{name: string(field.Name()), kind: field.Kind(), counter: s.end, end: s.end + 1}
		if field.Cardinality() == protoreflect.Repeated {
			const grownSlot = 24 // a slice's element, with room to grow
			child.limit, child.bytes = listLimits[field.Name()], grownSlot
			if child.limit == 0 {
				panic(fmt.Sprintf("the list %s has no limit", field.FullName()))
			}
		}
		switch field.Kind() {
		case protoreflect.MessageKind:
			child.bytes += structBytes(field.Message())
			child.addFields(field.Message())
		case protoreflect.StringKind, protoreflect.BytesKind:
		case protoreflect.DoubleKind:
			if !field.IsList() {
				continue
			}
		default:
			continue
		}
		for len(s.fields) <= int(field.Number()) {
			s.fields = append(s.fields, nil)
		}
		s.fields[field.Number()], s.end = child, child.end
	}
}

func structBytes(message protoreflect.MessageDescriptor) int64 {
	generated, err := protoregistry.GlobalTypes.FindMessageByName(message.FullName())
	if err != nil {
		return 64 // a map's entry has no struct
	}
	return int64(reflect.TypeOf(generated.Zero().Interface()).Elem().Size())
}

type inspection struct {
	counts  []int
	empties int
	bytes   int64
}

func (in *inspection) message(s *shape, data []byte) error {
	for len(data) > 0 {
		number, wireType, tagSize := protowire.ConsumeTag(data)
		if tagSize < 0 {
			return ErrMalformed
		}
		data = data[tagSize:]
		known := int(number) < len(s.fields) && s.fields[number] != nil
		if wireType != protowire.BytesType || !known {
			if known && s.fields[number].kind == protoreflect.DoubleKind {
				in.bytes += s.fields[number].bytes // It is not packed.
			}
			size := protowire.ConsumeFieldValue(number, wireType, data)
			if size < 0 {
				return ErrMalformed
			}
			data = data[size:]
			continue
		}
		value, size := protowire.ConsumeBytes(data)
		if size < 0 {
			return ErrMalformed
		}
		if err := in.field(s.fields[number], value); err != nil {
			return err
		}
		data = data[size:]
	}
	return nil
}

func (in *inspection) field(s *shape, value []byte) error {
	in.bytes += s.bytes
	if s.limit == 0 {
		// The counts inside carry on, because a message sent twice is merged.
		if err := in.value(s, value); err != nil {
			return fault.Within(s.name, err)
		}
		return nil
	}
	index := in.counts[s.counter]
	in.counts[s.counter]++
	switch {
	case s.kind == protoreflect.DoubleKind && index == maxPieces:
		return fault.Invalid(s.name, "is packed in more than %d pieces, which is the limit", maxPieces)
	case index == s.limit:
		return fault.Invalid(s.name, "has more than %d entries, which is the limit", s.limit)
	}
	clear(in.counts[s.counter+1 : s.end])
	if err := in.value(s, value); err != nil {
		return fault.Within(fault.Element(s.name, index), err)
	}
	return nil
}

func (in *inspection) value(s *shape, value []byte) error {
	switch {
	case s.kind == protoreflect.StringKind && !utf8.Valid(value):
		return fault.Invalid("", "is not valid UTF-8")
	case s.kind != protoreflect.MessageKind:
		in.bytes += int64(len(value))
	case len(value) > 0:
		return in.message(s, value)
	default:
		in.empties++
		if in.empties > MaxEmptyMessages {
			return fault.Invalid("", "the request has more than %d empty messages, which is the limit; split it", MaxEmptyMessages)
		}
	}
	return nil
}
