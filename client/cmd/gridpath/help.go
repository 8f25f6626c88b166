package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const groupAnnotation = "group"

// inGroup has --help list the flags that add defines under a title, unless they have one by then.
func inGroup(cmd *cobra.Command, title string, add func()) {
	cmd.Flags().SortFlags = false
	had := map[*pflag.Flag]bool{}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { had[flag] = true })
	add()
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !had[flag] && flag.Annotations[groupAnnotation] == nil {
			_ = cmd.Flags().SetAnnotation(flag.Name, groupAnnotation, []string{title}) // It fails only for an unknown flag.
		}
	})
}

// groupFlagsInHelp changes the usage of a command and of all below it.
func groupFlagsInHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("groupedUsages", groupedUsages)
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "groupedUsages .LocalFlags", 1))
}

// groupedUsages lists the flags that have no group first.
func groupedUsages(flags *pflag.FlagSet) string {
	titles, groups := []string{""}, map[string]*pflag.FlagSet{}
	flags.VisitAll(func(flag *pflag.Flag) {
		title := strings.Join(flag.Annotations[groupAnnotation], "")
		if !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
		if groups[title] == nil {
			groups[title] = &pflag.FlagSet{}
		}
		groups[title].AddFlag(flag)
	})
	var text strings.Builder
	for _, title := range titles {
		if title != "" {
			fmt.Fprintf(&text, "\n%s:\n", title)
		}
		if group := groups[title]; group != nil {
			text.WriteString(group.FlagUsages())
		}
	}
	return text.String()
}
