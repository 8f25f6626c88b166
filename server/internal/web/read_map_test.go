package web_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/gridpath/client/mapfile"
	pb "example.com/gridpath/gen/gridpath/v1"
	"example.com/gridpath/server/internal/limits/budget"
	"example.com/gridpath/server/internal/web"
)

type files map[string]string

const (
	rosKeys  = "\nresolution: 0.5\norigin: [1, 2, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.65\n"
	rosImage = "P2 3 2 255\n254 0 254\n254 205 254\n"
	tileset  = `<tileset name="t"><tile id="1"><properties><property name="solid" value="true"/></properties></tile></tileset>`
	ascHead  = "xllcorner 0\nyllcorner 0\ncellsize 1\n"
)

func tiledMap(tilesetName string) string {
	return `<map orientation="orthogonal" width="3" height="1"><tileset firstgid="1" source="` + tilesetName +
		`"/><layer name="ground"><data encoding="csv">1,2,1</data></layer></map>`
}

func (r *rig) upload(parameters string, sent files, headers ...string) reply {
	r.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, content := range sent {
		part, _ := form.CreateFormFile("file", name)
		_, _ = part.Write([]byte(content))
	}
	form.Close()
	return r.do(r.request(http.MethodPost, web.ReadMapPath+parameters, &body, append(headers, "Content-Type", form.FormDataContentType())...))
}

func saved(t *testing.T, sent files) (folder string) {
	folder = t.TempDir()
	for name, content := range sent {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// pngClaiming returns a PNG of one pixel whose header gives another size.
func pngClaiming(width, height uint32) string {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 1, 1)))
	header := encoded.Bytes()[12:]
	binary.BigEndian.PutUint32(header[4:], width)
	binary.BigEndian.PutUint32(header[8:], height)
	binary.BigEndian.PutUint32(header[17:], crc32.ChecksumIEEE(header[:17]))
	return encoded.String()
}

func npyClaiming(width, height int) string {
	header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d)}", height, width)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header
}

// sparseTIFF is whole, though it holds no pixels.
func sparseTIFF(width, height uint32) string {
	const long = 4
	tags := [][2]uint32{{256, width}, {257, height}, {258, 8}, {273, 0}, {279, 0}}
	file := []byte{'I', 'I', 42, 0, 8, 0, 0, 0, byte(len(tags)), 0}
	for _, tag := range tags {
		file, _ = binary.Append(file, binary.LittleEndian, []uint32{tag[0] | long<<16, 1, tag[1]})
	}
	return string(file) + "\x00\x00\x00\x00"
}

func smallFilesOfSide(side int) []files {
	return []files{
		{"a.png": pngClaiming(uint32(side), uint32(side))},
		{"a.yaml": "image: a.png" + rosKeys, "a.png": pngClaiming(uint32(side), uint32(side))},
		{"a.npy": npyClaiming(side, side)},
		{"a.tif": sparseTIFF(uint32(side), uint32(side))},
		{"a.asc": fmt.Sprintf("ncols %d\nnrows %[1]d\n%s1\n", side, ascHead)},
		{"a.tmx": fmt.Sprintf(`<map orientation="orthogonal" width="%d" height="%[1]d"><layer><data encoding="base64"/></layer></map>`, side)},
		{"a.tmx": fmt.Sprintf(`<map orientation="orthogonal" width="%d" height="%[1]d"><objectgroup/></map>`, side)},
	}
}

func TestUploadsGiveTheGridThatTheDiskWould(t *testing.T) {
	tiff, err := os.ReadFile("../../../client/mapfile/testdata/float32-deflate-tiles.tif")
	if err != nil {
		t.Fatal(err)
	}
	overEachHTTP(t, web.Options{}, func(t *testing.T, r *rig) {
		for name, sent := range map[string]files{
			"a.txt":  {"a.txt": "S.#\r\n..G\r\n"},
			"a.csv":  {"a.csv": "1,5;2\n7;3\n"},
			"a.png":  {"a.png": pngClaiming(1, 1)},
			"a.tif":  {"a.tif": string(tiff)},
			"a.asc":  {"a.asc": "ncols 2\nnrows 1\n" + ascHead + "2.5 -9999\n", "a.prj": `PROJCS["x",GEOGCS["y"],PROJECTION["Transverse_Mercator"],UNIT["Meter",1]]`},
			"z.yaml": {"z.yaml": `image: C:\maps\a.pgm` + rosKeys, "a.pgm": rosImage},
			"z.tmx":  {"z.tmx": tiledMap("../sets/a.tsx"), "a.tsx": tileset, "art.png": pngClaiming(1, 1)},
			"z.xml": {"z.xml": tiledMap("a.json"),
				"a.json": `{"grid": {"orientation": "isometric"}, "tilecount": 2, "tiles": [{"id": 1, "type": "wall"}]}`},
		} {
			want, err := mapfile.Load(filepath.Join(saved(t, sent), name), mapfile.Options{})
			if err != nil {
				t.Fatal(err)
			}
			answer, got := r.upload("", sent), &pb.SolveRequest{}
			if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal([]byte(answer.body), got); err != nil || !proto.Equal(got.GetGrid(), want.Grid) {
				t.Errorf("%s: got %.300s, want %.300s", name, answer.body, want.Grid)
			}
		}
	})
}

func TestUploadHasAQueryOnlyIfItMarksEnds(t *testing.T) {
	r := start(t, web.Options{})
	r.upload("", files{"a.txt": ".S\nG.\n"}).want(t, http.StatusOK, `"start":{"row":0,"col":1}`, `"goals":[{"row":1,"col":0}]`)
	var answer map[string]any
	if err := json.Unmarshal([]byte(r.upload("", files{"a.txt": ".#\n"}).body), &answer); err != nil || len(answer) != 1 || answer["grid"] == nil {
		t.Errorf("got %v, %v", answer, err)
	}
}

