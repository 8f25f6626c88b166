package main

import (
	"io"
	"iter"

	"github.com/spf13/cobra"

	"example.com/gridpath/client/render"
	pb "example.com/gridpath/gen/gridpath/v1"
)

const posthocEnding = ".trace.yaml"

// traceViews are the ways to see a trace, other than printing it.
type traceViews struct {
	out   string
	watch bool
}

func (v *traceViews) addTo(cmd *cobra.Command) {
	addPictureOutFlag(cmd, &v.out,
		"write the search to this `FILE`: an animated .gif, a .png coloured by order, .jsonl, or a .trace.yaml for Posthoc",
		".gif", ".png", ".jsonl", posthocEnding)
	cmd.Flags().BoolVar(&v.watch, "watch", false, "replay the search in the terminal, with pause, step and speed")
	cmd.MarkFlagsMutuallyExclusive("watch", "json")
}

// show runs a trace once for all the views, and returns its result.
func (v *traceViews) show(cmd *cobra.Command, j *job, request *pb.TraceRequest) (_ *pb.Result, err error) {
	format := askForPicture(cmd, request.GetOptions())
	t := &recordedTrace{cmd: cmd, job: j, request: request}
	if v.watch {
		if t.log, err = newStepLog(); err != nil {
			return nil, err
		}
		defer t.log.close()
	}
	if v.out != "" {
		err = replaceFile(v.out, func(w io.Writer) error { return t.write(w, v.out) })
	} else {
		err = t.write(nil, "")
	}
	if err == nil && v.watch {
		err = watch(cmd.Context(), cmd.OutOrStdout(), t.search, t.log)
	}
	if err != nil {
		return nil, err
	}
	t.result.Path = formatPath(t.result.GetPath(), format)
	return t.result, nil
}

// A recordedTrace is a call to Trace, and what is kept of it for drawing.
type recordedTrace struct {
	cmd     *cobra.Command
	job     *job
	request *pb.TraceRequest
	search  *render.Search
	log     *stepLog // only for --watch
	result  *pb.Result
}

// write runs the trace into a file of this name or, with no name, only records it.
func (t *recordedTrace) write(w io.Writer, name string) error {
	ground, err := t.job.ground(t.cmd.Context())
	if err != nil {
		return err
	}
	t.search = render.NewSearch(ground, t.request.GetQuery())
	switch {
	case name == "":
		return t.run(nil)
	case hasEnding(name, ".jsonl"):
		_, err := printTraceJSON(w, t.job.units, t.events())
		return err
	case hasEnding(name, posthocEnding):
		return t.run(render.NewPosthoc(w, ground, t.request.GetQuery()).Add)
	}
	if err := t.run(nil); err != nil {
		return err
	}
	defer startProgress(t.cmd, "drawing", unknownTotal).stop()
	if hasEnding(name, ".gif") {
		return t.search.WriteGIF(t.cmd.Context(), w)
	}
	return t.search.WritePNG(w)
}

// run records the whole trace, and passes each event to use unless that is nil.
func (t *recordedTrace) run(use func(*pb.TraceResponse) error) error {
	for event, err := range t.events() {
		if err == nil && use != nil {
			err = use(event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// events calls the server, and records each event on its way past.
func (t *recordedTrace) events() iter.Seq2[*pb.TraceResponse, error] {
	return func(yield func(*pb.TraceResponse, error) bool) {
		defer startProgress(t.cmd, "searching", unknownTotal).stop()
		for event, err := range t.job.client.Trace(t.cmd.Context(), t.request) {
			t.search.Add(event)
			t.result = event.GetResult()
			if err == nil && t.log != nil {
				err = t.log.add(event.GetBatch().GetExpansions())
			}
			if !yield(event, err) {
				return
			}
		}
	}
}
