// Package tiled reads the maps of the Tiled editor, and says which cells are walls.
package tiled

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/gridpath/client/internal/raster"
)

// The types here decode from both TMX and JSON, which name most things alike.

type document struct {
	XMLName      xml.Name  `json:"-"`
	Orientation  string    `xml:"orientation,attr"`
	StaggerAxis  string    `xml:"staggeraxis,attr"`
	StaggerIndex string    `xml:"staggerindex,attr"`
	Width        int32     `xml:"width,attr"`
	Height       int32     `xml:"height,attr"`
	TileWidth    float64   `xml:"tilewidth,attr"`
	TileHeight   float64   `xml:"tileheight,attr"`
	Infinite     flag      `xml:"infinite,attr"`
	Tilesets     []tileset `xml:"tileset"`
	Layers       []layer   `xml:",any"`
}

type layer struct {
	XMLName xml.Name `json:"-"`
	Type    string   `xml:"-"`
	Name    string   `xml:"name,attr"`
	OffsetX float64  `xml:"offsetx,attr"`
	OffsetY float64  `xml:"offsety,attr"`
	Class   string   `xml:"class,attr"`

	Properties properties `xml:"properties>property"`
	Layers     []layer    `xml:",any"`
	Objects    []object   `xml:"object"`

	// JSON has these beside its data, and TMX within it.
	Encoding    string  `xml:"-"`
	Compression string  `xml:"-"`
	Chunks      []chunk `xml:"-"`
	Data        data    `xml:"data"`
}

// kind returns TMX's name for the layer's type.
func (l *layer) kind() string {
	return strings.TrimPrefix(cmp.Or(l.XMLName.Local, l.Type), "tile")
}

type data struct {
	Encoding    string  `xml:"encoding,attr"`
	Compression string  `xml:"compression,attr"`
	Chunks      []chunk `xml:"chunk"`
	Text        string  `xml:",chardata"`
	Tiles       []struct {
		GID uint32 `xml:"gid,attr"`
	} `xml:"tile"`
}

// UnmarshalJSON takes base64, or an array, whose inside is CSV.
func (d *data) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		return json.Unmarshal(text, &d.Text)
	}
	d.Encoding, d.Text = "csv", string(text[1:len(text)-1])
	return nil
}

type chunk struct {
	X, Y, Width, Height int32
	Data                data
}

func (c *chunk) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	var element struct {
		X      int32 `xml:"x,attr"`
		Y      int32 `xml:"y,attr"`
		Width  int32 `xml:"width,attr"`
		Height int32 `xml:"height,attr"`
		data
	}
	err := decoder.DecodeElement(&element, &start)
	*c = chunk{element.X, element.Y, element.Width, element.Height, element.data}
	return err
}

type tileset struct {
	XMLName    xml.Name   `json:"-"`
	FirstGID   uint32     `xml:"firstgid,attr"`
	Source     string     `xml:"source,attr"`
	Properties properties `xml:"properties>property"`
	Tiles      tiles      `xml:"tile"`
	// OldProperties is where JSON had each tile's, before Tiled 1.2.
	OldProperties map[uint32]properties `xml:"-" json:"tileproperties"`
	Alignment     string                `xml:"objectalignment,attr" json:"objectalignment"`
}

type tile struct {
	ID         uint32     `xml:"id,attr"`
	Type       string     `xml:"type,attr"`
	Class      string     `xml:"class,attr"`
	Properties properties `xml:"properties>property"`
	Shapes     layer      `xml:"objectgroup" json:"objectgroup"`
}

type tiles []tile

// UnmarshalJSON also takes an object by id, as before Tiled 1.2.
func (t *tiles) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return json.Unmarshal(text, (*[]tile)(t))
	}
	var byID map[uint32]tile
	err := json.Unmarshal(text, &byID)
	for id, one := range byID {
		one.ID = id
		*t = append(*t, one)
	}
	return err
}

