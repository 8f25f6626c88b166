package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// A rig is both programs, built from this clone, with the server running on loopback.
type rig struct {
	ctx    context.Context
	folder string // of the programs, the store and the files that the CLI reads
	server *exec.Cmd
	client *client.Client
	web    string
	reply  bytes.Buffer // the last from the web port
}

func startRig(ctx context.Context) (r *rig, err error) {
	r = &rig{ctx: ctx}
	if r.folder, err = os.MkdirTemp("", "gridpath-bench"); err != nil {
		return nil, err
	}
	if err := r.start(); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *rig) start() error {
	root, err := output(exec.CommandContext(r.ctx, "go", "list", "-m", "-f", "{{.Dir}}", "example.com/gridpath"))
	if err != nil {
		return err
	}
	build := exec.CommandContext(r.ctx, "go", "build", "-C", strings.TrimSpace(string(root)), "-o", r.folder, "./client/cmd/gridpath", "./server/cmd/gridpathd")
	if _, err := output(build); err != nil {
		return err
	}
	server := r.program("gridpathd", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log-format", "json")
	logs, err := server.StderrPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	r.server = server
	addresses := map[string]string{}
	for lines := json.NewDecoder(logs); addresses["grpc"] == "" || addresses["web"] == ""; {
		var line struct{ For, Address string }
		if err := lines.Decode(&line); err != nil {
			return fmt.Errorf("gridpathd did not start: %w", err)
		}
		addresses[line.For] = line.Address
	}
	go func() { _, _ = io.Copy(io.Discard, logs) }()
	r.web = "http://" + addresses["web"]
	r.client, err = client.New(addresses["grpc"])
	return err
}

func (r *rig) close() {
	if r.client != nil {
		r.client.Close()
	}
	if r.server != nil {
		_ = r.server.Process.Kill()
		_ = r.server.Wait()
	}
	os.RemoveAll(r.folder)
}

// program leaves out the user's settings, which could name another server or store.
func (r *rig) program(name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, filepath.Join(r.folder, name), append(args, "--store", "file://"+filepath.Join(r.folder, "store"))...)
	command.Dir = r.folder
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GRIDPATH") || strings.HasPrefix(v, "OTEL_") })
	return command
}

func output(command *exec.Cmd) ([]byte, error) {
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w", command, err)
	}
	return printed, nil
}

// overCLI runs the command, whose arguments are the words of line, and has read find the costs in its output.
func (r *rig) overCLI(line string, read func(printed string) (float64, error)) way {
	return func() (answer, error) {
		printed, err := output(r.program("gridpath", strings.Fields(line)...))
		return func() (float64, error) { return read(string(printed)) }, err
	}
}

// envelopeBytes is the flag and the length before each message of a Connect stream.
const envelopeBytes = 5

// overHTTP posts JSON. Writing the request and parsing the reply are the caller's
// language's work, so they are left out of the call.
func (r *rig) overHTTP(name protoreflect.Name, request proto.Message) way {
	method := pb.File_gridpath_v1_service_proto.Services().Get(0).Methods().ByName(name)
	url := fmt.Sprintf("%s/%s/%s", r.web, method.Parent().FullName(), name)
	body, _ := protojson.Marshal(request) // which fails only on invalid UTF-8
	mediaType, isStream := "application/json", method.IsStreamingClient() || method.IsStreamingServer()
	if isStream {
		mediaType, body = "application/connect+json", append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(body))), body...)
	}
	reply := &r.reply
	return func() (answer, error) {
		post, err := http.NewRequestWithContext(r.ctx, http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		post.Header = http.Header{"Content-Type": {mediaType}, "Accept-Encoding": {"identity"}}
		response, err := http.DefaultClient.Do(post)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		reply.Reset()
		if _, err := reply.ReadFrom(response.Body); err != nil {
			return nil, err
		}
		messages := [][]byte{reply.Bytes()}
		if response.StatusCode != http.StatusOK {
			return nil, fmt.Errorf("%s: %s", response.Status, reply)
		} else if isStream {
			messages, err = openEnvelopes(reply.Bytes())
		}
		return func() (float64, error) { return costOfJSON(method.Output(), messages) }, err
	}
}

// openEnvelopes returns a stream's messages, or the error in the one that ends it.
func openEnvelopes(stream []byte) (messages [][]byte, err error) {
	for len(stream) >= envelopeBytes && stream[0] == 0 {
		end := envelopeBytes + binary.BigEndian.Uint32(stream[1:])
		messages, stream = append(messages, stream[envelopeBytes:end]), stream[end:]
	}
	if len(stream) == 0 || bytes.Contains(stream, []byte(`"error"`)) {
		return nil, fmt.Errorf("the stream ends with %q", stream)
	}
	return messages, nil
}
