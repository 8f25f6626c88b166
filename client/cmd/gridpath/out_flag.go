package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/outfile"
)

// outFlag takes the name of a file whose ending says what to write. It refuses
// any other ending while the flags are parsed, so before any search.
type outFlag struct {
	path    *string
	endings []string
	// hasDefault allows a name that promises no format, such as - or /dev/stdout.
	hasDefault bool
}

func (f outFlag) String() string { return *f.path }
func (f outFlag) Type() string   { return "file" }

func (f outFlag) Set(path string) error {
	ending := filepath.Ext(path)
	if ending == "" && f.hasDefault || slices.ContainsFunc(f.endings, func(ending string) bool { return outfile.HasEnding(path, ending) }) {
		*f.path = path
		return nil
	}
	return fmt.Errorf("this command does not write %s: the name must end in one of %s",
		cmp.Or(ending, "a file with no ending"), strings.Join(f.endings, ", "))
}

// addOutFlag is for a command that can also print what it would write.
func addOutFlag(cmd *cobra.Command, path *string, endings ...string) {
	cmd.Flags().VarP(outFlag{path, endings, true}, "out", "o", "write to this `FILE`, which a failure leaves as it was: "+strings.Join(endings, ", "))
}

// addPictureOutFlag is for a command whose file needs an ending to choose its format.
func addPictureOutFlag(cmd *cobra.Command, path *string, usage string, endings ...string) {
	cmd.Flags().VarP(outFlag{path, endings, false}, "out", "o", usage)
}

// tableEndings are those of a command that writes CSV or JSON.
var tableEndings = []string{".csv", ".txt", ".json", ".jsonl"}

// wantsJSON settles between CSV and JSON, given --json and --out.
func wantsJSON(asked bool, out string) (bool, error) {
	if asked && outfile.HasEnding(out, ".csv") {
		return false, fmt.Errorf("--json does not go with --out %s, which names a CSV file", out)
	}
	return asked || outfile.HasEnding(out, ".json") || outfile.HasEnding(out, ".jsonl"), nil
}
