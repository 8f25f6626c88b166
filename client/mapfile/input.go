package mapfile

import (
	"bufio"
	"errors"
	"io"
	"slices"
)

// An input is a file that is being read.
type input struct {
	*bufio.Reader
	io.Closer
	path   string
	folder folder
	// file is set if it is a regular one.
	file *io.SectionReader
	head []byte
	// others are the files that it has led to.
	others []string
}

func newInput(r io.Reader, beside folder) *input {
	return &input{Reader: bufio.NewReaderSize(r, headBytes), folder: beside}
}

// size is 0 for a stream.
func (in *input) size() int64 {
	if in.file == nil {
		return 0
	}
	return in.file.Size()
}

// format returns the one that options name, or else the one that the content suggests.
func (in *input) format(options Options) (Format, error) {
	if options.Format != "" {
		return options.Format, nil
	}
	head, err := in.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	in.head = slices.Clone(head)
	return detectFormat(head, in.path)
}
