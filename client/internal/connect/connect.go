// Package connect lends a client of a server for the length of some work.
package connect

import (
	"cmp"
	"context"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/test/bufconn"

	"example.com/gridpath/client"
	"example.com/gridpath/server"
)

// InProcess serves over a pipe in memory, so no port is opened.
func InProcess(ctx context.Context, storeURL string, work func(*client.Client) error) error {
	// Limits that shield a shared server would only cut off a paused pager here.
	const never = 365 * 24 * time.Hour
	own, err := server.New(ctx, server.Config{StoreURL: storeURL, DefaultDeadline: never, StallTimeout: never})
	if err != nil {
		return err
	}
	pipe := bufconn.Listen(1 << 20)
	served := make(chan error, 1)
	go func() { served <- own.Serve(pipe) }()
	dial := func(ctx context.Context, _ string) (net.Conn, error) { return pipe.DialContext(ctx) }
	workErr := To(work, "passthrough:///in-process", client.WithPlaintext(), client.WithDialOptions(grpc.WithContextDialer(dial)))
	stopErr := own.Shutdown(context.WithoutCancel(ctx))
	return cmp.Or(workErr, stopErr, <-served)
}

// To lends a client of the server at address.
func To(work func(*client.Client) error, address string, options ...client.Option) error {
	c, err := client.New(address, options...)
	if err != nil {
		return err
	}
	defer c.Close()
	return work(c)
}
