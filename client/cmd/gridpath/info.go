package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/mapfile"
)

func newInfoCommand() *cobra.Command {
	var maps mapFlags
	cmd := &cobra.Command{
		Use:     "info MAP",
		Short:   "Show how a map is read: its size, walls, marks and scale",
		Long:    "Show how a map is read: its size, walls, marks and scale.\n\n" + mapHelp,
		Example: "  gridpath info office.yaml",
		Args:    needsArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := maps.load(cmd, args[0])
			if err == nil && m.Grid.GetId() != "" {
				err = withServer(cmd, usersStore, func(c *client.Client) (err error) {
					m.Grid, err = c.GetGrid(cmd.Context(), m.Grid.GetId())
					return err
				})
			}
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), describeMap(m))
			return err
		},
	}
	maps.addTo(cmd)
	return cmd
}

func describeMap(m *mapfile.Map) string {
	var text strings.Builder
	line := func(name, format string, args ...any) {
		fmt.Fprintf(&text, "%-11s %s\n", name, fmt.Sprintf(format, args...))
	}
	if m.Format != "" {
		line("format", "%s", m.Format)
	}
	values, cells := m.Grid.GetCells(), int(m.Grid.GetWidth())*int(m.Grid.GetHeight())
	walls, weighted := bytes.Count(values, []byte{0}), 0
	if len(values) > 0 {
		weighted = cells - walls - bytes.Count(values, []byte{1})
	}
	line("size", "%dx%d", m.Grid.GetWidth(), m.Grid.GetHeight())
	line("cells", "%d plain, %d weighted, %d walls", cells-walls-weighted, weighted, walls)
	if len(m.Starts) > 0 {
		line("start", "%s", listPath(units{}, m.Starts[:min(len(m.Starts), maxListed)], false))
	}
	if len(m.Goals) > 0 {
		line("goal", "%s", listPath(units{}, m.Goals[:min(len(m.Goals), maxListed)], false))
	}
	if o := m.Occupancy; o != nil {
		line("occupancy", "%d free, %d occupied, %d unknown, %d between", o.Free, o.Occupied, o.Unknown, o.Between)
	}
	if m.Frame != nil {
		line("resolution", "%g m", m.Frame.Resolution)
		line("origin", "%g,%g, yaw %g", m.Frame.X, m.Frame.Y, m.Frame.Yaw)
	}
	return text.String()
}

func newLimitsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "limits",
		Short:   "Show the server's limits",
		Example: "  gridpath limits --addr localhost:50051",
		Args:    needsArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withServer(cmd, scratchStore, func(c *client.Client) error {
				limits, err := c.Limits(cmd.Context())
				if err != nil {
					return err
				}
				object, err := marshalJSON(limits)
				if err != nil {
					return err
				}
				var indented bytes.Buffer
				if err := json.Indent(&indented, object, "", "  "); err != nil {
					return err
				}
				_, err = fmt.Fprintln(cmd.OutOrStdout(), &indented)
				return err
			})
		},
	}
}
