package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/internal/notation"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// climbFlags limit and price changes in height.
type climbFlags struct{ maxUp, maxDown, costUp, costDown *float64 }

func (f *climbFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(optionalFloat{&f.maxUp}, "max-up", "forbid a move that rises by more than this `HEIGHT`")
	flags.Var(optionalFloat{&f.maxDown}, "max-down", "forbid a move that falls by more than this `HEIGHT`")
	flags.Var(optionalFloat{&f.costUp}, "cost-up", "add this for each unit of height that a move rises")
	flags.Var(optionalFloat{&f.costDown}, "cost-down", "add this for each unit of height that a move falls")
}

// apply overrides the climb in rules.
func (f *climbFlags) apply(rules *pb.Rules, u notation.Units) {
	if rules.Climb == nil && *f == (climbFlags{}) {
		return
	}
	file := cmp.Or(rules.Climb, &pb.Climb{}) // Its costs are in cells, and the flags' in u.
	rules.Climb = &pb.Climb{
		MaxUp: cmp.Or(f.maxUp, file.MaxUp), MaxDown: cmp.Or(f.maxDown, file.MaxDown),
		CostUp: *cmp.Or(f.costUp, new(u.Cost(file.CostUp))), CostDown: *cmp.Or(f.costDown, new(u.Cost(file.CostDown))),
	}
}
