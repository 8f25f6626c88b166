package wirejson_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/internal/wirejson"
)

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// draw returns a value of a field's kind. A message is filled in place.
func draw(rng *rand.Rand, d protoreflect.FieldDescriptor, blank protoreflect.Value) protoreflect.Value {
	bits := rng.Uint64() >> rng.IntN(65)
	switch blank.Interface().(type) {
	case bool:
		return protoreflect.ValueOf(bits%2 == 0)
	case int32:
		return protoreflect.ValueOf(int32(bits))
	case uint32:
		return protoreflect.ValueOf(uint32(bits))
	case uint64:
		return protoreflect.ValueOf(bits)
	case protoreflect.EnumNumber:
		return protoreflect.ValueOf(protoreflect.EnumNumber(rng.IntN(d.Enum().Values().Len()+2) - 1))
	case float64:
		return protoreflect.ValueOf(pick(rng, 1.0, -1) * pick(rng, 0, 1e-6, 1e-7, 1e21, 1<<53, math.Inf(1), math.NaN(), float64(bits), rng.ExpFloat64(), math.Float64frombits(rng.Uint64())))
	case string:
		return protoreflect.ValueOf(pick(rng, "", "a-star", "S.#\n", `"`, `\`, "<é\u2028\x7f>"))
	case []byte:
		return protoreflect.ValueOf(protowire.AppendVarint(nil, bits))
	}
	fill(rng, blank.Message())
	return blank
}

func fill(rng *rand.Rand, m protoreflect.Message) {
	if d, ok := m.Interface().(*durationpb.Duration); ok {
		d.Seconds, d.Nanos = pick[int64](rng, 0, 0, 61), pick(rng, 0, 1000, 20_000_000, rng.Int32N(1e9))
		return
	}
	for i, fields := 0, m.Descriptor().Fields(); i < fields.Len(); i++ {
		switch d := fields.Get(i); {
		case rng.IntN(3) == 0:
		case d.IsMap():
			m.Mutable(d).Map().Set(protoreflect.ValueOf("~").MapKey(), protoreflect.ValueOf(rng.Int32()))
		case d.IsList():
			for list := m.Mutable(d).List(); list.Len() == 0 || rng.IntN(2) == 0; {
				list.Append(draw(rng, d, list.NewElement()))
			}
		default:
			m.Set(d, draw(rng, d, m.NewField(d)))
		}
	}
}

// agree fails unless the JSON of held is what protojson makes of want.
func agree(t *testing.T, held, want proto.Message) {
	t.Helper()
	loose, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(want)
	text := bytes.NewBufferString("before")
	if err != nil || json.Compact(text, loose) != nil {
		t.Fatal("protojson fails: ", err)
	}
	if got, err := wirejson.Append([]byte("before"), held); err != nil || string(got) != text.String() {
		t.Fatalf("got %v and\n%s, want\n%s", err, got, text)
	}
}

func TestEveryMessageReadsAsProtojsonWritesIt(t *testing.T) {
	rng, kinds := rand.New(rand.NewPCG(1, 1)), 0
	protoregistry.GlobalTypes.RangeMessages(func(kind protoreflect.MessageType) bool {
		if kind.Descriptor().ParentFile().Package() != "gridpath.v1" {
			return true
		}
		kinds++
		for range 200 {
			m := kind.New()
			fill(rng, m)
			agree(t, m.Interface(), m.Interface())
		}
		return true
	})
	if kinds == 0 {
		t.Error("the API's messages were not found")
	}
}

func encoded(wire ...[]byte) *pb.SolveFieldResponse {
	m := &pb.SolveFieldResponse{}
	m.ProtoReflect().SetUnknown(slices.Concat(wire...))
	return m
}

func TestEncodedFieldsMayComeInAnyOrderAndForm(t *testing.T) {
	first, _ := proto.Marshal(&pb.SolveFieldResponse{Width: 9, Costs: []float64{1, 2}, MoveList: []*pb.Offset{{}}})
	second, _ := proto.Marshal(&pb.SolveFieldResponse{FirstRow: 3, Width: 4, Costs: []float64{3}, MoveList: []*pb.Offset{{DRow: -1}}})
	unpacked := protowire.AppendFixed64(protowire.AppendTag(nil, 3, protowire.Fixed64Type), math.Float64bits(2.5))
	mistyped := protowire.AppendVarint(protowire.AppendTag(nil, 3, protowire.VarintType), 7)
	unknown := protowire.AppendString(protowire.AppendTag(nil, 99, protowire.BytesType), "later")
	agree(t, encoded(first, unpacked, mistyped, unknown, second),
		&pb.SolveFieldResponse{FirstRow: 3, Width: 4, Costs: []float64{1, 2, 2.5, 3}, MoveList: []*pb.Offset{{}, {DRow: -1}}})
}

func TestDamageIsAnError(t *testing.T) {
	for name, wire := range map[string][]byte{
		"a cut tag":           {0x80},
		"a cut field":         {3<<3 | 2, 8, 0},
		"a cut packed number": {3<<3 | 2, 1, 0},
		"a cut inner message": {5<<3 | 2, 1, 1 << 3},
	} {
		if text, err := wirejson.Append(nil, encoded(wire)); err == nil {
			t.Errorf("%s gave %s", name, text)
		}
	}
}
