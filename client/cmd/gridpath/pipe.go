package main

import (
	"bufio"
	"cmp"
	"io"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/notation"
	"example.com/gridpath/client/mapfile"
	"example.com/gridpath/client/render"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// newPipeCommand lends the readers and the pictures to the Python package, which carries
// this program. Messages go in and out in protobuf's length-delimited form.
func newPipeCommand() *cobra.Command {
	pipe := newGroupCommand("pipe", "Read and draw maps for the Python package",
		newPipeReadCommand(),
		&cobra.Command{Use: "metres", Short: "Fail unless a Grid's frame is in metres", Args: cobra.NoArgs, RunE: pipeMetres},
		&cobra.Command{Use: "heading cells|metres TEXT", Short: "Give a heading on a Grid as an Offset", Args: cobra.ExactArgs(2), RunE: pipeHeading},
		&cobra.Command{Use: "path", Short: "Draw a SolveRequest and a Result as a PNG", Args: cobra.NoArgs, RunE: pipePath},
		&cobra.Command{Use: "field", Short: "Draw a SolveFieldRequest and one band as a PNG", Args: cobra.NoArgs, RunE: pipeField},
	)
	pipe.Hidden = true
	// It calls no server, so the variables that choose one do not concern it.
	pipe.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return refuseEmptyFlags(cmd.Flags()) }
	return pipe
}

func newPipeReadCommand() *cobra.Command {
	var maps mapFlags
	cmd := &cobra.Command{
		Use:   "read FILE",
		Short: "Give a map's marks as a SolveMatrixRequest, and then its bands as GetGrid would",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := maps.load(cmd, args[0])
			if err != nil {
				return err
			}
			return writeMap(cmd.OutOrStdout(), m)
		},
	}
	maps.addTo(cmd)
	return cmd
}

func writeMap(w io.Writer, m *mapfile.Map) error {
	if _, err := protodelim.MarshalTo(w, &pb.SolveMatrixRequest{Sources: m.Starts, Targets: m.Goals}); err != nil {
		return err
	}
	var row int32
	for band := range client.Bands(m.Grid) {
		if _, err := protodelim.MarshalTo(w, &pb.GetGridResponse{Grid: band, FirstRow: row, TotalHeight: m.Grid.GetHeight()}); err != nil {
			return err
		}
		row += band.GetHeight()
	}
	return nil
}

func readMessages(cmd *cobra.Command, messages ...proto.Message) error {
	in := bufio.NewReader(cmd.InOrStdin())
	for _, message := range messages {
		if err := (protodelim.UnmarshalOptions{MaxSize: -1}).UnmarshalFrom(in, message); err != nil {
			return err
		}
	}
	return nil
}

func frameInMetres(head *pb.Grid) (*mapfile.Frame, error) {
	var m mapfile.Map
	m.PlaceBy(head)
	return m.Metres()
}

func pipeMetres(cmd *cobra.Command, _ []string) error {
	head := &pb.Grid{}
	if err := readMessages(cmd, head); err != nil {
		return err
	}
	_, err := frameInMetres(head)
	return err
}

func pipeHeading(cmd *cobra.Command, args []string) (err error) {
	head := &pb.Grid{}
	err = readMessages(cmd, head)
	units := notation.Units{Head: func() (*pb.Grid, error) { return head, nil }}
	if err == nil && args[0] == "metres" {
		units.Frame, err = frameInMetres(head)
	}
	offset, headingErr := units.ParseHeading(args[1])
	if err := cmp.Or(err, headingErr); err != nil {
		return err
	}
	_, err = protodelim.MarshalTo(cmd.OutOrStdout(), offset)
	return err
}

func pipePath(cmd *cobra.Command, _ []string) error {
	request, result := &pb.SolveRequest{}, &pb.Result{}
	if err := readMessages(cmd, request, result); err != nil {
		return err
	}
	ground, err := render.NewMapContext(cmd.Context(), request.GetGrid(), request.GetRules())
	if err != nil {
		return err
	}
	if result.GetOutcome() == pb.Outcome_OUTCOME_UNSPECIFIED {
		result = nil // the map alone
	}
	return ground.WritePNG(cmd.OutOrStdout(), request.GetQuery(), result)
}

func pipeField(cmd *cobra.Command, _ []string) error {
	request, band := &pb.SolveFieldRequest{}, &pb.SolveFieldResponse{}
	if err := readMessages(cmd, request, band); err != nil {
		return err
	}
	ground, err := render.NewMapContext(cmd.Context(), request.GetGrid(), request.GetRules())
	if err != nil {
		return err
	}
	heat := render.NewField(ground, request.GetOrigins())
	heat.Add(band)
	return heat.WritePNG(cmd.OutOrStdout())
}
