package upload

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"

	"example.com/gridpath/client/mapfile"
)

const (
	// maxFiles is room for a Tiled map with many tilesets, and their pictures.
	maxFiles     = 256
	maxNameBytes = 255
	// formCopies is each file as it is collected, and as a reader may hold it.
	formCopies = 5
	// scratchBytes is for what is small in any map: the longest line in fields, and its marked cells.
	scratchBytes = 24 << 20
	// scratchPerByte is the most of that which one byte of a file can call for.
	scratchPerByte = 128
)

var errNoForm = errors.New("the body is not a whole multipart/form-data form")

func bundleOf(request Request, w *watch) (mapfile.Bundle, error) {
	size := int64(len(request.Body))
	if err := w.reserve(formCopies*size + min(scratchBytes, scratchPerByte*size)); err != nil {
		return nil, err
	}
	files, form := mapfile.Bundle{}, multipart.NewReader(bytes.NewReader(request.Body), request.Boundary)
	for {
		part, err := form.NextRawPart()
		if err == io.EOF { //nolint:errorlint // one that is wrapped means that the form is cut short
			return files, nil
		} else if err != nil {
			return nil, errNoForm
		}
		name := part.FileName()
		switch {
		case name == "" || len(name) > maxNameBytes:
			return nil, fmt.Errorf("each part of the form must be a file, with a name of up to %d bytes", maxNameBytes)
		case files[name] != nil:
			return nil, fmt.Errorf("two files are called %q", name)
		case len(files) == maxFiles:
			return nil, fmt.Errorf("there are over %d files", maxFiles)
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, errNoForm
		}
		files[name] = io.NewSectionReader(watchedFile{bytes.NewReader(content), w}, 0, int64(len(content)))
	}
}
