package mapfile

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"
)

// An input is a file that is being read.
type input struct {
	*bufio.Reader
	io.Closer
	path string
	// file is set if it is a regular one.
	file *io.SectionReader
	head []byte
	// others are the files that it has led to.
	others []string
}

func newInput(r io.Reader) *input { return &input{Reader: bufio.NewReaderSize(r, headBytes)} }

func openInput(path string) (*input, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	in := newInput(file)
	in.Closer, in.path = file, path
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		in.file = io.NewSectionReader(file, 0, info.Size())
	}
	return in, nil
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
