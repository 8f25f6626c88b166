package main

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/mapfile"
)

// lengthFlags take a LENGTH, whose unit depends on the map's frame.
var lengthFlags = []string{"radius", "size", "margin", "snap"}

// setUnits gives a job its map's frame, fetching a stored grid's only if a flag needs it.
func setUnits(cmd *cobra.Command, j *job.Job, inMetres bool) error {
	if !inMetres && !slices.ContainsFunc(lengthFlags, cmd.Flags().Changed) {
		return nil
	}
	head, err := headOf(cmd, j)
	if err != nil {
		return err
	}
	if j.Source.PlaceBy(head); !inMetres {
		return nil
	}
	frame, err := j.Source.Metres()
	if err != nil {
		return inFlag("metres", err)
	}
	j.Units.Frame = frame
	if j.Source.Placement.Projection == "" && (j.Source.Format == mapfile.ROS || j.Source.Format == "") {
		j.Units.YawMatters = sync.OnceFunc(func() {
			j.Console.Warn("the origin's yaw of %g moves these points; Nav2's costmap ignores yaw, so to match it set the yaw to 0", frame.Yaw)
		})
	}
	return nil
}

// addHeights reads --heights. A stored grid's are part of it, so that is fetched and the copy given them.
func (f *mapFlags) addHeights(cmd *cobra.Command, m *mapfile.Map) error {
	switch {
	case f.heights == "" && f.heightsLabels != "":
		return errors.New("--heights-labels needs --heights")
	case f.heights == "":
		return nil
	}
	if err := fetchIfStored(cmd, m); err != nil {
		return err
	}
	err := m.LoadHeights(f.heights, mapfile.Options{Labels: mapfile.Labels(f.heightsLabels), AssumeMetres: f.assumeMetres})
	switch {
	case errors.Is(err, mapfile.ErrWhichLabels):
		return fmt.Errorf("--heights: %s\nSay which parts are labels: --heights-labels header, index, both or none", err.Error())
	case err != nil:
		return errors.New("--heights: " + err.Error()) // and not wrapped, as the flags that explain offers are MAP's
	}
	return nil
}

// fetchIfStored replaces an id or a name with the grid itself.
func fetchIfStored(cmd *cobra.Command, m *mapfile.Map) error {
	if !m.IsStored() {
		return nil
	}
	return withServer(cmd, usersStore, func(c *client.Client) (err error) {
		m.Grid, _, err = c.Fetch(cmd.Context(), m.Grid)
		m.PlaceBy(m.Grid)
		return err
	})
}

// warnOfReading says what a user might not expect of the map that was read.
func warnOfReading(cmd *cobra.Command, m *mapfile.Map) {
	for _, note := range m.Notes {
		consoleOf(cmd).Warn("%s", note)
	}
	// With --metres it is an error.
	if p := m.Placement; p != nil && p.IsDistorted() && !cmd.Flags().Changed("metres") {
		consoleOf(cmd).Warn("%s", explain(cmd, fmt.Errorf("costs count cells and are no distances: %w", p.CheckMetres())))
	}
}

// warnOfLostFrame is for a map that is about to be stored.
func warnOfLostFrame(cmd *cobra.Command, m *mapfile.Map) {
	if m.Placement != nil && m.Grid.GetFrame() == nil {
		consoleOf(cmd).Warn("a stored frame has square cells and is not mirrored, so this map is stored without its place")
	}
}