func TestUploadedMaskAsksWhichNumberIsTheWall(t *testing.T) {
	r, mask := start(t, web.Options{}), files{"a.csv": "0,100,0\n"}
	r.upload("", mask).want(t, http.StatusOK, `{"wallIsZeroOr":100}`)
	r.upload("?wall=100", mask).want(t, http.StatusOK, base64.StdEncoding.EncodeToString([]byte{1, 0, 1}))
	r.upload("?wall=0", mask).want(t, http.StatusOK, base64.StdEncoding.EncodeToString([]byte{0, 100, 0}))
	for _, parameters := range []string{"?wall=x", "?walls=1", "?wall=0&wall=100"} {
		r.upload(parameters, mask).want(t, http.StatusBadRequest, "only parameter is wall")
	}
}

func TestUploadsNeverReachTheDisk(t *testing.T) {
	folder := saved(t, files{"a.pgm": rosImage, "a.tsx": tileset, "a.prj": "not WKT"})
	t.Chdir(folder)
	r := start(t, web.Options{})
	for _, prefix := range []string{"", "./", folder + "/", "../" + filepath.Base(folder) + "/"} {
		r.upload("", files{"m.yaml": "image: " + prefix + "a.pgm" + rosKeys}).want(t, http.StatusBadRequest, `a.pgm\" is not among the files`)
		r.upload("", files{prefix + "m.tmx": tiledMap(prefix + "a.tsx")}).want(t, http.StatusBadRequest, `a.tsx\" is not among the files`, "together with the map")
		r.upload("", files{prefix + "a.asc": "ncols 1\nnrows 1\n" + ascHead + "2\n"}).want(t, http.StatusOK)
	}
}

func TestUploadFaultsNameNoFlags(t *testing.T) {
	r := start(t, web.Options{})
	for want, sent := range map[string]files{
		"a.txt: line 2":         {"a.txt": "...\n..\n"},
		"Draw with":             {"a.txt": "..\n.~\n"},
		"2 starts":              {"a.txt": "SS\n.G\n"},
		"without labels":        {"a.csv": "0,1,2\n5,5,5\n"},
		"Give every cell":       {"a.csv": "2,,3\n4,5,6\n"},
		"Change each 0":         {"a.csv": "0,1.5\n2,3\n"},
		"If it marks the walls": {"a.csv": "2,-1\n3,4\n"},
		"collides":              {"a.tmx": tiledMap("a.tsx"), "a.tsx": "<tileset/>"},
		"a PDF":                 {"a.pdf": "%PDF-1.7\n\x00"},
		"separate maps":         {"a.txt": "..\n", "b.txt": "..\n"},
		"none of the files":     {},
		"must be a file":        {"": "..\n"},
		"8 bytes for each":      {"a.csv": "1.5" + strings.Repeat(strings.Repeat("2,", 1699)+"2\n", 1700)[1:]},
	} {
		answer := r.upload("", sent)
		if answer.want(t, http.StatusBadRequest, `"invalid_argument"`, want); strings.Contains(answer.body, "--") {
			t.Errorf("%s names a flag", answer.body)
		}
	}
	post := func(contentType, body string) reply {
		return r.do(r.request(http.MethodPost, web.ReadMapPath, strings.NewReader(body), "Content-Type", contentType))
	}
	post("text/plain", "..\n").want(t, http.StatusBadRequest, "multipart/form-data")
	post("multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; filename=a.txt\r\n\r\n..\n..\n").want(t, http.StatusBadRequest, "not a whole")
}

func TestSmallFileOfAVastMapIsRefusedBeforeItTakesMemory(t *testing.T) {
	memory := budget.New(16<<20, nothingToEvict)
	r := start(t, web.Options{Admit: admitWithin(memory)})
	for _, sent := range append(smallFilesOfSide(4097), files{"a.txt": strings.Repeat(".\n", 16385)}, files{"a.txt": strings.Repeat(".", 16385)}) {
		r.upload("", sent).want(t, http.StatusBadRequest, "playground's limit")
	}
	manyLayers := files{"a.tmj": `{"orientation": "orthogonal", "layers": [` + strings.Repeat("{},", 50_000) + "{}]}"}
	for _, sent := range append(smallFilesOfSide(4096), manyLayers) {
		r.upload("", sent).want(t, http.StatusServiceUnavailable, "memory")
	}
	r.upload("", files{"a.tif": sparseTIFF(64, 64)}).want(t, http.StatusOK)
}

func TestUploadsKeepToThePortsRules(t *testing.T) {
	r, small := start(t, web.Options{MaxRequestBytes: 1000}), files{"a.txt": "..\n"}
	r.upload("", small, "Origin", r.URL).want(t, http.StatusOK)
	r.upload("", small, "Origin", "https://other.example").want(t, http.StatusForbidden, "Origin")
	r.upload("", small, "Host", "other.example").want(t, http.StatusForbidden, "Host")
	r.upload("", files{"a.txt": strings.Repeat(".", 1000)}).want(t, http.StatusBadRequest, "files are over 1000 bytes")
}

func TestOversizeErrorGivesTheLimitOfTheEncoding(t *testing.T) {
	r, body := start(t, web.Options{MaxRequestBytes: 900}), strings.Repeat(" ", 2000)
	r.call("Solve", "application/proto", body).want(t, http.StatusBadRequest, "over 900 bytes")
	r.call("PutGrid", "application/connect+proto", envelop(body)).want(t, http.StatusOK, "over 900 bytes")
	r.call("Solve", unaryJSON, body).want(t, http.StatusBadRequest, "over 1200 bytes")
}
