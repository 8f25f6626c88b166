package mapfile

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
)

func init() {
	image.RegisterFormat("pgm", "P5", decodePGM, decodePGMConfig)
	image.RegisterFormat("pgm", "P2", decodePGM, decodePGMConfig)
}

// pgmReader reads Netpbm grey maps: P5, whose samples are bytes, and P2, whose
// samples are decimal numbers.
type pgmReader struct {
	*bufio.Reader
	binary               bool
	width, height, white int
}

func decodePGMConfig(r io.Reader) (image.Config, error) {
	p, err := readPGMHeader(r)
	if err != nil {
		return image.Config{}, err
	}
	return image.Config{ColorModel: color.GrayModel, Width: p.width, Height: p.height}, nil
}

func decodePGM(r io.Reader) (image.Image, error) {
	p, err := readPGMHeader(r)
	if err != nil {
		return nil, err
	}
	// Pixels grow as they arrive, so a header cannot claim memory that the file does not fill.
	var pixels []byte
	for total := int64(p.width) * int64(p.height); int64(len(pixels)) < total; {
		sample, err := p.sample()
		if err != nil {
			return nil, fmt.Errorf("pgm: pixel %d of %d: %w", len(pixels)+1, total, cutShort(err))
		}
		if sample > p.white {
			return nil, fmt.Errorf("pgm: pixel %d is %d, over the header's maximum of %d", len(pixels)+1, sample, p.white)
		}
		pixels = append(pixels, byte((sample*255+p.white/2)/p.white))
	}
	return &image.Gray{Pix: pixels, Stride: p.width, Rect: image.Rect(0, 0, p.width, p.height)}, nil
}

func readPGMHeader(r io.Reader) (*pgmReader, error) {
	p := &pgmReader{Reader: bufio.NewReader(r)}
	var magic [2]byte
	if _, err := io.ReadFull(p, magic[:]); err != nil {
		return nil, err
	}
	p.binary = magic[1] == '5'
	for _, field := range []*int{&p.width, &p.height, &p.white} {
		var err error
		if *field, err = p.number(); err != nil {
			return nil, fmt.Errorf("pgm: header: %w", cutShort(err))
		}
	}
	if p.white < 1 || p.white > math.MaxUint16 {
		return nil, fmt.Errorf("pgm: the maximum grey is %d, not from 1 to 65535", p.white)
	}
	if p.binary {
		return p, p.endBinaryHeader()
	}
	return p, nil
}

// endBinaryHeader takes the one space before the samples. A Windows line end
// counts as one, or else its "\n" would shift every pixel.
func (p *pgmReader) endBinaryHeader() error {
	if next, _ := p.Peek(2); string(next) == "\r\n" {
		_, err := p.Discard(2)
		return err
	}
	_, err := p.readPastComment()
	return cutShort(err)
}

func (p *pgmReader) sample() (int, error) {
	if !p.binary {
		return p.number()
	}
	high, err := p.ReadByte()
	if p.white < 256 || err != nil {
		return int(high), err
	}
	low, err := p.ReadByte()
	return int(high)<<8 | int(low), err
}

// readPastComment reads a byte, taking a whole comment for the line end that closes it.
func (p *pgmReader) readPastComment() (byte, error) {
	c, err := p.ReadByte()
	if c == '#' {
		for err == nil && c != '\n' && c != '\r' {
			c, err = p.ReadByte()
		}
	}
	return c, err
}

// number skips spaces and comments, and reads up to the end of a decimal number.
func (p *pgmReader) number() (int, error) {
	c, err := p.readPastComment()
	for err == nil && (c == ' ' || '\t' <= c && c <= '\r') {
		c, err = p.readPastComment()
	}
	if err != nil {
		return 0, err
	}
	n, digits := 0, 0
	for ; err == nil && '0' <= c && c <= '9'; digits++ {
		if n >= math.MaxInt32/10 {
			return 0, errors.New("a number is too large")
		}
		n = n*10 + int(c-'0')
		c, err = p.ReadByte()
	}
	switch {
	case digits == 0:
		return 0, fmt.Errorf("%q is not a digit", c)
	case errors.Is(err, io.EOF):
		return n, nil
	case err != nil:
		return 0, err
	}
	return n, p.UnreadByte()
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
