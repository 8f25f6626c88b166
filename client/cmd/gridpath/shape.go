package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// shapeFlags say how a map's cells lie and join.
type shapeFlags struct {
	layout        pb.Layout
	wrap          string
	links, stairs []string
}

func (f *shapeFlags) addTo(cmd *cobra.Command) {
	inGroup(cmd, "The map's shape", func() {
		flags := cmd.Flags()
		flags.Var(enumFlag[pb.Layout]{&f.layout}, "layout", "the `LAYOUT` of the cells, by what is shifted half a cell: "+enumChoices[pb.Layout]())
		flags.StringVar(&f.wrap, "wrap", "", "join opposite `EDGES`: cols for the first column and the last, rows, both or none")
		flags.StringArrayVar(&f.links, "link", nil, "add a one-way `LINK`: ROW,COL:ROW,COL[:cost=N], or @FILE with one a line; repeatable")
		flags.StringArrayVar(&f.stairs, "stairs", nil, "add a `LINK` and its opposite; repeatable")
	})
}

// apply reshapes a map. A stored grid's shape is part of it, so that is fetched and the copy reshaped.
func (f *shapeFlags) apply(cmd *cobra.Command, m *mapfile.Map) error {
	if f.layout == 0 && f.wrap == "" && f.links == nil && f.stairs == nil {
		return nil
	}
	wraps, known := map[string][2]bool{"none": {}, "rows": {true, false}, "cols": {false, true}, "both": {true, true}}[f.wrap]
	if f.wrap != "" && !known {
		return fmt.Errorf("--wrap: %q is not rows, cols, both or none", f.wrap)
	}
	links, linkErr := notation.ParseLinks(f.links, m)
	stairs, stairErr := notation.ParseLinks(f.stairs, m)
	if err := cmp.Or(inFlag("link", linkErr), inFlag("stairs", stairErr)); err != nil {
		return err
	}
	if err := fetchIfStored(cmd, m); err != nil {
		return err
	}
	g := m.Grid
	g.Layout, g.Links = cmp.Or(f.layout, g.Layout), append(g.Links, links...)
	if known {
		g.WrapRows, g.WrapCols = wraps[0], wraps[1]
	}
	for _, stair := range stairs {
		g.Links = append(g.Links, stair, &pb.Link{From: stair.To, To: stair.From, Cost: stair.Cost})
	}
	return nil
}
