package picture

import (
	"context"
	"io"
	"iter"

	"example.com/gridpath/client/internal/console"
	"example.com/gridpath/client/internal/job"
	"example.com/gridpath/client/internal/outfile"
	"example.com/gridpath/client/internal/player"
	"example.com/gridpath/client/internal/report"
	"example.com/gridpath/client/render"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// PosthocEnding ends the name of a file for the Posthoc viewer.
const PosthocEnding = ".trace.yaml"

// Trace runs a trace once, to write it to the file out unless that is "", and to
// replay it if watch is set. It returns the result.
func Trace(ctx context.Context, j *job.Job, request *pb.TraceRequest, out string, watch bool) (_ *pb.Result, err error) {
	format := AskForEveryCell(request.GetOptions())
	t := &recordedTrace{job: j, request: request}
	if watch {
		t.log, err = player.NewStepLog()
		if err != nil {
			return nil, err
		}
		defer t.log.Close()
	}
	if out != "" {
		err = outfile.Replace(out, func(w io.Writer) error { return t.write(ctx, w, out) })
	} else {
		err = t.write(ctx, nil, "")
	}
	if err == nil && watch {
		err = player.Watch(ctx, j.Console.Out, t.search, t.log)
	}
	if err != nil {
		return nil, err
	}
	FormatPath(t.ground, t.result, format)
	return t.result, nil
}

// A recordedTrace is a call to Trace, and what is kept of it for drawing.
type recordedTrace struct {
	job     *job.Job
	request *pb.TraceRequest
	ground  *render.Map
	search  *render.Search
	log     *player.StepLog // only for --watch
	result  *pb.Result
}

// write runs the trace into a file of this name or, with no name, only records it.
func (t *recordedTrace) write(ctx context.Context, w io.Writer, name string) error {
	ground, err := groundOf(ctx, t.job)
	if err != nil {
		return err
	}
	t.ground, t.search = ground, render.NewSearch(ground, t.request.GetQuery())
	switch {
	case name == "":
		return t.run(ctx, nil)
	case outfile.HasEnding(name, ".jsonl"):
		_, err := report.TraceJSON(w, t.job.Units, t.events(ctx))
		return err
	case outfile.HasEnding(name, PosthocEnding):
		return t.run(ctx, render.NewPosthoc(w, ground, t.request.GetQuery()).Add)
	}
	if err := t.run(ctx, nil); err != nil {
		return err
	}
	defer t.job.Console.StartProgress("drawing", console.UnknownTotal).Stop()
	if outfile.HasEnding(name, ".gif") {
		return t.search.WriteGIF(ctx, w)
	}
	return t.search.WritePNG(w)
}

// run records the whole trace, and passes each event to use unless that is nil.
func (t *recordedTrace) run(ctx context.Context, use func(*pb.TraceResponse) error) error {
	for event, err := range t.events(ctx) {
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
func (t *recordedTrace) events(ctx context.Context) iter.Seq2[*pb.TraceResponse, error] {
	return func(yield func(*pb.TraceResponse, error) bool) {
		defer t.job.Console.StartProgress("searching", console.UnknownTotal).Stop()
		for event, err := range t.job.Client.Trace(ctx, t.request) {
			t.search.Add(event)
			t.result = event.GetResult()
			if err == nil && t.log != nil {
				err = t.log.Add(event.GetBatch().GetExpansions())
			}
			if !yield(event, err) {
				return
			}
		}
	}
}
