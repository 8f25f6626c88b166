// Package upload turns the map files that a page sends into a grid, with the command's own readers.
package upload

import (
	"errors"
	"fmt"

	"example.com/gridpath/client/mapfile"
	"example.com/gridpath/server/internal/web/playground"
	"example.com/gridpath/server/internal/work"
)

// A Fault is something wrong with the files, in words for whoever chose them.
type Fault string

func (f Fault) Error() string { return string(f) }

// A Request is a form of files.
type Request struct {
	Body     []byte
	Boundary string
	// Wall is the number that stands for a wall, once the user has been asked.
	Wall *int
}

// Read returns the reply's JSON. An error is a [Fault], or else the meter's. The memory stays reserved.
func Read(request Request, meter work.Meter) ([]byte, error) {
	watch := &watch{meter: meter}
	files, err := bundleOf(request, watch)
	var m *mapfile.Map
	if err == nil {
		m, err = files.Read(mapfile.Options{Wall: request.Wall, Guard: mapfile.Guard{CheckSize: playground.CheckSize, Reserve: watch.reserve}})
	}
	if watch.err != nil {
		return nil, watch.err
	}
	if doubt, ok := errors.AsType[*mapfile.WallError](err); ok {
		return fmt.Appendf(nil, `{"wallIsZeroOr":%d}`, doubt.Other), nil
	}
	if err != nil {
		return nil, explain(err)
	}
	if len(m.Starts) > 1 {
		return nil, Fault(fmt.Sprintf("the map marks %d starts: leave one S in it", len(m.Starts)))
	}
	if err := playground.CheckGrid(m.Grid); err != nil {
		return nil, explain(err)
	}
	return replyOf(m, meter)
}
