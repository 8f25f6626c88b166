package player

import (
	"encoding/binary"
	"os"

	pb "example.com/gridpath/gen/gridpath/v1"
)

// A StepLog keeps every expansion in a temporary file. A replay can then pause
// for any time and step either way, holding neither memory nor the server's stream.
type StepLog struct{ file *os.File }

type loggedStep struct {
	Row, Col       int32
	Cost, Estimate float64
	Frontier       uint32
}

// NewStepLog opens an empty log.
func NewStepLog() (*StepLog, error) {
	file, err := os.CreateTemp("", "gridpath-watch-*")
	if err != nil {
		return nil, err
	}
	// Unix lets the name go now, so that not even a kill leaves the file behind.
	_ = os.Remove(file.Name())
	return &StepLog{file}, nil
}

// Add appends the next expansions.
func (l *StepLog) Add(expansions []*pb.Expansion) error {
	steps := make([]loggedStep, len(expansions))
	for i, e := range expansions {
		steps[i] = loggedStep{e.GetRow(), e.GetCol(), e.GetCost(), e.GetEstimate(), e.GetFrontierSize()}
	}
	return binary.Write(l.file, binary.NativeEndian, steps)
}

// at reads a step, counted from 1.
func (l *StepLog) at(step uint32) (s loggedStep, err error) {
	record := make([]byte, binary.Size(s))
	if _, err := l.file.ReadAt(record, int64(step-1)*int64(len(record))); err != nil {
		return s, err
	}
	_, err = binary.Decode(record, binary.NativeEndian, &s)
	return s, err
}

// Close deletes the file.
func (l *StepLog) Close() {
	_ = l.file.Close()
	_ = os.Remove(l.file.Name())
}
