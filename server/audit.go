package server

import (
	"context"
	"log/slog"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"example.com/gridpath/server/internal/store"
)

// An auditor logs each call that needs leave to write, with who made it and how
// it ended. It runs after the gate, whose refusals are logged already.
type auditor struct{ logger *slog.Logger }

func (a auditor) unary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	response, err := handle(ctx, request)
	if roleNeeded(info.FullMethod) == writer {
		a.record(ctx, info.FullMethod, request, response, err)
	}
	return response, err
}

func (a auditor) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	if roleNeeded(info.FullMethod) != writer {
		return handle(service, stream)
	}
	audited := &auditedStream{ServerStream: stream}
	err := handle(service, audited)
	a.record(stream.Context(), info.FullMethod, audited.response, nil, err)
	return err
}

// An auditedStream keeps its last response, which names the grid that was put.
type auditedStream struct {
	grpc.ServerStream
	response any
}

func (s *auditedStream) SendMsg(response any) error {
	s.response = response
	return s.ServerStream.SendMsg(response)
}

// record takes the grid's id or the map's name from subject, unless it is a caller's arbitrary text.
func (a auditor) record(ctx context.Context, fullMethod string, subject, response any, outcome error) {
	fields := []any{"method", fullMethod, "code", status.Code(outcome).String()}
	if about, ok := subject.(interface{ GetId() string }); ok && store.ValidID(about.GetId()) {
		fields = append(fields, "id", about.GetId())
	}
	if about, ok := subject.(interface{ GetName() string }); ok && store.ValidName(about.GetName()) {
		fields = append(fields, "name", about.GetName())
	}
	if made, ok := response.(interface{ GetRevision() uint64 }); ok && outcome == nil {
		fields = append(fields, "revision", made.GetRevision())
	}
	a.logger.InfoContext(ctx, "write", slices.Concat(fields, describeCaller(ctx))...)
}

// describeCaller returns all that is known of who made a call, as log fields.
func describeCaller(ctx context.Context) (fields []any) {
	if holder, ok := ctx.Value(holderKey{}).(string); ok {
		fields = append(fields, "holder", holder)
	}
	caller, ok := peer.FromContext(ctx)
	if !ok {
		return fields
	}
	if secure, ok := caller.AuthInfo.(credentials.TLSInfo); ok && len(secure.State.PeerCertificates) > 0 {
		certificate := secure.State.PeerCertificates[0]
		// Some authorities leave the subject empty, but none repeats a serial number.
		fields = append(fields, "subject", certificate.Subject.String(), "serial", certificate.SerialNumber.Text(16))
	}
	return append(fields, "address", caller.Addr.String())
}
