package render

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/pathfind"
	"example.com/gridpath/server/pathfindpb"
)

// A Screen draws a search as text that fits a terminal.
//
// A tile takes two characters, which makes it about square. Where it would show
// more of the map, a tile takes one character or, with colour, half of one.
type Screen struct {
	search            *Search
	colored           bool
	narrow            bool
	staggered         bool         // hexes lie as they should
	ends, path, links map[int]look // by tile
	xterm             nearest
}

// A look is how one tile appears. Its glyph alone is enough to tell what it is.
type look struct {
	glyph string
	color color.RGBA
}

// Screen fits the search so far into cols × rows characters. If colored, it
// uses the escape sequences of a 256-colour terminal, and otherwise only ASCII.
func (s *Search) Screen(cols, rows int, colored bool) *Screen {
	if s.board.outline.WrapCols {
		cols -= 2
	}
	if s.board.outline.WrapRows {
		rows -= 2
	}
	wide, narrow := s.board.spanToFit(cols/2, rows), s.board.spanToFit(cols, rows)
	if colored {
		narrow = s.board.spanToFit(cols, 2*rows)
	}
	screen := &Screen{search: s.shrunk(min(wide, narrow)), colored: colored, narrow: narrow < wide, xterm: newNearest(xtermColors())}
	screen.staggered = wide == 1 && (s.board.shiftsRows() && 2*s.board.cols < cols || s.board.shiftsCols() && 2*s.board.rows < rows && 4*s.board.cols <= cols)
	screen.ends, screen.path, screen.links = map[int]look{}, map[int]look{}, map[int]look{}
	for _, link := range s.board.links {
		screen.mark(screen.links, []*pb.Cell{{Row: int32(link.To.Row), Col: int32(link.To.Col)}}, look{"< ", joinColor})
	}
	for _, link := range s.board.links {
		screen.mark(screen.links, []*pb.Cell{{Row: int32(link.From.Row), Col: int32(link.From.Col)}}, look{"> ", joinColor})
	}
	screen.mark(screen.path, s.pathCells(), look{"* ", pathColor})
	screen.mark(screen.ends, goalsOf(s.query), look{"G ", goalTileColor})
	screen.mark(screen.ends, present(s.query.GetStart()), look{"S ", pathColor})
	return screen
}

// pathCells returns those under the result's line or, if it has none, those of its path.
func (s *Search) pathCells() (cells []*pb.Cell) {
	if len(s.result.GetPoints()) == 0 {
		return s.result.GetPath()
	}
	open := func(c pathfind.Cell) bool {
		i, ok := s.board.tileAt(int32(c.Row), int32(c.Col))
		return ok && (s.board.span > 1 || !s.board.mostlyClosed(i))
	}
	for c := range pathfind.CellsUnder(pathfindpb.Points(s.result.GetPoints()), open) {
		cells = append(cells, &pb.Cell{Row: int32(c.Row), Col: int32(c.Col)})
	}
	return cells
}

func (s *Screen) mark(marks map[int]look, cells []*pb.Cell, l look) {
	for _, cell := range cells {
		if i, ok := s.search.board.tileAt(cell.GetRow(), cell.GetCol()); ok {
			marks[i] = l
		}
	}
}

// Span gives the number of cells along one side of a tile.
func (s *Screen) Span() int { return s.search.board.span }

// Lines draws the search after a step, with the path if that is the last step.
// It highlights the cell at cursor, unless that is nil.
func (s *Screen) Lines(step uint32, cursor *pb.Cell) []string {
	b := s.search.board
	looks := make([]look, len(b.tiles))
	for i := range looks {
		looks[i] = s.look(step, i)
	}
	if i, ok := b.tileAt(cursor.GetRow(), cursor.GetCol()); ok && cursor != nil {
		looks[i] = look{"@ ", pathColor}
	}
	rows := slices.Collect(slices.Chunk(looks, b.cols))
	if s.staggered {
		rows = s.stagger(rows)
	}
	var lines []string
	width := s.width(rows[0])
	for len(rows) > 0 {
		var upper, lower []look
		upper, rows = rows[0], rows[1:]
		if s.narrow && s.colored && len(rows) > 0 {
			lower, rows = rows[0], rows[1:]
		}
		lines = append(lines, s.line(upper, lower))
	}
	return s.withSeams(lines, width)
}

