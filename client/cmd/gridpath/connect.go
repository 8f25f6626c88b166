package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/connect"
)

func addServerFlags(flags *pflag.FlagSet) {
	flags.String("addr", "", "call the server at `HOST:PORT`, or several replicas with commas between")
	flags.String("store", "", "without --addr, keep grids at this `URL` in place of gridpathd's default folder")
	flags.Duration("timeout", 0, "give up after this long, such as 30s")
	flags.Bool("tls", false, "use TLS even to this machine; to any other it is the default")
	flags.Bool("plaintext", false, "use no TLS even to another machine, and send any token in the clear")
	flags.String("ca", "", "trust the certificate authority in this PEM `FILE`; implies --tls")
	flags.String("cert", "", "present the certificate in this PEM `FILE`, for mutual TLS; implies --tls")
	flags.String("key", "", "the PEM `FILE` with the key to --cert")
	flags.String("token", "", "send this bearer `TOKEN`; other users can see a flag, but not the variable")
	flags.String("token-file", "", "send the bearer token in this `FILE`")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage += " ($" + variableFor(flag) + ")" })
}

// storeUse says which store an in-process server gets.
type storeUse int

const (
	usersStore    storeUse = iota
	scratchStore           // in memory, so a map file leaves nothing behind
	scratchFolder          // which is removed afterwards, for a map that memory should not hold once more
)

// withServer runs work with a client of the server that the flags choose, and
// with --timeout on the command's context.
func withServer(cmd *cobra.Command, store storeUse, work func(*client.Client) error) error {
	flags := serverFlags{cmd.Root().PersistentFlags()}
	timeout, err := flags.GetDuration("timeout")
	if err != nil {
		return err
	}
	if timeout < 0 {
		return errors.New("--timeout cannot be negative")
	}
	if timeout > 0 {
		ctx, cancel := context.WithTimeout(cmd.Context(), timeout)
		defer cancel()
		defer cmd.SetContext(cmd.Context())
		cmd.SetContext(ctx)
	}
	if err := flags.check(); err != nil {
		return err
	}
	if flags.isRemote() {
		return flags.withRemoteServer(work)
	}
	storeURL := flags.text("store")
	switch store {
	case scratchStore:
		storeURL = "mem://"
	case scratchFolder:
		folder, err := os.MkdirTemp("", "gridpath-")
		if err != nil {
			return fmt.Errorf("a raster this large needs a temporary folder: %w", err)
		}
		defer os.RemoveAll(folder)
		storeURL = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}).String()
	}
	return connect.InProcess(cmd.Context(), storeURL, work)
}

func isRemote(cmd *cobra.Command) bool {
	return serverFlags{cmd.Root().PersistentFlags()}.isRemote()
}

// serverFlags reads the flags of addServerFlags.
type serverFlags struct{ *pflag.FlagSet }

func (f serverFlags) text(name string) string { return f.Lookup(name).Value.String() }
func (f serverFlags) isOn(name string) bool   { return f.text(name) == "true" }
func (f serverFlags) isRemote() bool          { return f.text("addr") != "" }

// check refuses flags that would do nothing. Variables may stay set for other runs.
func (f serverFlags) check() error {
	if f.isRemote() {
		if f.Changed("store") {
			return errors.New("--store does not go with --addr: that server has its own store")
		}
		return nil
	}
	for _, name := range []string{"tls", "plaintext", "ca", "cert", "key", "token", "token-file"} {
		if f.Changed(name) {
			return fmt.Errorf("--%s needs --addr", name)
		}
	}
	return nil
}

func (f serverFlags) withRemoteServer(work func(*client.Client) error) error {
	token, err := f.token()
	if err != nil {
		return err
	}
	options := []client.Option{client.WithToken(token)}
	ca, cert, key := f.text("ca"), f.text("cert"), f.text("key")
	switch useTLS := f.isOn("tls") || ca+cert+key != ""; {
	case useTLS && f.isOn("plaintext"):
		return errors.New("--plaintext does not go with --tls, --ca, --cert or their variables")
	case useTLS:
		config, err := client.LoadTLS(ca, cert, key)
		if err != nil {
			return err
		}
		options = append(options, client.WithTLS(config))
	case f.isOn("plaintext"):
		options = append(options, client.WithPlaintext())
	}
	return connect.To(work, f.text("addr"), options...)
}

func (f serverFlags) token() (string, error) {
	path := f.text("token-file")
	if path == "" || f.Changed("token") {
		return strings.TrimSpace(f.text("token")), nil
	}
	content, err := readTextFile(path)
	if err != nil {
		return "", fmt.Errorf("--token-file: %w", err)
	}
	words := strings.Fields(content)
	if len(words) != 1 {
		return "", fmt.Errorf("--token-file: %s must hold one token and nothing else", path)
	}
	return words[0], nil
}
