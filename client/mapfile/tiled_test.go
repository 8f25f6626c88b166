package mapfile_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
)

const orthogonal = `orientation="orthogonal" width="3" height="2" tilewidth="10" tileheight="10"`

func tmx(attributes string, parts ...string) string {
	return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map " + attributes + ">\n" + strings.Join(parts, "\n") + "\n</map>\n"
}

func tmj(layers string) string {
	return `{"height": 2, "infinite": false, "layers": [` + layers + `], "orientation": "orthogonal", "tileheight": 10, "tilewidth": 10, "width": 3}`
}

func csvLayer(name, tiles string, more ...string) string {
	return fmt.Sprintf(`<layer name="%s">%s<data encoding="csv">%s</data></layer>`, name, strings.Join(more, ""), tiles)
}

func property(name, value string) string {
	return fmt.Sprintf(`<properties><property name="%s" value="%s"/></properties>`, name, value)
}

func packed(compression string, tiles []uint32) string {
	var data bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "zlib":
		w = zlib.NewWriter(&data)
	case "gzip":
		w = gzip.NewWriter(&data)
	case "zstd":
		w, _ = zstd.NewWriter(&data)
	}
	plain, _ := binary.Append(nil, binary.LittleEndian, tiles)
	if w == nil {
		return base64.StdEncoding.EncodeToString(plain)
	}
	_, _ = w.Write(plain)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(data.Bytes())
}

// tiledEncodings all have the walls "[1 0 1] [0 1 1]". The last cell has flip bits and no tile.
func tiledEncodings() []string {
	const tiles = "0,2147483649,0,\n7,0,268435456"
	files := []string{
		tmx(orthogonal, csvLayer("walls", tiles)),
		tmx(orthogonal, `<layer name="walls"><data><tile/><tile gid="2147483649"/><tile/><tile gid="7"/><tile/><tile/></data></layer>`),
		tmx(orthogonal, csvLayer("ground", "1,1,1,1,1,1"), `<group name="house"><group name="inner">`+csvLayer("walls", tiles)+`</group></group>`),
		tmx(orthogonal, `<group name="walls">`+csvLayer("a", "0,1,0,0,0,0")+csvLayer("b", "0,0,0,1,0,0")+`</group>`),
		tmj(`{"type": "group", "layers": [{"type": "tilelayer", "name": "walls", "data": [` + tiles + `]}]}`),
		"-1,-2147483648,-1.0\n0,-1,-1\n",
	}
	for _, compression := range []string{"", "zlib", "gzip", "zstd"} {
		text := packed(compression, []uint32{0, 1<<31 | 1, 0, 7, 0, 1 << 28})
		files = append(files,
			tmx(orthogonal, fmt.Sprintf("<layer name=\"walls\"><data encoding=\"base64\" compression=\"%s\">\n  %s\n </data></layer>", compression, text)),
			tmj(fmt.Sprintf(`{"type": "tilelayer", "name": "walls", "encoding": "base64", "compression": "%s", "data": "%s"}`, compression, text)))
	}
	return files
}

var wallLayer = mapfile.Options{WallLayers: []string{"walls"}}

func TestEveryEncodingOfATiledLayer(t *testing.T) {
	for _, file := range tiledEncodings() {
		for saving, save := range savings {
			if saving == "no-break spaces" {
				continue // which XML and JSON forbid
			}
			if m, err := mapfile.Read(strings.NewReader(save(file)), wallLayer); err != nil || show(m) != "[1 0 1] [0 1 1]" {
				t.Errorf("%s, %s: got %v, %v", file, saving, m, err)
			}
		}
		if m, err := mapfile.Read(strings.NewReader(file), mapfile.Options{FloorLayers: []string{"walls"}}); err != nil || show(m) != "[0 1 0] [1 0 0]" {
			t.Errorf("%s as a floor: got %v, %v", file, m, err)
		}
	}
}

var tileset = `<tile id="0">` + property("Collides", "true") + `</tile>
<tile id="1">` + property("move_cost", "2.5") + `</tile>
<tile id="2"><objectgroup><object x="1" y="1" width="8" height="8"/></objectgroup></tile>
<tile id="3">` + property("isWalkable", "false") + `</tile>
<tile id="4" type="water">` + property("cost", "4") + `</tile>
<tile id="5">` + property("solid", "false") + `<objectgroup><object width="8" height="8"/></objectgroup></tile>`

func objects(shapes string) string {
	return tmx(orthogonal, `<objectgroup name="walls">`+shapes+`</objectgroup>`)
}