func (s *Screen) width(row []look) (characters int) {
	if s.narrow {
		return len(row)
	}
	for _, l := range row {
		characters += len(l.glyph)
	}
	return characters
}

// stagger shifts rows of hexes by a character. Shifted columns take two lines and four
// characters a hex, so that they can move by a line.
func (s *Screen) stagger(rows [][]look) [][]look {
	b := s.search.board
	if b.shiftsRows() {
		for i, row := range rows {
			rows[i] = slices.Insert(slices.Clip(row), (1-b.shift(i))*len(row), look{" ", paper})
		}
		return rows
	}
	lines := make([][]look, 2*b.rows+1)
	for y := range lines {
		for col := range b.cols {
			l := look{"    ", paper}
			if half := y - b.shift(col); inRange(half, 2*b.rows) {
				l = rows[half/2][col]
				switch {
				case l.glyph == "##":
					l.glyph = "####"
				case half%2 == 0:
					l.glyph = " " + l.glyph + " "
				default:
					l.glyph = "    "
				}
			}
			lines[y] = append(lines[y], l)
		}
	}
	return lines
}

// withSeams draws a line beside each edge that wraps.
func (s *Screen) withSeams(lines []string, width int) []string {
	outline := s.search.board.outline
	if outline.WrapRows {
		seam := []string{strings.Repeat("-", width)}
		lines = slices.Concat(seam, lines, seam)
	}
	for i, line := range lines {
		if outline.WrapCols {
			lines[i] = "|" + line + "|"
		}
	}
	return lines
}

func (s *Screen) look(step uint32, i int) look {
	if l, ok := s.ends[i]; ok {
		return l
	}
	if l, ok := s.path[i]; ok && step >= s.search.steps {
		return l
	}
	if l, ok := s.links[i]; ok {
		return l
	}
	l := look{"  ", s.search.colorAt(step, i)}
	if s.colored {
		return l
	}
	switch v, b := s.search.visits[i], s.search.board; {
	case b.mostlyClosed(i):
		l.glyph = closedGlyph(b.tiles[i])
	case v.expanded <= step:
		l.glyph = ". "
	case v.discovered <= step:
		l.glyph = "o "
	case b.shade(i) >= 0.5:
		l.glyph = "~ "
	}
	return l
}

// closedGlyph stands for whichever kind of closed cell a tile has most of.
func closedGlyph(t tile) string {
	switch max(t.walls, t.noRoom, t.occupied) {
	case t.walls:
		return "##"
	case t.occupied:
		return "x "
	}
	return "::"
}

// line draws a row of tiles or, in half blocks, two. It sets a colour only where it changes.
func (s *Screen) line(upper, lower []look) string {
	var line strings.Builder
	const foreground, background = 38, 48
	current := map[int]int{}
	set := func(layer int, c color.RGBA) {
		if code := firstXtermColor + int(s.xterm.index(c)); code != current[layer] {
			current[layer] = code
			fmt.Fprintf(&line, "\x1b[%d;5;%dm", layer, code)
		}
	}
	for col, l := range upper {
		switch {
		case s.narrow && s.colored:
			set(foreground, l.color)
			if lower != nil {
				set(background, lower[col].color)
			}
			l.glyph = "▀"
		case s.narrow:
			l.glyph = l.glyph[:1]
		case s.colored:
			set(foreground, paper)
			set(background, l.color)
		}
		line.WriteString(l.glyph)
	}
	if s.colored {
		line.WriteString("\x1b[m")
	}
	return line.String()
}

// firstXtermColor follows the sixteen colours that differ from theme to theme.
const firstXtermColor = 16

// xtermColors lists the rest: a cube with six levels a side, then 24 greys.
func xtermColors() color.Palette {
	levels := [6]uint8{0, 95, 135, 175, 215, 255}
	var palette color.Palette
	for i := range 6 * 6 * 6 {
		palette = append(palette, color.RGBA{levels[i/36], levels[i/6%6], levels[i%6], 0xff})
	}
	for i := range 24 {
		palette = append(palette, color.Gray{uint8(8 + 10*i)})
	}
	return palette
}
