package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/report"
	"example.com/gridpath/internal/wirejson"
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
			var revision uint64
			m, err := maps.load(cmd, args[0])
			if err == nil && m.IsStored() {
				err = withServer(cmd, usersStore, func(c *client.Client) (err error) {
					m.Grid, revision, err = c.Fetch(cmd.Context(), m.Grid)
					m.PlaceBy(m.Grid)
					return err
				})
			}
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), report.DescribeMap(m, revision))
			return err
		},
	}
	maps.addTo(cmd)
	return cmd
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
				object, err := wirejson.Append(nil, limits)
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
