package job

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// RealWeights is one of the [Features].
const RealWeights = "real-valued weights"

// Features names what a grid and rules, which may be nil, use beyond bytes on a plain board of squares.
func Features(g *pb.Grid, r *pb.Rules) (names []string) {
	note := func(name string, used bool) {
		if used {
			names = append(names, name)
		}
	}
	note(RealWeights, len(g.GetWeights()) > 0)
	note("heights", len(g.GetHeights()) > 0)
	note("hexes", g.GetLayout() > pb.Layout_LAYOUT_SQUARE)
	note("wrapping", g.GetWrapRows() || g.GetWrapCols())
	note("links", len(g.GetLinks()) > 0)
	note("charging the mean", r.GetCharge() == pb.Charge_CHARGE_MEAN)
	note("exits", slices.ContainsFunc(r.GetTerrain(), func(t *pb.Terrain) bool { return len(t.GetExits()) > 0 }))
	note("climbing", r.GetClimb() != nil)
	note("limits on runs", r.GetTurns().GetMinRun() != 0 || r.GetTurns().GetMaxRun() != 0)
	note("any-angle lines", r.GetMoveSet() == pb.MoveSet_MOVE_SET_ANY_ANGLE)
	return names
}

// RequireFeatures fails if the server is from before the [Features] in use. It would ignore
// them, and answer about another map.
func RequireFeatures(ctx context.Context, c *client.Client, g *pb.Grid, r *pb.Rules) error {
	return require(ctx, c, Features(g, r), (*pb.GetLimitsResponse).GetMaxLinks)
}

// require fails if there are any names, and the server lacks a limit that came in with them.
func require(ctx context.Context, c *client.Client, names []string, limit func(*pb.GetLimitsResponse) int32) error {
	if len(names) == 0 {
		return nil
	}
	limits, err := c.Limits(ctx)
	if err == nil && limit(limits) == 0 {
		return fmt.Errorf("the server is too old for %s; upgrade it", strings.Join(names, ", "))
	}
	return err
}
