package mapfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
)

func init() {
	for i, name := range []string{"pbm", "pgm", "ppm", "pbm", "pgm", "ppm"} {
		image.RegisterFormat(name, fmt.Sprint("P", i+1), decodeNetpbm, decodeNetpbmConfig)
	}
}

// netpbmReader reads bitmaps (P1, P4), grey maps (P2, P5) and colour maps (P3, P6).
// The first of each pair has its samples in decimal, and the second in binary.
type netpbmReader struct {
	*bufio.Reader
	binary, bitmap, colour bool
	width, height, white   int
	packed                 byte // the byte that a binary bitmap's pixels are coming from
}

func decodeNetpbmConfig(r io.Reader) (image.Config, error) {
	p, err := readNetpbmHeader(r)
	if err != nil {
		return image.Config{}, err
	}
	config := image.Config{ColorModel: color.GrayModel, Width: p.width, Height: p.height}
	if p.colour {
		config.ColorModel = color.NRGBAModel
	}
	return config, nil
}

func decodeNetpbm(r io.Reader) (image.Image, error) {
	p, err := readNetpbmHeader(r)
	if err != nil {
		return nil, err
	}
	// Samples grow as they arrive, so a header cannot claim memory that the file does not fill.
	var samples []byte
	for row := 0; row < p.height && p.width > 0; row++ {
		for col := range p.width {
			samples, err = p.appendPixel(samples, col)
			if err != nil {
				return nil, fmt.Errorf("netpbm: pixel %d of %d: %w", int64(row)*int64(p.width)+int64(col)+1, int64(p.width)*int64(p.height), cutShort(err))
			}
		}
	}
	bounds := image.Rect(0, 0, p.width, p.height)
	if p.colour {
		return &image.NRGBA{Pix: samples, Stride: 4 * p.width, Rect: bounds}, nil
	}
	return &image.Gray{Pix: samples, Stride: p.width, Rect: bounds}, nil
}

func (p *netpbmReader) appendPixel(samples []byte, col int) ([]byte, error) {
	if p.bitmap {
		black, err := p.bit(col)
		return append(samples, 255*(1-black)), err
	}
	if !p.colour {
		grey, err := p.level()
		return append(samples, grey), err
	}
	red, redErr := p.level()
	green, greenErr := p.level()
	blue, blueErr := p.level()
	return append(samples, red, green, blue, 255), cmp.Or(redErr, greenErr, blueErr)
}

// bit reads a bitmap's pixel. In binary each row starts a new byte, and in decimal
// the digits need no spaces between them.
func (p *netpbmReader) bit(col int) (bit byte, err error) {
	if p.binary {
		if col%8 == 0 {
			p.packed, err = p.ReadByte()
		}
		return p.packed >> (7 - col%8) & 1, err
	}
	c, err := p.readPastSpace()
	if err == nil && c != '0' && c != '1' {
		err = fmt.Errorf("%q is not 0 or 1", c)
	}
	return c - '0', err
}

// level reads a sample, scaled so that white is 255.
func (p *netpbmReader) level() (byte, error) {
	sample, err := p.sample()
	if err == nil && sample > p.white {
		err = fmt.Errorf("%d is over the header's maximum of %d", sample, p.white)
	}
	return byte((sample*255 + p.white/2) / p.white), err
}

func readNetpbmHeader(r io.Reader) (*netpbmReader, error) {
	p := &netpbmReader{Reader: bufio.NewReader(r), white: 1}
	var magic [2]byte
	if _, err := io.ReadFull(p, magic[:]); err != nil {
		return nil, err
	}
	kind := magic[1] - '1'
	p.binary, p.bitmap, p.colour = kind >= 3, kind%3 == 0, kind%3 == 2
	fields := []*int{&p.width, &p.height, &p.white}
	if p.bitmap {
		fields = fields[:2]
	}
	for _, field := range fields {
		var err error
		*field, err = p.number()
		if err != nil {
			return nil, fmt.Errorf("netpbm: header: %w", cutShort(err))
		}
	}
	if p.white < 1 || p.white > math.MaxUint16 {
		return nil, fmt.Errorf("netpbm: the maximum grey is %d, not from 1 to 65535", p.white)
	}
	if p.binary {
		return p, p.endBinaryHeader()
	}
	return p, nil
}

// endBinaryHeader takes the one space before the samples. A Windows line end
// counts as one, or else its "\n" would shift every pixel.
func (p *netpbmReader) endBinaryHeader() error {
	if next, _ := p.Peek(2); string(next) == "\r\n" {
		_, err := p.Discard(2)
		return err
	}
	_, err := p.readPastComment()
	return cutShort(err)
}

func (p *netpbmReader) sample() (int, error) {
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
func (p *netpbmReader) readPastComment() (byte, error) {
	c, err := p.ReadByte()
	if c == '#' {
		for err == nil && c != '\n' && c != '\r' {
			c, err = p.ReadByte()
		}
	}
	return c, err
}

// readPastSpace reads the next byte that is not a space or in a comment.
func (p *netpbmReader) readPastSpace() (byte, error) {
	c, err := p.readPastComment()
	for err == nil && (c == ' ' || '\t' <= c && c <= '\r') {
		c, err = p.readPastComment()
	}
	return c, err
}

// number reads up to the end of the next decimal number.
func (p *netpbmReader) number() (int, error) {
	c, err := p.readPastSpace()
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
