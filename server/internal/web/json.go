package web

import (
	"bytes"
	"fmt"

	"connectrpc.com/connect"
	"connectrpc.com/vanguard"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// jsonCodec is proto3 JSON that writes zeros, so that row 0 is not left out, and
// refuses unknown fields, so that a misspelt rule does not give a wrong path.
type jsonCodec struct{}

func newJSONCodec(vanguard.TypeResolver) vanguard.Codec { return jsonCodec{} }

func (jsonCodec) Name() string { return vanguard.CodecJSON }

func (jsonCodec) MarshalAppend(base []byte, message proto.Message) ([]byte, error) {
	return protojson.MarshalOptions{EmitDefaultValues: true}.MarshalAppend(base, message)
}

func (jsonCodec) Unmarshal(data []byte, message proto.Message) error {
	if err := protojson.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), message); err != nil {
		// The cause quotes the token at fault, which may be megabytes long.
		return connect.NewError(connect.CodeInvalidArgument, fmt.Errorf("the JSON is not a valid %s: %.300s", message.ProtoReflect().Descriptor().Name(), err.Error()))
	}
	return nil
}
