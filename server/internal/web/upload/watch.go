package upload

import (
	"io"

	"example.com/gridpath/server/internal/work"
)

// A watch puts the readers under a meter. It keeps the meter's first refusal, which they
// would reword as a fault of the file.
type watch struct {
	meter work.Meter
	err   error
}

func (w *watch) reserve(bytes int64) error {
	if w.err == nil {
		w.err = w.meter.Reserve(bytes)
	}
	return w.err
}

// A watchedFile lets other jobs have the core between reads, and stops once the caller has gone.
type watchedFile struct {
	content io.ReaderAt
	*watch
}

func (f watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.err == nil {
		f.err = f.meter.Check()
	}
	if f.err != nil {
		return 0, f.err
	}
	return f.content.ReadAt(p, offset)
}
