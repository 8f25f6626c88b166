package rpc

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/rpc/reply"
)

// ServerOptions bounds the memory that gRPC holds outside the budget, and spares it copies.
func (s *Service) ServerOptions() []grpc.ServerOption {
	// gRPC keeps a dropped stream, and the last data queued on it, until its caller
	// reads or cancels. The spare streams are for those, and for health checks.
	const spareStreams = 1024
	return []grpc.ServerOption{
		grpc.MaxConcurrentStreams(uint32(s.calls.peerLimit() + spareStreams)),
		grpc.ForceServerCodecV2(reply.Codec()),
		grpc.WriteBufferSize(writeBuffer),
		// Left to itself, a window grows to 16 MiB.
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(4 * readChunk),
	}
}

// Register adds the service to a server. It stands in for the generated function,
// whose handlers decode a request before anything can refuse it. Here a request
// is read after the interceptors, which therefore see it empty on the way in.
func (s *Service) Register(server grpc.ServiceRegistrar) {
	desc := pb.GridPathService_ServiceDesc
	desc.HandlerType = (*any)(nil)
	desc.Methods = []grpc.MethodDesc{
		unary(s, "Solve", (*call).solve),
		unary(s, "SolveMatrix", (*call).solveMatrix),
		unary(s, "ListGrids", (*call).listGrids),
		unary(s, "DeleteGrid", (*call).deleteGrid),
		unary(s, "PutMap", (*call).putMap),
		unary(s, "EditMap", (*call).editMap),
		unary(s, "ListMaps", (*call).listMaps),
		unary(s, "DeleteMap", (*call).deleteMap),
		unary(s, "PrepareGrid", (*call).prepareGrid),
		unary(s, "GetLimits", (*call).getLimits),
	}
	desc.Streams = []grpc.StreamDesc{
		serverStream(s, "Trace", (*call).trace),
		serverStream(s, "SolveBatch", (*call).solveBatch),
		serverStream(s, "SolveField", (*call).solveField),
		serverStream(s, "GetGrid", (*call).getGrid),
		serverStream(s, "WatchPrepare", (*call).watchPrepare),
		{StreamName: "PutGrid", ClientStreams: true, Handler: s.streamHandler((*call).putGrid)},
	}
	server.RegisterService(&desc, s)
}

type message[T any] interface {
	*T
	proto.Message
}

func unary[T any, Request message[T], Response any](s *Service, name string, handle func(*call, Request) (Response, error)) grpc.MethodDesc {
	info := &grpc.UnaryServerInfo{Server: s, FullMethod: "/" + pb.GridPathService_ServiceDesc.ServiceName + "/" + name}
	handler := func(ctx context.Context, req any) (response any, err error) {
		err = s.run(ctx, func(c *call) (err error) {
			err = c.receiveOnly(req.(Request))
			if err == nil {
				response, err = handle(c, req.(Request))
			}
			return err
		})
		return response, err
	}
	return grpc.MethodDesc{
		MethodName: name,
		Handler: func(_ any, ctx context.Context, _ func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
			if intercept == nil {
				return handler(ctx, Request(new(T)))
			}
			return intercept(ctx, Request(new(T)), info, handler)
		},
	}
}

func serverStream[T any, Request message[T]](s *Service, name string, handle func(*call, Request) error) grpc.StreamDesc {
	return grpc.StreamDesc{StreamName: name, ServerStreams: true, Handler: s.streamHandler(func(c *call) error {
		req := Request(new(T))
		if err := c.receiveOnly(req); err != nil {
			return err
		}
		return handle(c, req)
	})}
}

func (s *Service) streamHandler(handle func(*call) error) grpc.StreamHandler {
	return func(_ any, stream grpc.ServerStream) error {
		return s.run(stream.Context(), func(c *call) error {
			c.stream = stream
			c.letReaderLag()
			return handle(c)
		})
	}
}