var tiledMeanings = []struct {
	name, file string
	options    mapfile.Options
	want       string
}{
	{"properties and shapes", tmx(orthogonal, `<tileset firstgid="10">`+tileset+`</tileset>`, csvLayer("a", "10,11,12,13,14,15")), mapfile.Options{}, "real [0 2.5 0] [0 4 1]"},
	{"a wall stays, and the top cost counts", tmx(orthogonal, `<tileset firstgid="1">`+tileset+`</tileset>`, csvLayer("a", "1,2,5,5,0,0"), csvLayer("b", "5,5,9,1,9,0")), mapfile.Options{}, "[0 4 4] [0 1 1]"},
	{"legend", tmx(orthogonal, `<tileset firstgid="1">`+tileset+`</tileset>`, csvLayer("a", "1,5,9,9,0,0")), mapfile.Options{Legend: legend{"water": 0, "1": 3, "": 7}}, "[3 0 1] [1 7 7]"},
	{"a layer's property", tmx(orthogonal, `<group name="g">`+property("collides", "true")+csvLayer("a", "1,0,0,0,0,1")+`</group>`), mapfile.Options{}, "[0 1 1] [1 1 0]"},
	{"a named layer alone", tmx(orthogonal, `<tileset firstgid="1" source="gone.tsx"/>`, csvLayer("a", "1,1,1,1,1,1"), csvLayer("walls", "0,0,0,0,0,1")), wallLayer, "[1 1 1] [1 1 0]"},
	{"an object's class", objects(`<object type="Wall" x="10" y="0" width="10" height="20"/><object type="spawn" width="30" height="20"/>`), mapfile.Options{}, "[1 0 1] [1 0 1]"},
	{"a thin rectangle", objects(`<object x="11" y="1" width="12" height="2"/><object x="5" y="15"><point/></object>`), wallLayer, "[1 0 0] [1 1 1]"},
	{"a turned rectangle", objects(`<object x="30" y="0" width="20" height="10" rotation="90"/>`), wallLayer, "[1 1 0] [1 1 0]"},
	{"a triangle", objects(`<object x="0" y="0"><polygon points="0,0 20,0 0,20"/></object>`), wallLayer, "[0 0 1] [0 1 1]"},
	{"a shape round the map", objects(`<object x="-50" y="-50" width="130" height="120"><ellipse/></object>`), wallLayer, "[0 0 0] [0 0 0]"},
	{"a line on a border", objects(`<object x="10" y="2"><polyline points="0,0 0,5"/></object>`), wallLayer, "[0 0 1] [1 1 1]"},
	{"a tile as an object", objects(`<object gid="1" x="10" y="10" width="10" height="10"/>`), wallLayer, "[1 0 1] [1 1 1]"},
	{"JSON's objects", tmj(`{"type": "objectgroup", "name": "walls", "offsetx": 10, "objects": [{"x": 0, "y": 0, "polygon": [{"x": 0, "y": 0}, {"x": 20, "y": 0}, {"x": 0, "y": 20}]}]}`), wallLayer, "[1 0 0] [1 0 1]"},
	{"old JSON", strings.Replace(tmj(`{"type": "tilelayer", "data": [1,2,3,0,0,0]}`), `"width"`,
		`"tilesets": [{"firstgid": 1, "tileproperties": {"0": {"collides": true}}, "tiles": {"2": {"type": "wall"}}}], "width"`, 1), mapfile.Options{}, "[0 1 0] [1 1 1]"},
	{"an export's tiles by number", "-1,0,5\n-2147483643,mud,-1\n", mapfile.Options{FloorLayers: []string{"a"}, Legend: legend{"5": 3, "mud": 9}}, "[0 1 3] [3 9 0]"},
}

func TestWhatTiledSaysOfWallsAndCosts(t *testing.T) {
	for _, c := range tiledMeanings {
		m, err := mapfile.Read(strings.NewReader(c.file), c.options)
		if err != nil || strings.ReplaceAll(show(m), "+Inf", "0") != c.want {
			t.Errorf("%s: got %v, %v; want %s", c.name, m, err, c.want)
		}
	}
}

func TestExternalTilesetsAreFoundBesideTheMap(t *testing.T) {
	folder := t.TempDir()
	others := []string{
		writeFile(t, folder, "a.tsx", "<tileset>"+tileset+"</tileset>"),
		writeFile(t, folder, "b.tsj", `{"tiles": [{"id": 1, "properties": [{"name": "cost", "type": "int", "value": 9}]}]}`),
	}
	level := tmx(orthogonal, `<tileset firstgid="1" source="C:\art\a.tsx"/><tileset firstgid="20" source="b.tsj"/>`, csvLayer("a", "1,5,20,21,0,0"))
	m, err := mapfile.Load(writeFile(t, folder, "level.tmx", level), mapfile.Options{})
	if err != nil || show(m) != "[0 4 1] [9 1 1]" || !slices.Equal(m.OtherFiles, others) {
		t.Fatalf("got %v, %v", m, err)
	}
}

