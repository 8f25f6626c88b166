package wirejson

import (
	"slices"
	"strconv"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
)

// A plan is what the encoder needs of a message's descriptor.
type plan struct {
	fields  []field
	indexes []int // in fields, by number, or -1
	// special writes a message whose JSON is not an object of plain fields.
	special func(e *encoder, wire []byte) error
}

type field struct {
	key, zero           string // as JSON
	number              protowire.Number
	kind                protoreflect.Kind
	wireType            protowire.Type // of one value
	isList, hasPresence bool
	names               map[protoreflect.EnumNumber]string
	message             *plan
}

// kinds are those that the API's replies are mostly made of.
var kinds = map[protoreflect.Kind]struct {
	wireType protowire.Type
	zero     string
}{
	protoreflect.BoolKind:    {protowire.VarintType, "false"},
	protoreflect.EnumKind:    {protowire.VarintType, ""},
	protoreflect.Int32Kind:   {protowire.VarintType, "0"},
	protoreflect.Sint32Kind:  {protowire.VarintType, "0"},
	protoreflect.Uint32Kind:  {protowire.VarintType, "0"},
	protoreflect.Uint64Kind:  {protowire.VarintType, `"0"`},
	protoreflect.DoubleKind:  {protowire.Fixed64Type, "0"},
	protoreflect.StringKind:  {protowire.BytesType, `""`},
	protoreflect.MessageKind: {protowire.BytesType, ""},
}

var plans sync.Map // by protoreflect.MessageType

// planOf is for a message that does not contain itself, as none of the API's does.
func planOf(t protoreflect.MessageType) *plan {
	p, ok := plans.Load(t)
	if !ok {
		p, _ = plans.LoadOrStore(t, newPlan(t))
	}
	return p.(*plan)
}

func newPlan(t protoreflect.MessageType) *plan {
	if _, ok := t.Zero().Interface().(*durationpb.Duration); ok {
		return &plan{special: (*encoder).duration}
	}
	p, fields := &plan{}, t.Descriptor().Fields()
	for i := range fields.Len() {
		d := fields.Get(i)
		if _, ok := kinds[d.Kind()]; !ok || d.IsMap() || d.FullName().Parent().Parent() == "google.protobuf" {
			return &plan{special: func(e *encoder, wire []byte) error { return e.byReflection(t.New().Interface(), wire) }}
		}
		p.fields = append(p.fields, newField(t, d))
		p.indexes = append(p.indexes, slices.Repeat([]int{-1}, max(0, int(d.Number())+1-len(p.indexes)))...)
		p.indexes[d.Number()] = i
	}
	return p
}

func newField(parent protoreflect.MessageType, d protoreflect.FieldDescriptor) field {
	f := field{
		key: strconv.Quote(d.JSONName()) + ":", zero: kinds[d.Kind()].zero, number: d.Number(),
		kind: d.Kind(), wireType: kinds[d.Kind()].wireType, isList: d.IsList(), hasPresence: d.HasPresence(),
	}
	if d.Enum() != nil {
		f.names = map[protoreflect.EnumNumber]string{}
		for i, values := 0, d.Enum().Values(); i < values.Len(); i++ {
			f.names[values.Get(i).Number()] = strconv.Quote(string(values.Get(i).Name()))
		}
		f.zero = f.names[0]
	}
	if d.Message() != nil {
		value := parent.New().NewField(d)
		if f.isList {
			value = value.List().NewElement()
		}
		f.message = planOf(value.Message().Type())
	}
	if f.isList {
		f.zero = "[]"
	}
	return f
}

// indexOf returns -1 for what protobuf takes to be an unknown field.
func (p *plan) indexOf(number protowire.Number, wireType protowire.Type) int {
	if int(number) < len(p.indexes) {
		if i := p.indexes[number]; i >= 0 && p.fields[i].takes(wireType) {
			return i
		}
	}
	return -1
}

// takes allows a list of numbers to be packed.
func (f *field) takes(wireType protowire.Type) bool {
	return wireType == f.wireType || f.isList && wireType == protowire.BytesType
}
