//go:build grpcurl

package server_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server"
)

type shellExample struct{ command, output string }

// shellExamples reads a page's console blocks. A command starts with "$ ", and
// runs on while a quote is open.
func shellExamples(page string) (examples []shellExample) {
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			if command, starts := strings.CutPrefix(line, "$ "); starts {
				examples = append(examples, shellExample{command: command})
			} else if last := &examples[len(examples)-1]; strings.Count(last.command, "'")%2 == 1 {
				last.command += line
			} else {
				last.output += line
			}
		}
	}
	return examples
}

// matches ignores white space, and lets "…" stand for anything.
func (e shellExample) matches(output string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(squeeze(e.output)), "…", ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(squeeze(output))
}

func TestGrpcurlExamplesAreTrue(t *testing.T) {
	page, err := os.ReadFile("../docs/grpcurl.md")
	if err != nil {
		t.Fatal(err)
	}
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	for methods, i := pb.File_gridpath_v1_service_proto.Services().Get(0).Methods(), 0; i < methods.Len(); i++ {
		if name := string(methods.Get(i).Name()); !strings.Contains(string(page), "$ call "+name+" ") {
			t.Errorf("the page does not call %s", name)
		}
	}

	s, err := server.New(t.Context(), server.Config{StoreURL: "mem://"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Shutdown(context.Background()) //nolint:errcheck // Other tests cover stopping.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go s.Serve(listener) //nolint:errcheck // If it fails, so does every example.

	// One shell runs them all, so that functions and variables carry over.
	examples := slices.DeleteFunc(shellExamples(string(readme)), func(e shellExample) bool { return !strings.HasPrefix(e.command, "grpcurl") })
	examples = append(examples, shellExamples(string(page))...)
	var script strings.Builder
	for _, example := range examples {
		script.WriteString(strings.ReplaceAll(example.command, "localhost:50051", listener.Addr().String()) + `printf '\0'` + "\n")
	}
	printed, err := exec.CommandContext(t.Context(), "bash", "-c", script.String()).CombinedOutput()
	outputs := strings.Split(string(printed), "\x00")
	if err != nil || len(outputs) <= len(examples) {
		t.Fatalf("%v: %s", err, printed)
	}
	for i, example := range examples {
		if !example.matches(outputs[i]) {
			t.Errorf("$ %s\nprinted:\n%s\nbut the page has:\n%s", example.command, outputs[i], example.output)
		}
	}
}
