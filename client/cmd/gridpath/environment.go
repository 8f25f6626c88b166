package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

func variableFor(flag *pflag.Flag) string {
	return "GRIDPATH_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// readEnvironment sets the flags that were not given from their variables.
func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		value, isSet := os.LookupEnv(variableFor(flag))
		switch {
		case !isSet || flag.Changed:
		case isBlank(value):
			err = fmt.Errorf("$%s is empty: give it a value, or unset it", variableFor(flag))
		case flag.Value.Set(value) != nil:
			err = fmt.Errorf("$%s is %q, which is not a %s", variableFor(flag), value, flag.Value.Type())
		}
	})
	return err
}

// refuseEmptyFlags stops a script's unset variable, as in --addr "$SERVER", from
// passing for a flag that was not given.
func refuseEmptyFlags(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		if len(values) == 0 || slices.ContainsFunc(values, isBlank) {
			err = fmt.Errorf("--%s is empty: give it a value, or leave it out", flag.Name)
		}
	})
	return err
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
