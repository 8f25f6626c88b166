package web

import (
	"bytes"
	"fmt"

	"connectrpc.com/connect"
	"connectrpc.com/vanguard"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/server/internal/request"
)

const (
	maxListItems = request.MaxMatrixEntries // the longest list in any valid request
	maxObjects   = 1_000_000
	maxDepth     = 16
	// objectBytes is the most that an empty message takes once decoded, with its place in a list.
	objectBytes = 160
)

// decodedObjectBytes bounds the memory that a body's objects take, beyond their content.
func decodedObjectBytes(bodyBytes int64) int64 {
	return min(bodyBytes/int64(len("{},")), maxObjects) * objectBytes
}

// jsonCodec is proto3 JSON that writes zeros, so that row 0 is not left out, and
// refuses unknown fields, so that a misspelt rule does not give a wrong path.
type jsonCodec struct{}

func newJSONCodec(vanguard.TypeResolver) vanguard.Codec { return jsonCodec{} }

func (jsonCodec) Name() string { return vanguard.CodecJSON }

func (jsonCodec) MarshalAppend(base []byte, message proto.Message) ([]byte, error) {
	return protojson.MarshalOptions{EmitDefaultValues: true}.MarshalAppend(base, message)
}

func (jsonCodec) Unmarshal(data []byte, message proto.Message) error {
	if err := checkShape(data); err != nil {
		return connect.NewError(connect.CodeInvalidArgument, err)
	}
	if err := protojson.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), message); err != nil {
		// The cause quotes the token at fault, which may be megabytes long.
		return connect.NewError(connect.CodeInvalidArgument, fmt.Errorf("the JSON is not a valid %s: %.300s", message.ProtoReflect().Descriptor().Name(), err.Error()))
	}
	return nil
}

// checkShape refuses JSON that would take far more memory decoded than as text,
// in one pass that allocates nothing. Syntax is left to the decoder.
func checkShape(data []byte) error {
	var commas [maxDepth + 1]int // in each list or object that is open
	depth, objects, inString := 0, 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			if depth++; depth > maxDepth {
				return fmt.Errorf("the JSON is nested over %d deep", maxDepth)
			}
			commas[depth] = 0
			if objects++; objects > maxObjects {
				return fmt.Errorf("the JSON has over %d objects and lists; split the request", maxObjects)
			}
		case c == '}' || c == ']':
			depth = max(depth-1, 0)
		case c == ',':
			if commas[depth]++; commas[depth] >= maxListItems {
				return fmt.Errorf("the JSON has a list of over %d items; split the request", maxListItems)
			}
		}
	}
	return nil
}
