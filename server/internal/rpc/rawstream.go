package rpc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// A rawStream does what grpc-go's public API cannot: tell a message's size before
// buffering it, and end a call that is blocked on its caller. These are methods of
// an internal type, which any release may change, so [CheckGRPC] tries them.
type rawStream interface {
	ReadMessageHeader(header []byte) error
	Read(n int) (mem.BufferSlice, error)
	RecvCompress() string
	WriteStatus(*status.Status) error
}

func rawStreamOf(ctx context.Context) (rawStream, error) {
	stream := grpc.ServerTransportStreamFromContext(ctx)
	raw, ok := stream.(rawStream)
	if !ok {
		return nil, fmt.Errorf("the stream type %T lacks a method that the service needs", stream)
	}
	return raw, nil
}

// CheckGRPC makes a call through memory, and fails if the grpc-go that this program
// was built with cannot carry the service.
func CheckGRPC() error { return checkGRPC(rawStreamOf) }

func checkGRPC(open func(context.Context) (rawStream, error)) error {
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		raw, err := open(stream.Context())
		if err != nil {
			return err
		}
		return echoInStatus(raw)
	}))
	listener := bufconn.Listen(1 << 10)
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // A failure shows in the call.
	defer serving.Wait()
	defer server.Stop()

	conn, err := grpc.NewClient("passthrough:///check", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	result := status.Convert(conn.Invoke(ctx, "/check/Check", wrapperspb.String("ok"), new(wrapperspb.StringValue)))
	if result.Code() == codes.Aborted && result.Message() == "\n\x02ok" { // as protobuf encodes the request
		return nil
	}
	return fmt.Errorf("the server cannot run on google.golang.org/grpc %s; build with the version in gridpath's go.mod: %s", grpc.Version, result.Message())
}

// echoInStatus ends a call with its short request as the status's message.
func echoInStatus(raw rawStream) error {
	header := make([]byte, messageHeaderBytes)
	if err := raw.ReadMessageHeader(header); err != nil {
		return err
	}
	body, err := raw.Read(int(header[messageHeaderBytes-1]))
	if err != nil {
		return err
	}
	defer body.Free()
	err = raw.WriteStatus(status.New(codes.Aborted, string(body.Materialize())+raw.RecvCompress()))
	return errors.Join(err, errors.New("WriteStatus did not end the call"))
}
