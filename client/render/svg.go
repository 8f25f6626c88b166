package render

import (
	"bufio"
	"fmt"
	"html"
	"image/color"
	"io"
)

func (p *picture) writeSVG(w io.Writer) error {
	out := bufio.NewWriter(w) // keeps the first error for Flush
	size := p.bounds().Size()
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" fill="none">`+"\n", size.X, size.Y)
	fmt.Fprintf(out, "<title>%s</title>\n", html.EscapeString(p.caption))
	fmt.Fprintf(out, `<rect width="100%%" height="100%%" fill="%s"/>`+"\n", hex(paper))
	if p.showsHexes() {
		p.writeHexes(out)
	} else {
		p.writeSquares(out)
	}
	for _, s := range p.strokes {
		s.writeSVG(out)
	}
	fmt.Fprintf(out, `<text x="%d" y="%d" font-family="sans-serif" font-size="%d" fill="%s">%s</text>`+"\n</svg>\n",
		border, p.baseline(), captionSize, hex(wallColor), html.EscapeString(p.caption))
	return out.Flush()
}

// writeSquares draws over a floor of the lightest ground.
func (p *picture) writeSquares(out io.Writer) {
	origin := p.area().Min
	fmt.Fprintf(out, `<g transform="translate(%d %d) scale(%d)" shape-rendering="crispEdges">`+"\n", origin.X, origin.Y, p.zoom)
	fmt.Fprintf(out, `<rect width="%d" height="%d" fill="%s"/>`+"\n", p.cols, p.rows, hex(lightGround))
	var fills fills
	for r, c := range runs(p.board, p.color) {
		if c != lightGround {
			fills.add(c, "M%d %dh%dv1h-%[3]dz", r.col, r.row, r.length)
		}
	}
	fills.write(out)
	if p.zoom >= gridLineZoom {
		p.writeGridLines(out)
	}
	fmt.Fprintln(out, "</g>")
}

// fills gathers outlines, to write one element for each colour.
type fills struct {
	order    []color.RGBA
	outlines map[color.RGBA][]byte
}

func (f *fills) add(c color.RGBA, format string, args ...any) {
	if f.outlines == nil {
		f.outlines = map[color.RGBA][]byte{}
	}
	if f.outlines[c] == nil {
		f.order = append(f.order, c)
	}
	f.outlines[c] = fmt.Appendf(f.outlines[c], format, args...)
}

func (f *fills) write(out io.Writer) {
	for _, c := range f.order {
		fmt.Fprintf(out, `<path fill="%s" d="%s"/>`+"\n", hex(c), f.outlines[c])
	}
}

func (p *picture) writeGridLines(out io.Writer) {
	fmt.Fprintf(out, `<path stroke="%s" stroke-opacity="%g" stroke-width="%.3g" d="`, hex(wallColor), gridLineOpacity, 1/float64(p.zoom))
	for col := range p.cols + 1 {
		fmt.Fprintf(out, "M%d 0v%d", col, p.rows)
	}
	for row := range p.rows + 1 {
		fmt.Fprintf(out, "M0 %dh%d", row, p.cols)
	}
	fmt.Fprintln(out, `"/>`)
}

func (s stroke) writeSVG(out io.Writer) {
	fmt.Fprintf(out, `<path stroke="%s" stroke-width="%.3g" stroke-linecap="round" stroke-linejoin="round" d="`, hex(s.color), s.width)
	for _, line := range s.lines {
		fmt.Fprintf(out, "M%.5g %.5g", line[0].x, line[0].y)
		for _, to := range line[min(1, len(line)-1):] { // a dot is a line to itself
			fmt.Fprintf(out, "L%.5g %.5g", to.x, to.y)
		}
	}
	fmt.Fprintln(out, `"/>`)
}