type object struct {
	Type       string     `xml:"type,attr"`
	Class      string     `xml:"class,attr"`
	Template   string     `xml:"template,attr"`
	GID        uint32     `xml:"gid,attr"`
	X          float64    `xml:"x,attr"`
	Y          float64    `xml:"y,attr"`
	Width      float64    `xml:"width,attr"`
	Height     float64    `xml:"height,attr"`
	Rotation   float64    `xml:"rotation,attr"`
	Ellipse    flag       `xml:"ellipse"`
	Polygon    points     `xml:"polygon"`
	Polyline   points     `xml:"polyline"`
	Properties properties `xml:"properties>property"`
}

// A flag is true, 1, or an element that is there.
type flag bool

func (f *flag) UnmarshalJSON(text []byte) error {
	*f = string(text) == "true" || string(text) == "1"
	return nil
}

func (f *flag) UnmarshalXML(decoder *xml.Decoder, _ xml.StartElement) error {
	*f = true
	return decoder.Skip()
}

type point struct{ X, Y float64 }

type points []point

func (p *points) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Points string `xml:"points,attr"`
	}
	if err := decoder.DecodeElement(&element, &start); err != nil {
		return err
	}
	for pair := range strings.FieldsSeq(element.Points) {
		first, second, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(first, 64)
		y, errY := strconv.ParseFloat(second, 64)
		if errX != nil || errY != nil {
			return fmt.Errorf("%.40q is not a point", pair)
		}
		*p = append(*p, point{x, y})
	}
	return nil
}

type property struct {
	Name  string `xml:"name,attr"`
	Value scalar `xml:"value,attr"`
}

// A scalar is a value of any type, as text.
type scalar string

func (s *scalar) UnmarshalJSON(text []byte) error {
	*s = scalar(strings.Trim(string(text), `"`))
	return nil
}

type properties []property

// UnmarshalJSON also takes an object by name, as before Tiled 1.2.
func (p *properties) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return json.Unmarshal(text, (*[]property)(p))
	}
	var byName map[string]scalar
	err := json.Unmarshal(text, &byName)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		*p = append(*p, property{name, byName[name]})
	}
	return err
}

// maxParts bounds memory, as a few characters can stand for a layer of hundreds of bytes.
const maxParts = 1 << 21

// Decoding takes at most this much memory for each byte of text, and for each part.
const (
	textCopies = 16
	partBytes  = 1 << 10
)

// countParts counts XML's tags, or JSON's values other than tiles.
func countParts(text string) (parts int) {
	if strings.HasPrefix(text, "<") {
		return strings.Count(text, "<")
	}
	for piece := range strings.SplitSeq(text, `"data"`) {
		if tiles, isArray := strings.CutPrefix(strings.TrimLeft(piece, ": \t\r\n"), "["); isArray {
			piece = strings.TrimLeft(tiles, "0123456789, \t\r\n")
		}
		parts += strings.Count(piece, ",")
	}
	return parts
}

// decode reads UTF-8 that is XML or JSON.
func decode(r io.Reader, into any, guard raster.Guard) error {
	var whole strings.Builder
	if _, err := io.Copy(&whole, r); err != nil {
		return err
	}
	text := whole.String()
	trimmed := strings.TrimSpace(text)
	parts := countParts(trimmed)
	if parts > maxParts {
		return fmt.Errorf("the file is past the limit of %d elements: save its layers as CSV or base64", maxParts)
	}
	if err := raster.Reserve(guard, textCopies*int64(len(text))+partBytes*int64(parts)); err != nil {
		return err
	}
	switch {
	case strings.HasPrefix(trimmed, "<"):
		decoder := xml.NewDecoder(strings.NewReader(text))
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		return decoder.Decode(into)
	case !strings.HasPrefix(trimmed, "{"):
		return errors.New("the file is neither Tiled's XML nor its JSON")
	}
	err := json.NewDecoder(strings.NewReader(text)).Decode(into)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("JSON syntax error on line %d: %w", 1+strings.Count(text[:min(int(fault.Offset), len(text))], "\n"), err)
	}
	if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be %.40s", strings.ToLower(fault.Field), fault.Value)
	}
	return err
}
