package mapfile_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/gridpath/client/mapfile"
)

// endless repeats a text for ever, and counts the bytes that are taken.
type endless struct {
	text  string
	taken int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.taken+i)%len(e.text)]
	}
	e.taken += len(p)
	return len(p), nil
}

func TestEndlessInputIsRefusedOnReachingALimit(t *testing.T) {
	for _, c := range []struct {
		format               mapfile.Format
		start, repeats, want string
		mostMiB              int
	}{
		{"", "", "\x00", "binary", 1},
		{mapfile.Table, "", "\x00", "binary", 1},
		{mapfile.JSON, "", "\x00", "invalid character", 1},
		{mapfile.Image, "", "\x00", "not a PNG", 1},
		{"", "", "1,", "line 1: the line is past the limit of 4 MiB", 5},
		{"", "", ".", "line 1: the line is past the limit", 5},
		{"", "", "5,6\n", "past the limit", 1},
		{"", "", "some words\n", "not in the legend", 1},
		{"", "", "\n", "past the limit of 10000000 lines", 11},
		{"", "[", "1,", "not a row", 1},
		{"", "[[", "1,", "the row is past the limit", 9},
		{"", "[", "[5],", "past the limit", 1},
		{"", "[", " ", "past the limit", 5},
		{"", "image: a.pgm\n", "# and so on\n", "past the limit of 1 MiB", 2},
		{"", "P5 #", "and so on", "the header is past the limit", 17},
	} {
		rest := &endless{text: c.repeats}
		_, err := mapfile.Read(io.MultiReader(strings.NewReader(c.start), rest), mapfile.Options{Format: c.format})
		if err == nil || !strings.Contains(err.Error(), c.want) || rest.taken > c.mostMiB<<20 {
			t.Errorf("%q then %q: got %v after %d bytes, want %q", c.start, c.repeats, err, rest.taken, c.want)
		}
	}
}

func TestTheWidestRowFitsAsNumPyWritesIt(t *testing.T) {
	row := strings.Repeat("2.000000000000000000e+00, ", mapfile.MaxSide-1) + "3"
	for _, text := range []string{row + "\n" + row, "[" + strings.Repeat("["+row+"],", 3) + "[" + row + "]]"} {
		if m, err := mapfile.Read(strings.NewReader(text), mapfile.Options{}); err != nil || m.Grid.GetWidth() != mapfile.MaxSide {
			t.Errorf("%.20s: %v", text, err)
		}
	}
}

func TestLineEndsMayStraddleReads(t *testing.T) {
	var got []string
	for line, err := range mapfile.Lines(iotest.OneByteReader(strings.NewReader("one\r\nb\r\r\nc\r\rd\ne\r"))) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, line.Text)
	}
	if want := []string{"one", "b", "c", "", "d", "e"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
