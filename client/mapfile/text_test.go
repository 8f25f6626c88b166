package mapfile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/gridpath/client/mapfile"
)

// show writes a map as "[1 0] [1 1] S 0,0 G 1,1".
func show(m *mapfile.Map) string {
	var parts []string
	for row := range slices.Chunk(m.Grid.GetCells(), int(m.Grid.GetWidth())) {
		parts = append(parts, fmt.Sprintf("%d", row))
	}
	if weights := m.Grid.GetWeights(); len(weights) > 0 {
		parts = append(parts, "real")
		for row := range slices.Chunk(weights, int(m.Grid.GetWidth())) {
			parts = append(parts, fmt.Sprint(row))
		}
	}
	for _, cell := range m.Starts {
		parts = append(parts, fmt.Sprintf("S %d,%d", cell.GetRow(), cell.GetCol()))
	}
	for _, cell := range m.Goals {
		parts = append(parts, fmt.Sprintf("G %d,%d", cell.GetRow(), cell.GetCol()))
	}
	return strings.Join(parts, " ")
}

func writeFile(t *testing.T, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

type legend = map[string]int32

const movingAIHeader = "type octile\nheight 2\nwidth 4\nmap\n"

var readable = []struct {
	name, text string
	options    mapfile.Options
	format     mapfile.Format
	want       string
}{
	{"text", "S.#\n@.G\n", mapfile.Options{}, mapfile.Text, "[1 1 0] [0 1 1] S 0,0 G 1,2"},
	{"E is a goal", "SE\nG.\n", mapfile.Options{}, mapfile.Text, "[1 1] [1 1] S 0,0 G 1,0 G 0,1"},
	{"legend", "~.🌲\n#..\n", mapfile.Options{Legend: legend{"~": 3, "🌲": 0, "#": 9}}, mapfile.Text, "[3 1 0] [9 1 1]"},
	{"one listed mark still marks", "S.\n.G\n", mapfile.Options{Legend: legend{"S": 2, "G": 1}}, mapfile.Text, "[2 1] [1 1] S 0,0 G 1,1"},
	{"G as grass", "SG\nGG\n", mapfile.Options{Legend: legend{"G": 2}}, mapfile.Text, "[1 2] [2 2] S 0,0"},
	{"spaced out", "S . #\n. . G\n", mapfile.Options{}, mapfile.Text, "[1 1 0] [1 1 1] S 0,0 G 1,2"},
	{"digits, wall 1", "010\n001\n", mapfile.Options{Wall: new(1)}, mapfile.Text, "[1 0 1] [1 1 0]"},
	{"digits by legend", "01\n00\n", mapfile.Options{Legend: legend{"0": 1, "1": 0}}, mapfile.Text, "[1 0] [1 1]"},
	{"digits as weights", "190\n231\n", mapfile.Options{Wall: new(0)}, mapfile.Text, "[1 9 0] [2 3 1]"},
	{"CSV", "1,0,200\n1,1,3\n", mapfile.Options{}, mapfile.Table, "[1 0 200] [1 1 3]"},
	{"TSV", "1\t0\t200\n1\t1\t3\n", mapfile.Options{}, mapfile.Table, "[1 0 200] [1 1 3]"},
	{"European CSV", "sep=;\n1,0;0,0;2,0\n1;1;3\n", mapfile.Options{}, mapfile.Table, "[1 0 2] [1 1 3]"},
	{"quoted CSV", "\"1\", \"4\"\n\"2\",\"3\"\n,,\n", mapfile.Options{}, mapfile.Table, "[1 4] [2 3]"},
	{"NumPy", "1.0e+00 4.0e+00\n2.0e+00   1.2e+01\n", mapfile.Options{}, mapfile.Table, "[1 4] [2 12]"},
	{"CSV with marks", "S,1,0\n1,1,G\n", mapfile.Options{Wall: new(0)}, mapfile.Table, "[1 1 0] [1 1 1] S 0,0 G 1,2"},
	{"negative wall", "0,-1\n5,1\n", mapfile.Options{Wall: new(-1)}, mapfile.Table, "[1 0] [5 1]"},
	{"occupancy by legend", "0,100\n-1.0,0\n", mapfile.Options{Legend: legend{"0": 1, "100": 0, "-1": 7}}, mapfile.Table, "[1 0] [7 1]"},
	{"walls that start rows", "# # 1\n# 5 1\n", mapfile.Options{Format: mapfile.Table}, mapfile.Table, "[0 0 1] [0 5 1]"},
	{"walls that start CSV rows", "#,5\n#,1\n", mapfile.Options{}, mapfile.Table, "[0 5] [0 1]"},
	{"text with a gap", "S.\n\n#G\n", mapfile.Options{}, mapfile.Text, "[1 1] [0 1] S 0,0 G 1,1"},
	{"text with a title", "Level 1, east\n\nS.\n#G\n", mapfile.Options{}, mapfile.Text, "[1 1] [0 1] S 0,0 G 1,1"},
	{"JSON", "[[0,1],\n[0,0]]\n", mapfile.Options{Wall: new(1)}, mapfile.JSON, "[1 0] [1 1]"},
	{"JSON weights", "[\n [\n 0,\n 2.0\n ],\n [\n 1,\n \"G\"\n ]\n]\n", mapfile.Options{Wall: new(0)}, mapfile.JSON, "[0 2] [1 1] G 1,1"},
	{"JSON strings", "[\"S#\",\n\".G\"]\n", mapfile.Options{}, mapfile.JSON, "[1 0] [1 1] S 0,0 G 1,1"},
	{"Moving AI", movingAIHeader + ".GS@\nOTW.\n", mapfile.Options{}, mapfile.MovingAI, "[1 1 1 0] [0 0 0 1]"},
	{"Moving AI for a boat", movingAIHeader + "WW..\nWWT.\n", mapfile.Options{Legend: legend{"W": 1, ".": 0}}, mapfile.MovingAI, "[1 1 0 0] [1 1 0 0]"},
}

// savings are ways to save a text that must not change what it means.
var savings = map[string]func(string) string{
	"clean":           func(s string) string { return s },
	"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"CR":              func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"CRCRLF":          func(s string) string { return strings.ReplaceAll(s, "\n", "\r\r\n") },
	"BOM":             func(s string) string { return "\ufeff" + s },
	"no last newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	"blank lines":     func(s string) string { return "\n" + s + "\n \n\t\n" },
	"trailing spaces": func(s string) string { return strings.ReplaceAll(s, "\n", " \t\n") },
	"leading space":   func(s string) string { return strings.Replace(s, "\n", "\n ", 1) },
	"no-break spaces": func(s string) string { return strings.ReplaceAll(s, "\n", "\u00a0\n") },
	"UTF-16": func(s string) string {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return wide
	},
}

func TestTextFormatsHoweverTheyAreSaved(t *testing.T) {
	for _, c := range readable {
		for saving, save := range savings {
			m, err := mapfile.Read(strings.NewReader(save(c.text)), c.options)
			if err != nil {
				t.Errorf("%s, %s: %v", c.name, saving, err)
			} else if got := show(m); got != c.want || m.Format != c.format {
				t.Errorf("%s, %s: got %s %s, want %s %s", c.name, saving, m.Format, got, c.format, c.want)
			}
		}
	}
}

func TestSpacesAsCells(t *testing.T) {
	m, err := mapfile.Read(strings.NewReader(" S# \r\n    \r\n#  G\r\n\r\n"), mapfile.Options{Legend: legend{" ": 2}})
	if want := "[2 1 0 2] [2 2 2 2] [0 2 2 1] S 0,1 G 2,3"; err != nil || show(m) != want {
		t.Fatalf("got %v, %v; want %s", m, err, want)
	}
}

func TestEndingSettlesASingleColumn(t *testing.T) {
	m, err := mapfile.Load(writeFile(t, t.TempDir(), "tall.CSV", "12\n30\n"), mapfile.Options{})
	if err != nil || show(m) != "[12] [30]" {
		t.Fatalf("got %v, %v", m, err)
	}
}

var faulty = []struct {
	name, text string
	line       int
	want       string
}{
	{"empty", " \n", 0, "no cells"},
	{"ragged", "...\n...\n..\n", 3, "has 2 cells, but the map is 3 wide"},
	{"unknown character", "...\n.~.\n", 2, `column 2: "~" is not in the legend`},
	{"escape character", "..\n.\x1b\n", 2, `"\x1b"`},
	{"digit", "12\n", 1, `"2" is not in the legend`},
	{"a row of strangers", "abc\n...\n", 1, `"a" is not in the legend`},
	{"floor of spaces", "S .#\n#. G\n", 1, "seems to be a cell"},
	{"floor of spaces at an edge", "S #\n #G\n", 1, "seems to be a cell"},
	{"unmarked UTF-16", "S\x00G\x00", 0, "save it as UTF-8"},
	{"JSON object", `{"rows": [".."]}`, 0, "not an array of rows"},
	{"too wide", strings.Repeat(".", mapfile.MaxSide+1), 1, "limit"},
	{"too tall", strings.Repeat(".\n", mapfile.MaxSide+1), mapfile.MaxSide + 1, "limit"},
	{"table with a hole", "1,2,3\n1,,3\n", 2, "column 2: the cell is empty"},
	{"TSV with a hole first", "1\t2\t3\n\t2\t3\n", 2, "column 1: the cell is empty"},
	{"table past the limit", "1,2\n2e12,2\n", 2, "2e+12 is outside the range"},
	{"table below 0", "1,-1\n", 1, "-1 is outside"},
	{"thousands", "1,\"1,000\",1\n2,1,1\n", 1, `"1,000" could be thousands`},
	{"thousands with a point", "1;1\n1.000;2\n", 2, `"1.000" could be thousands`},
	{"thousands, not whole", "1;1\n1,500;2\n", 2, `"1,500" could be thousands`},
	{"a row of totals", ",a,b\nx,1,2\nTotal,1,2\n", 3, `the row "Total"`},
	{"a column of totals", "a,b,Total\n1,2,3\n", 1, `the column "Total"`},
	{"JSON and more", "[[1,2]]\n[[1,2]]", 2, "more after"},
	{"JSON syntax in a long row", "[[1,2],\n[1,\n2 3]]", 3, "invalid character"},
	{"JSON syntax", "[[1,2],\n[1 2]]", 2, "invalid character"},
	{"JSON cut short", "[[1,2],\n[1,2]", 2, "unexpected end"},
	{"JSON entry", "[[1,2],\n[1,\ntrue\n]]", 3, `"true"`},
	{"JSON ragged", "[[1,2],\n[1,2],\n[1]]", 3, "has 1 cells"},
	{"JSON flat", "[1,2]", 1, "not a row"},
	{"JSON nested", "[[[1,2]]]", 1, "not a number"},
	{"Moving AI short", movingAIHeader + "....\n", 5, "ends after 1 of its 2 rows"},
	{"Moving AI long", movingAIHeader + "....\n....\n....\n", 7, "more rows"},
	{"Moving AI narrow", movingAIHeader + "...\n...\n", 5, "is 4 wide"},
	{"Moving AI header", "type octile\nheight x\n", 2, `the height is "x"`},
	{"Moving AI huge", "type octile\nheight 60000\nwidth 60000\nmap\n", 4, "limit"},
}

func TestFaultsNameTheirLine(t *testing.T) {
	for _, c := range faulty {
		path := writeFile(t, t.TempDir(), "level", c.text)
		_, err := mapfile.Load(path, mapfile.Options{})
		fault, ok := errors.AsType[*mapfile.Error](err)
		if !ok || fault.File != path || fault.Line != c.line || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want line %d and %q", c.name, err, c.line, c.want)
		}
	}
}

func TestOptionsThatDoNotFitAreRefused(t *testing.T) {
	for want, options := range map[string]mapfile.Options{
		"0 to 255":      {Legend: legend{"~": 256}},
		"one character": {Legend: legend{"ab": 1}},
		"inverted":      {Invert: true},
		"unknown space": {Unknown: 1},
		"only a table":  {Labels: mapfile.BothLabels},
		"not a format":  {Format: "xml"},
		"pixels":        {Format: mapfile.Image, Wall: new(1)},
	} {
		if _, err := mapfile.Read(strings.NewReader("..\n"), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
