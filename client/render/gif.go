package render

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"slices"
)

const (
	animationSide = 1024 // pixels
	searchFrames  = 72
	pathFrames    = 16

	// Times, in hundredths of a second.
	searchTime   = 500
	slowestDelay = 40
	pathDelay    = 4
	endDelay     = 250
)

// WriteGIF animates the search, then draws the path. However long the search
// was, the GIF has fewer than 90 frames and loops in under ten seconds.
func (s *Search) WriteGIF(ctx context.Context, w io.Writer) error {
	frames := s.frames()
	film, err := newFilm(frames[0].picture(), frames[len(frames)-1].picture())
	if err != nil {
		return err
	}
	for _, frame := range frames {
		if err := cmp.Or(ctx.Err(), film.add(frame.picture(), frame.delay)); err != nil {
			return err
		}
	}
	return gif.EncodeAll(w, &film.GIF)
}

// A frame is one moment of a search, with as much of the path as is drawn by then.
type frame struct {
	search       *Search
	step         uint32
	shown, parts int
	delay        int
}

func (f frame) picture() *picture { return f.search.pictureAt(f.step, f.shown, f.parts, animationSide) }

func (s *Search) frames() []frame {
	var frames []frame
	n := uint64(min(s.steps, searchFrames))
	for i := range n {
		frames = append(frames, frame{s, uint32(uint64(s.steps) * i / n), 0, 1, min(searchTime/int(n), slowestDelay)})
	}
	strides := min(len(s.result.GetPath()), pathFrames)
	if len(s.result.GetPoints()) > 1 {
		strides = pathFrames
	}
	for i := range strides {
		frames = append(frames, frame{s, s.steps, i, strides, pathDelay})
	}
	return append(frames, frame{s, s.steps, 1, 1, endDelay})
}

// A film is a GIF in which each frame holds only the pixels that changed.
type film struct {
	gif.GIF
	palette      color.Palette // the colours, then transparent
	colors       nearest
	canvas, seen *image.RGBA
}

// newFilm chooses the palette from some sample pictures.
func newFilm(samples ...*picture) (*film, error) {
	bounds := samples[0].bounds()
	f := &film{canvas: image.NewRGBA(bounds), seen: image.NewRGBA(bounds)}
	uses := map[color.RGBA]int{}
	for _, p := range samples {
		if err := p.paint(f.canvas); err != nil {
			return nil, err
		}
		for y := range bounds.Dy() {
			for x := range bounds.Dx() {
				uses[f.canvas.RGBAAt(x, y)]++
			}
		}
	}
	colors := choosePalette(uses)
	f.colors, f.palette = newNearest(colors), append(slices.Clone(colors), color.Transparent)
	f.Config = image.Config{ColorModel: f.palette, Width: bounds.Dx(), Height: bounds.Dy()}
	return f, nil
}

// choosePalette takes the colours that carry a meaning, then the most used.
func choosePalette(uses map[color.RGBA]int) color.Palette {
	palette := color.Palette{paper, wallColor, pathColor, frontierColor, joinColor}
	for i := 1; i < 8; i++ { // the soft edges of letters and of the path
		palette = append(palette, mix(paper, wallColor, float64(i)/8), mix(paper, pathColor, float64(i)/8))
	}
	popular := slices.SortedFunc(maps.Keys(uses), func(a, b color.RGBA) int {
		return cmp.Or(uses[b]-uses[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	for _, c := range popular[:min(len(popular), 255-len(palette))] {
		palette = append(palette, c)
	}
	return palette
}

func (f *film) add(p *picture, delay int) error {
	if err := p.paint(f.canvas); err != nil {
		return err
	}
	changes := image.NewPaletted(f.changed(), f.palette)
	transparent := uint8(len(f.palette) - 1)
	for y := changes.Rect.Min.Y; y < changes.Rect.Max.Y; y++ {
		for x := changes.Rect.Min.X; x < changes.Rect.Max.X; x++ {
			index := transparent
			if c := f.canvas.RGBAAt(x, y); c != f.seen.RGBAAt(x, y) {
				index = f.colors.index(c)
			}
			changes.SetColorIndex(x, y, index)
		}
	}
	f.Image, f.Delay, f.Disposal = append(f.Image, changes), append(f.Delay, delay), append(f.Disposal, gif.DisposalNone)
	f.canvas, f.seen = f.seen, f.canvas
	return nil
}

// changed gives a box around the pixels that differ from the last frame's.
// A frame cannot be empty, so it has at least one pixel.
func (f *film) changed() image.Rectangle {
	var box image.Rectangle
	for y := range f.canvas.Rect.Dy() {
		now, before := rowOf(f.canvas, f.canvas.Rect, y), rowOf(f.seen, f.seen.Rect, y)
		if bytes.Equal(now, before) {
			continue
		}
		first, last := 0, len(now)-1
		for now[first] == before[first] {
			first++
		}
		for now[last] == before[last] {
			last--
		}
		box = box.Union(image.Rect(first/bytesPerPixel, y, last/bytesPerPixel+1, y+1))
	}
	if box.Empty() {
		return image.Rect(0, 0, 1, 1)
	}
	return box
}
