package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/gridpath/server"
)

const (
	// maxSocketPath is the longest path of a socket that every Unix takes.
	maxSocketPath = 103
	// privateDeadline stands for none: the owner cancels what it tires of.
	privateDeadline = 365 * 24 * time.Hour
)

// An invitation tells the owner of a private server how to call it.
type invitation struct {
	Address string `json:"address"`
	Token   string `json:"token"`
	// Folder takes files of grids' values. The owner removes it if the server is killed.
	Folder string `json:"folder"`
}

func newPrivateCommand(useLogger func(*slog.Logger)) *cobra.Command {
	return &cobra.Command{
		Use:   "private",
		Short: "Serve only the program that starts this, until standard input ends",
		Long: `Serves only the program that starts this, until standard input ends.

It prints a line of JSON with the address and the token to call with. Grids are
kept in memory. It takes no settings, from flags or from the environment.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			logger := newLogger(settings{logLevel: slog.LevelError}, command.ErrOrStderr())
			useLogger(logger)
			signal.Ignore(syscall.SIGPIPE) // An owner that dies early must not leave the folder behind.
			ctx, stop := context.WithCancel(command.Context())
			defer stop()
			go func() {
				_, _ = io.Copy(io.Discard, command.InOrStdin())
				stop()
			}()
			return runPrivate(ctx, logger, command.OutOrStdout())
		},
	}
}

func runPrivate(ctx context.Context, logger *slog.Logger, out io.Writer) error {
	temporary, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp(temporary, "gridpath-") // Only its owner may enter.
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)

	s := settings{Config: server.Config{
		StoreURL: "mem://", NoSavedIndexes: true, GridFolder: folder,
		MemoryBudget: server.DefaultMemoryBudget(), DefaultDeadline: privateDeadline, Logger: logger,
	}}
	listener, invited, err := listenPrivately(folder, &s.Config)
	if err != nil {
		return err
	}
	defer listener.Close()
	srv, err := server.New(ctx, s.Config)
	if err != nil {
		return err
	}
	defer tuneCollector(s.MemoryBudget)()
	defer drain(srv, s)

	if err := json.NewEncoder(out).Encode(invited); err != nil {
		return err
	}
	stopped := make(chan error, 1)
	go func() { stopped <- srv.Serve(listener) }()
	select {
	case <-ctx.Done():
		return nil
	case err := <-stopped:
		return err
	}
}

// listenPrivately uses a socket in the folder where gRPC clients can, and otherwise loopback and a token.
func listenPrivately(folder string, config *server.Config) (net.Listener, invitation, error) {
	if socket := filepath.Join(folder, "socket"); runtime.GOOS != "windows" && len(socket) <= maxSocketPath {
		listener, err := net.Listen("unix", socket)
		return listener, invitation{Address: (&url.URL{Scheme: "unix", Path: socket}).String(), Folder: folder}, err
	}
	token := rand.Text()
	config.TokenFile = filepath.Join(folder, "token")
	if err := os.WriteFile(config.TokenFile, []byte(token+" write\n"), 0o600); err != nil {
		return nil, invitation{}, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, invitation{}, err
	}
	return listener, invitation{Address: listener.Addr().String(), Token: token, Folder: folder}, nil
}
