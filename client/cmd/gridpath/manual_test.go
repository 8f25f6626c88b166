package main

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

var updateManual = flag.Bool("update-manual", false, "rewrite the manual's outputs that are out of date")

const repository = "../../.."

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")
	// A command, with any lines that a backslash joins to it, and then its output.
	commandAndOutput = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?:[^$\n].*)?\n)*)`)
	runsGridpath     = regexp.MustCompile(`(^|\| )gridpath `)
)

// A shownCommand is a command on a page, and where the page shows its output.
type shownCommand struct {
	command    string
	start, end int
}

// TestManual runs the console blocks of each page in one shell, and compares the
// outputs. In an output, "…" stands for any text.
func TestManual(t *testing.T) {
	for _, name := range []string{"README.md", "docs/guide.md", "docs/cli.md", "docs/maps.md", "docs/pictures.md"} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(repository, name)
			content, err := os.ReadFile(path)
			if os.IsNotExist(err) && name == "README.md" {
				t.Skip(err)
			}
			page := string(content)
			commands := findCommands(page)
			if name == "README.md" {
				commands = slices.DeleteFunc(commands, func(c shownCommand) bool { return !runsGridpath.MatchString(c.command) })
			}
			if len(commands) == 0 {
				t.Fatalf("no commands: %v", err)
			}
			for i, got := range slices.Backward(runInShell(t, commands)) {
				c := commands[i]
				if shown := page[c.start:c.end]; !matchesShown(got, shown) {
					t.Errorf("$ %s\n%s\nbut the page shows (see -update-manual)\n%s", c.command, got, shown)
					page = page[:c.start] + got + page[c.end:]
				}
			}
			if *updateManual && t.Failed() {
				if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func findCommands(page string) (commands []shownCommand) {
	for _, block := range consoleBlock.FindAllStringSubmatchIndex(page, -1) {
		offset, text := block[2], page[block[2]:block[3]]
		for _, at := range commandAndOutput.FindAllStringSubmatchIndex(text, -1) {
			command := strings.ReplaceAll(text[at[2]:at[3]], "go run ./client/cmd/gridpath", "gridpath")
			commands = append(commands, shownCommand{command, offset + at[4], offset + at[5]})
		}
	}
	return commands
}

// runInShell returns each command's output. They run beside a copy of the sample
// maps, with an empty store.
func runInShell(t *testing.T, commands []shownCommand) []string {
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "docs/maps"), os.DirFS(filepath.Join(repository, "docs/maps"))); err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	for _, c := range commands {
		script.WriteString(c.command + "\nprintf '\\f'\n")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "sh", "-c", script.String())
	shell.Dir, shell.WaitDelay = folder, time.Second
	shell.Env = append(os.Environ(), "PATH="+filepath.Dir(program(t))+":"+os.Getenv("PATH"), "GRIDPATH_STORE="+storeURL(t.TempDir()))
	output, err := shell.CombinedOutput()
	outputs := strings.Split(string(output), "\f")
	if err != nil || len(outputs) != len(commands)+1 {
		t.Fatalf("the shell stopped early: %v\n%s", err, output)
	}
	return outputs[:len(commands)]
}

func matchesShown(got, shown string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "…", "(?s:.*)")
	return regexp.MustCompile("^" + pattern + "$").MatchString(strings.TrimSpace(got))
}