func TestAnInfiniteHexMapKeepsItsNeighbours(t *testing.T) {
	for _, c := range []struct {
		axis, index string
		x, y        int
		want        pb.Layout
	}{
		{"y", "odd", -1, 0, pb.Layout_LAYOUT_HEX_ODD_ROWS},
		{"y", "odd", 0, -3, pb.Layout_LAYOUT_HEX_EVEN_ROWS},
		{"y", "even", 0, 2, pb.Layout_LAYOUT_HEX_EVEN_ROWS},
		{"x", "odd", 0, 1, pb.Layout_LAYOUT_HEX_ODD_COLS},
		{"x", "even", -2, 1, pb.Layout_LAYOUT_HEX_EVEN_COLS},
		{"x", "even", 5, 0, pb.Layout_LAYOUT_HEX_ODD_COLS},
	} {
		chunks := fmt.Sprintf(`<chunk x="%d" y="%d" width="2" height="2">0,0,0,1</chunk><chunk x="%d" y="%d" width="2" height="1">1,0</chunk>`, c.x-1, c.y-1, c.x+2, c.y+1)
		file := tmx(fmt.Sprintf(`orientation="hexagonal" infinite="1" staggeraxis="%s" staggerindex="%s"`, c.axis, c.index), csvLayer("walls", chunks))
		m, err := mapfile.Read(strings.NewReader(file), wallLayer)
		if err != nil || show(m) != "[0 1 1] [1 1 0]" || m.Grid.Layout != c.want || !strings.Contains(m.Notes[0], fmt.Sprintf("x %d, y %d", c.x, c.y)) {
			t.Errorf("%+v: got %v, %v", c, m, err)
		}
	}
}

func TestATiledMapThatSaysNothingListsItsLayers(t *testing.T) {
	file := tmx(orthogonal, csvLayer("ground", "1,1,1,1,1,1"), `<group name="house">`+csvLayer("Walls", "0,0,0,0,0,1")+`</group>`)
	for _, options := range []mapfile.Options{{}, wallLayer} {
		_, err := mapfile.Read(strings.NewReader(file), options)
		if !errors.Is(err, mapfile.ErrWhichLayer) || !strings.HasSuffix(err.Error(), "\n  \"ground\", with 6 tiles\n  \"house/Walls\", with 1 tile") {
			t.Errorf("got %v", err)
		}
	}
}

func TestFaultsInTiledMapsAreNamed(t *testing.T) {
	packedLayer := func(count int) string {
		return `<layer name="a"><data encoding="base64" compression="zlib">` + packed("zlib", make([]uint32, count)) + `</data></layer>`
	}
	for file, want := range map[string]string{
		tmx(orthogonal, csvLayer("a", "1,2,3")):        "has 3 tiles where its size needs 6",
		tmx(orthogonal, csvLayer("a", "1,x")):          `"x" is not a tile's number`,
		tmx(orthogonal, packedLayer(1<<16)):            "more than its size allows",
		tmx(orthogonal, "<layer>"):                     "line 4",
		tmj(strings.Repeat("0,", 1<<21)):               "2097152 elements",
		tmx(orthogonal, strings.Repeat("<a/>", 1<<21)): "2097152 elements",
		tmj("\n{,}"): "line 2",
		tmx(`orientation="staggered" width="1" height="1"`):                                 "staggered",
		tmx(orthogonal, `<tileset firstgid="1" source="."/>`, csvLayer("a", "1,1,1,1,1,1")): "no regular file",
		tmx(orthogonal, strings.Repeat("<group>", 40), strings.Repeat("</group>", 40)):      "nested",

		tmx(orthogonal, csvLayer("a", "1,1,1,1,1,1", property("solid", "top"))):                                                                              "not true or false",
		tmx(orthogonal, csvLayer("a", "1,1,1,1,1,1", property("cost", "0"))):                                                                                 "whether 0 is a wall",
		tmx(orthogonal, csvLayer("a", "1,1,1,1,1,1", property("cost", "-1"))):                                                                                "-1 is outside",
		objects(`<object type="wall" template="a.tx"/>`):                                                                                                     "template",
		tmx(`orientation="orthogonal" width="60000" height="60000"`, packedLayer(1)):                                                                         "past the limit",
		tmx(`orientation="orthogonal" width="16000" height="16000"`, packedLayer(1), packedLayer(1)):                                                         "layers together are past the limit",
		tmx(`orientation="orthogonal" infinite="1"`, csvLayer("a", `<chunk x="-99999" width="1" height="1">1</chunk><chunk width="1" height="1">1</chunk>`)): "past the limit",
	} {
		if _, err := mapfile.Read(strings.NewReader(file), mapfile.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: got %v, want %q", file, err, want)
		}
	}
}
