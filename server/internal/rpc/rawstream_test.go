package rpc

import (
	"context"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
)

type publicStream struct{ grpc.ServerTransportStream }

type unstoppableStream struct{ rawStream }

func (unstoppableStream) WriteStatus(*status.Status) error { return nil }

func TestAChangeInGRPCIsFoundAtStart(t *testing.T) {
	if err := CheckGRPC(); err != nil {
		t.Fatal(err)
	}
	for cause, open := range map[string]func(context.Context) (rawStream, error){
		"lacks a method": func(ctx context.Context) (rawStream, error) {
			return rawStreamOf(grpc.NewContextWithServerTransportStream(ctx, publicStream{}))
		},
		"did not end the call": func(ctx context.Context) (rawStream, error) {
			raw, err := rawStreamOf(ctx)
			return unstoppableStream{raw}, err
		},
	} {
		if err := checkGRPC(open); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), grpc.Version) {
			t.Errorf("got %v, want %q and the version", err, cause)
		}
	}
}
