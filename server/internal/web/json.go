package web

import (
	"bytes"
	"fmt"

	"connectrpc.com/connect"
	"connectrpc.com/vanguard"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/internal/wirejson"
)

// jsonCodec is proto3 JSON that writes zeros, so that row 0 is not left out, and
// refuses unknown fields, so that a misspelt rule does not give a wrong path.
type jsonCodec struct{}

func newJSONCodec(vanguard.TypeResolver) vanguard.Codec { return jsonCodec{} }

func (jsonCodec) Name() string { return vanguard.CodecJSON }

func (jsonCodec) MarshalAppend(base []byte, message proto.Message) ([]byte, error) {
	return wirejson.Append(base, message)
}

func (jsonCodec) Unmarshal(data []byte, message proto.Message) error {
	if data = bytes.TrimPrefix(data, []byte("\uFEFF")); unmarshalRaster(data, message) {
		return nil
	}
	if err := protojson.Unmarshal(data, message); err != nil {
		// The cause quotes the token at fault, which may be megabytes long.
		return connect.NewError(connect.CodeInvalidArgument, fmt.Errorf("the JSON is not a valid %s: %.300s", message.ProtoReflect().Descriptor().Name(), err.Error()))
	}
	return nil
}

// replyCodec is protobuf that keeps a reply encoded, which is how jsonCodec reads it.
// A request in protobuf is never decoded here, as the server takes it as it is.
type replyCodec struct{ *vanguard.ProtoCodec }

func newReplyCodec(types vanguard.TypeResolver) vanguard.Codec {
	return replyCodec{vanguard.NewProtoCodec(types)}
}

func (replyCodec) Unmarshal(data []byte, message proto.Message) error {
	proto.Reset(message)
	message.ProtoReflect().SetUnknown(bytes.Clone(data)) // vanguard reuses data
	return nil
}
