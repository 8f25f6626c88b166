package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/mapfile"
)

func readTextFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return mapfile.ReadText(file)
}

// protectInputs refuses an --out that would replace a file that the command
// reads: an argument, an @FILE of cells, or one of others.
func protectInputs(cmd *cobra.Command, others ...string) error {
	flags := cmd.Flags()
	if !flags.Changed("out") {
		return nil
	}
	inputs := slices.Concat(flags.Args(), others)
	for _, name := range []string{"from", "to", "blocked", "occupied", "link", "stairs"} {
		values, _ := flags.GetStringArray(name) // not every command has each
		for _, value := range values {
			if path, ok := strings.CutPrefix(value, "@"); ok {
				inputs = append(inputs, path)
			}
		}
	}
	edits, _ := flags.GetStringArray("edit")
	for _, edit := range edits {
		if end := strings.LastIndex(edit, "="); end > 0 && edit[0] == '@' {
			inputs = append(inputs, edit[1:end])
		}
	}
	for _, input := range inputs {
		if outfile.IsSame(input, flags.Lookup("out").Value.String()) {
			return fmt.Errorf("--out would replace %s, which this command reads: choose another name", input)
		}
	}
	return nil
}
