package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/gif"  // a format that maps come in
	_ "image/jpeg" // likewise
	_ "image/png"  // likewise

	_ "golang.org/x/image/bmp" // likewise

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// readImage makes walls of the pixels that look dark on a white page.
func readImage(data []byte, options Options) (*Map, error) {
	grid, err := decodePixels(data, func(grey, alpha uint8) byte {
		ink := int(255-grey) * int(alpha) / 255
		if dark := ink > 127; dark != options.Invert {
			return 0
		}
		return 1
	})
	if err != nil {
		return nil, err
	}
	return &Map{Grid: grid, Format: Image}, nil
}

// decodePixels makes a grid of each pixel's value. As in ROS, a colour's grey is
// the mean of its channels.
func decodePixels(data []byte, value func(grey, alpha uint8) byte) (*pb.Grid, error) {
	picture, err := decodeWithinLimit(data)
	if err != nil {
		return nil, err
	}
	bounds := picture.Bounds()
	values := make([]byte, 0, bounds.Dx()*bounds.Dy())
	pixelAt := pixelReader(picture)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			c := pixelAt(x, y)
			values = append(values, value(uint8((int(c.R)+int(c.G)+int(c.B)+1)/3), c.A))
		}
	}
	return client.Cells(bounds.Dx(), bounds.Dy(), values), nil
}

func decodeWithinLimit(data []byte) (image.Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New("the image is not a PNG, PGM, BMP, GIF or JPEG")
	}
	if err != nil {
		return nil, fmt.Errorf("reading the image: %w", err)
	}
	if err := CheckSize(int64(config.Width), int64(config.Height)); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("reading the image: %w", err)
	}
	// A GIF's first frame can be smaller than its header says.
	return picture, CheckSize(int64(picture.Bounds().Dx()), int64(picture.Bounds().Dy()))
}

// pixelReader avoids At, which allocates for each pixel, where it can.
func pixelReader(picture image.Image) func(x, y int) color.NRGBA {
	if straight, ok := picture.(*image.NRGBA); ok {
		return straight.NRGBAAt
	}
	return func(x, y int) color.NRGBA {
		if direct, ok := picture.(image.RGBA64Image); ok {
			if c := direct.RGBA64At(x, y); c.A == 0xffff {
				return color.NRGBA{R: uint8(c.R >> 8), G: uint8(c.G >> 8), B: uint8(c.B >> 8), A: 255}
			}
		}
		return color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
	}
}
