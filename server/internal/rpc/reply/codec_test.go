package reply_test

import (
	"math"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc/reply"
)

func TestCodecKeepsEveryField(t *testing.T) {
	for _, count := range []int{0, 1, 100, 20_000, 3, 15_000} {
		costs := func(room []float64) []float64 {
			for i := range count {
				room = append(room, []float64{float64(i) / 3, math.Inf(1)}[i%2])
			}
			return room
		}
		for _, message := range []proto.Message{
			&pb.SolveFieldResponse{FirstRow: 7, Width: 1, Costs: costs(reply.NewBand(count))},
			&pb.SolveMatrixResponse{Costs: costs(nil), Revision: new(uint64(3))},
			&pb.Cell{Row: int32(count)},
		} {
			want, got := proto.Clone(message), message.ProtoReflect().New().Interface()
			data, err := reply.Codec().Marshal(message)
			if err != nil {
				t.Fatal(err)
			}
			if err := reply.Codec().Unmarshal(data, got); err != nil || !proto.Equal(got, want) {
				t.Errorf("a %T with %d costs comes back changed, or with error %v", want, count, err)
			}
			data.Free()
		}
	}
}
