package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// defaultMarginWeight makes ground against a wall about twice as dear.
const defaultMarginWeight = 1.0

// bodyFlags give the agent a shape, and room around it.
type bodyFlags struct {
	radius, size, margin string
	marginWeight         *float64
}

func (f *bodyFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.radius, "radius", "", "make the agent a disc with a radius of this `LENGTH`: 0.5 fits a gap of one cell, and 1.5 needs three")
	flags.StringVar(&f.size, "size", "", "make the agent a square with a side of this `LENGTH`, placed by its top left cell")
	flags.StringVar(&f.margin, "margin", "", "prefer paths that keep this `LENGTH` between the agent and any wall")
	flags.Var(optionalFloat{&f.marginWeight}, "margin-weight", "what --margin adds to the weight of ground against a wall (default 1)")
}

// apply overrides the body in rules.
func (f *bodyFlags) apply(rules *pb.Rules, m *mapfile.Map, u notation.Units) (err error) {
	switch {
	case f.radius != "" && f.size != "":
		return errors.New("give --radius for a disc or --size for a square, not both")
	case f.radius != "":
		rules.AgentSize = 0
		rules.AgentRadius, err = u.ParseDistance(f.radius, m)
		err = inFlag("radius", err)
	case f.size != "":
		rules.AgentRadius = 0
		rules.AgentSize, err = u.ParseSide(f.size, m)
		err = inFlag("size", err)
	}
	return cmp.Or(err, f.applyMargin(rules, m, u))
}

func (f *bodyFlags) applyMargin(rules *pb.Rules, m *mapfile.Map, u notation.Units) error {
	if f.margin != "" {
		distance, err := u.ParseDistance(f.margin, m)
		if err != nil {
			return inFlag("margin", err)
		}
		rules.Margin = &pb.Margin{Distance: distance, Weight: cmp.Or(rules.GetMargin().GetWeight(), defaultMarginWeight)}
	}
	if f.marginWeight != nil {
		if rules.Margin == nil {
			return errors.New("--margin-weight needs --margin")
		}
		rules.Margin.Weight = *f.marginWeight
	}
	return nil
}
