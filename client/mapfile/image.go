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
	"io"
	"iter"

	_ "golang.org/x/image/bmp" // likewise

	"example.com/gridpath/client"
	"example.com/gridpath/client/internal/raster"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// maxImageHeaderBytes is room for the profiles and thumbnails before a JPEG's size.
const maxImageHeaderBytes = 16 << 20

// readImage makes walls of the pixels that look dark on a white page, unless
// the image is a ROS map's, whose light grey is not open ground.
func readImage(r io.Reader, options Options) (*Map, error) {
	picture, err := decodeImage(r, options.Guard)
	if err != nil {
		return nil, err
	}
	if greys := countGreys(picture); greys.looksSavedByROS() {
		// These are the thresholds that the savers' greys were chosen for.
		usual := &rosFile{mode: "trinary", free: 0.196, occupied: 0.65, negate: options.Invert}
		return usual.occupancyMap(Image, picture, greys, options), nil
	}
	if options.Unknown != 0 {
		return nil, errNoUnknownSpace
	}
	return &Map{Format: Image, Grid: gridOf(picture, func(grey, alpha uint8) byte {
		ink := int(255-grey) * int(alpha) / 255
		if dark := ink > 127; dark != options.Invert {
			return 0
		}
		return 1
	})}, nil
}

// decodeImage checks an image's size before it allocates for it.
func decodeImage(r io.Reader, guard Guard) (image.Image, error) {
	var header bytes.Buffer
	config, _, err := image.DecodeConfig(io.TeeReader(&cappedReader{Reader: r, what: "the header", limit: maxImageHeaderBytes}, &header))
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New("the image is not a PNG, PBM, PGM, PPM, BMP, GIF or JPEG")
	}
	if err != nil {
		return nil, fmt.Errorf("reading the image: %w", err)
	}
	if err := raster.Admit(guard, int64(config.Width), int64(config.Height), bytesPerPixel(config.ColorModel)); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(&cappedReader{Reader: io.MultiReader(&header, r), what: "the file", limit: maxFileBytes})
	if err != nil {
		return nil, fmt.Errorf("reading the image: %w", err)
	}
	// A GIF's first frame can be smaller than its header says.
	return picture, CheckSize(int64(picture.Bounds().Dx()), int64(picture.Bounds().Dy()))
}

// bytesPerPixel allows for an interlaced PNG's passes, or a progressive JPEG's coefficients, and the cell.
func bytesPerPixel(model color.Model) int64 {
	if _, hasPalette := model.(color.Palette); hasPalette || model == color.GrayModel {
		return 9
	}
	return 25
}

func gridOf(picture image.Image, value func(grey, alpha uint8) byte) *pb.Grid {
	bounds := picture.Bounds()
	values := make([]byte, 0, bounds.Dx()*bounds.Dy())
	for grey, alpha := range pixels(picture) {
		values = append(values, value(grey, alpha))
	}
	return client.Cells(bounds.Dx(), bounds.Dy(), values)
}

// pixels yields each pixel's grey and alpha, row by row.
func pixels(picture image.Image) iter.Seq2[uint8, uint8] {
	return func(yield func(grey, alpha uint8) bool) {
		bounds, pixelAt := picture.Bounds(), pixelReader(picture)
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			for x := bounds.Min.X; x < bounds.Max.X; x++ {
				if c := pixelAt(x, y); !yield(luma(c.R, c.G, c.B), c.A) {
					return
				}
			}
		}
	}
}

// luma has Rec. 601's weights in 1024ths, as in GraphicsMagick, which Nav2 reads with.
func luma(red, green, blue uint8) uint8 {
	return uint8((306*int(red) + 601*int(green) + 117*int(blue)) >> 10)
}

// pixelReader avoids At, which allocates for each pixel, where it can.
func pixelReader(picture image.Image) func(x, y int) color.NRGBA {
	switch picture := picture.(type) {
	case *image.NRGBA:
		return picture.NRGBAAt
	case *image.Gray:
		return func(x, y int) color.NRGBA {
			grey := picture.Pix[picture.PixOffset(x, y)]
			return color.NRGBA{R: grey, G: grey, B: grey, A: 255}
		}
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
