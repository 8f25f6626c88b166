package main

import (
	"bufio"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"go.uber.org/goleak"
)

const byteOrderMark = "\ufeff"

// programDir holds this test binary under the name gridpath, as which it runs main.
var programDir string

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "gridpath" {
		main()
	}
	goleak.VerifyTestMain(isolated{m})
}

// isolated keeps the tests away from the user's store and servers.
type isolated struct{ *testing.M }

func (m isolated) Run() int {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GRIDPATH_") {
			os.Unsetenv(name)
		}
	}
	var err error
	programDir, err = os.MkdirTemp("", "gridpath")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(programDir)
	os.Setenv("GRIDPATH_STORE", storeURL(filepath.Join(programDir, "store")))
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	return m.M.Run()
}

func storeURL(folder string) string {
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(folder), "/")
}

// program returns the path of a gridpath to run as a process.
func program(t *testing.T) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell and signals")
	}
	self, err := os.Executable()
	path := filepath.Join(programDir, "gridpath")
	if err == nil {
		err = os.Symlink(self, path)
	}
	if err != nil && !os.IsExist(err) {
		t.Fatal(err)
	}
	return path
}

type outcome struct {
	code           int
	stdout, stderr string
}

// gridpath runs a command line in this process.
func gridpath(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := run(t.Context(), append([]string{}, args...), strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// succeeds returns the output of a command that must exit 0.
func succeeds(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	got := gridpath(t, stdin, args...)
	if got.code != exitOK {
		t.Fatalf("%q: %+v", args, got)
	}
	return got.stdout
}

// An expectation is that a command exits with code, and prints want: on standard
// error if it failed, and with nothing on the other stream.
type expectation struct {
	stdin, args string
	code        int
	want        string
}

func expect(t *testing.T, expectations []expectation) {
	t.Helper()
	for _, e := range expectations {
		got := gridpath(t, e.stdin, strings.Fields(e.args)...)
		text, other := got.stdout, got.stderr
		if e.code == exitError {
			text, other = other, text
		}
		if got.code != e.code || !strings.Contains(text, e.want) || other != "" {
			t.Errorf("%s\n got %+v\nwant %d and %q", e.args, got, e.code, e.want)
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if help := succeeds(t, "", append(strings.Fields(cmd.CommandPath())[1:], "--help")...); !strings.Contains(help, "Examples:") {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for _, child := range cmd.Commands() {
			if !child.Hidden { // Those are for programs.
				check(child)
			}
		}
	}
	check(newRootCommand())
}

func TestUsage(t *testing.T) {
	expect(t, []expectation{
		{"", "--version", exitOK, "gridpath version "},
		{"", "solv", exitError, "Did you mean"},
		{"", "grid remove", exitError, `unknown command "remove"`},
		{"", "solve", exitError, "usage: gridpath solve MAP"},
		{"", "solve 2x2 --fro 0,0", exitError, "See gridpath solve --help"},
		{"", "limits", exitOK, `"maxGridSide": 65536`},
	})
}

func TestAFileNameCannotSteerTheTerminal(t *testing.T) {
	got := gridpath(t, "", "solve", "2x2", "--from", "@\x1b[2J")
	if got.code != exitError || strings.Contains(got.stderr, "\x1b") {
		t.Fatalf("got %+v", got)
	}
}

func TestInterruptStopsATrace(t *testing.T) {
	process := exec.CommandContext(t.Context(), program(t), "trace", "9000x9000", "--from", "0,0", "--to", "8999,8999", "--algorithm", "bfs")
	var stderr strings.Builder
	process.Stderr = &stderr
	stdout, err := process.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	lines.Scan()
	if err := process.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), "cost") {
			t.Error("the trace ran to its end")
		}
	}
	if err := process.Wait(); process.ProcessState.ExitCode() != exitInterrupted || stderr.Len() > 0 {
		t.Fatalf("got %v and %q", err, &stderr)
	}
}
