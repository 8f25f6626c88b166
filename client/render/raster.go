package render

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"slices"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var captionFont = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(goregular.TTF) })

func (p *picture) writePNG(w io.Writer) error {
	img := image.NewRGBA(p.bounds())
	if err := p.paint(img); err != nil {
		return err
	}
	return png.Encode(w, img)
}

// paint covers all of img, which has the picture's bounds.
func (p *picture) paint(img *image.RGBA) error {
	fill(img, img.Rect, paper)
	p.paintTiles(img)
	mask := image.NewAlpha(img.Rect)
	for _, s := range p.strokes {
		clear(mask.Pix)
		s.paint(img, mask)
	}
	return p.paintCaption(img)
}

func (p *picture) paintTiles(img *image.RGBA) {
	if p.showsHexes() {
		p.paintHexes(img)
		return
	}
	area := p.area()
	for r, c := range runs(p.board, p.color) {
		corner := area.Min.Add(image.Pt(r.col, r.row).Mul(p.zoom))
		fill(img, image.Rect(0, 0, r.length*p.zoom, p.zoom).Add(corner), c)
	}
	if p.zoom < gridLineZoom {
		return
	}
	ink := image.NewUniform(color.NRGBA{wallColor.R, wallColor.G, wallColor.B, uint8(math.Round(255 * gridLineOpacity))})
	for x := area.Min.X; x <= area.Max.X; x += p.zoom {
		draw.Draw(img, image.Rect(x, area.Min.Y, x+1, area.Max.Y), ink, image.Point{}, draw.Over)
	}
	for y := area.Min.Y; y <= area.Max.Y; y += p.zoom {
		draw.Draw(img, image.Rect(area.Min.X, y, area.Max.X, y+1), ink, image.Point{}, draw.Over)
	}
}

// paintCaption writes the caption on the left and, if there is room, the scale on the right.
func (p *picture) paintCaption(img *image.RGBA) error {
	typeface, err := captionFont()
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: captionSize, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return err
	}
	y := p.baseline()
	pen := font.Drawer{Dst: img, Src: image.NewUniform(wallColor), Face: face, Dot: fixed.P(border, y)}
	pen.DrawString(p.caption)
	if p.scale == nil {
		return nil
	}
	const gap, swatch = 6, 3
	const bar = (rampSteps + 1) * swatch
	left := img.Rect.Dx() - border - bar - 2*gap - pen.MeasureString(p.scale.low+p.scale.high).Ceil()
	if left < pen.Dot.X.Ceil()+border {
		return nil
	}
	pen.Dot = fixed.P(left, y)
	pen.DrawString(p.scale.low)
	x := pen.Dot.X.Ceil() + gap
	for _, c := range rampColors {
		fill(img, image.Rect(x, y-10, x+swatch, y), c)
		x += swatch
	}
	pen.Dot = fixed.P(x+gap, y)
	pen.DrawString(p.scale.high)
	return nil
}

func fill(img *image.RGBA, r image.Rectangle, c color.RGBA) {
	// Most are a few pixels, for which draw.Draw takes far longer to set up than to paint.
	r = r.Intersect(img.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for pixel := range slices.Chunk(rowOf(img, r, y), bytesPerPixel) {
			pixel[0], pixel[1], pixel[2], pixel[3] = c.R, c.G, c.B, c.A
		}
	}
}

const bytesPerPixel = 4

// rowOf returns the bytes of one row of a rectangle.
func rowOf(img *image.RGBA, r image.Rectangle, y int) []byte {
	return img.Pix[img.PixOffset(r.Min.X, y):][:bytesPerPixel*r.Dx()]
}

// paint gathers all the lines in a blank mask, so that no seam shows where they meet.
func (s stroke) paint(img *image.RGBA, mask *image.Alpha) {
	var touched image.Rectangle
	for _, line := range s.lines {
		for i, to := range line {
			touched = touched.Union(cover(mask, line[max(i-1, 0)], to, s.width/2))
		}
	}
	draw.DrawMask(img, touched, image.NewUniform(s.color), image.Point{}, mask, touched.Min, draw.Over)
}

// cover marks the pixels within radius of a segment, with a soft edge, and
// returns a box around them.
func cover(mask *image.Alpha, from, to point, radius float64) image.Rectangle {
	box := image.Rect(int(from.x), int(from.y), int(to.x), int(to.y)).Inset(-int(radius) - 2).Intersect(mask.Rect)
	dx, dy := to.x-from.x, to.y-from.y
	lengthSquared := max(dx*dx+dy*dy, 1e-9)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			px, py := float64(x)+0.5-from.x, float64(y)+0.5-from.y
			along := min(max((px*dx+py*dy)/lengthSquared, 0), 1)
			if inside := radius + 0.5 - math.Hypot(px-along*dx, py-along*dy); inside > 0 {
				alpha := &mask.Pix[mask.PixOffset(x, y)]
				*alpha = max(*alpha, uint8(255*min(inside, 1)))
			}
		}
	}
	return box
}
