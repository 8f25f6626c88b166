package mapfile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/gridpath/client/mapfile"
)

func TestWhatSurroundsATableIsNotCells(t *testing.T) {
	const rows, spaced = "1,5,1\n2,1,7\n", "1 5 1\n2 1 7\n"
	for name, text := range map[string]string{
		"blank rows":                 "1,5,1\n\n,,\n  \n2,1,7\n",
		"title":                      "Warehouse floor\n" + rows,
		"title with a number":        "Level 3\n" + spaced,
		"title in a spreadsheet":     "Height map,,\n,,\n" + rows,
		"title with commas":          "Depot; north, floor 2\n" + rows,
		"Markdown":                   "```csv\n" + rows + "```\n",
		"comments":                   "# Exported: today\n#by me\n#\n1,5,1\n# 1 2\n2,1,7\n# the end\n",
		"NumPy's size":               "# 2 3\n" + spaced,
		"NumPy's size above commas":  "# 2 3\n" + rows,
		"NumPy's names":              "# a b c\n" + spaced,
		"names":                      "A,B,C\n" + rows,
		"title and names":            "Depot\nc1;c2;c3\n1;5;1\n2;1;7\n",
		"names that end in a comma":  "a,b,c,\n1,5,1,\n2,1,7,\n",
		"pandas":                     ",0,1,2\n0,1,5,1\n1,2,1,7\n",
		"pandas with tabs":           "\t0\t1\t2\n0\t1\t5\t1\n1\t2\t1\t7\n",
		"pandas with a named index":  "row,0,1,2\n0,1,5,1\n1,2,1,7\n",
		"pandas, sliced":             ",4,5,6\n8,1,5,1\n9,2,1,7\n",
		"pandas, printed":            "   0  1  2\n0  1  5  1\n1  2  1  7\n",
		"R":                          "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1,5,1\n\"2\",2,1,7\n",
		"named rows":                 ",a,b,c\nnorth,1,5,1\nsouth,2,1,7\n",
		"commas on all but the last": "1,5,1,\n2,1,7\n",
		"three decimals":             "1.000\t5.000\t1.000\n2.000\t1.000\t7.000\n",
		"three decimal commas":       "1,000;5,000;1,000\n2,0;1,000;7,000\n",
	} {
		for saving, save := range savings {
			m, err := mapfile.Read(strings.NewReader(save(text)), mapfile.Options{})
			if err != nil || show(m) != "[1 5 1] [2 1 7]" {
				t.Errorf("%s, %s: got %v, %v", name, saving, m, err)
			}
		}
	}
}

func TestALongNumberingIsAHeader(t *testing.T) {
	m, err := mapfile.Read(strings.NewReader("0,1,2,3,4,5,6,7,8,9\n1,1,1,1,1,2,2,2,2,2\n"), mapfile.Options{})
	if err != nil || show(m) != "[1 1 1 1 1 2 2 2 2 2]" {
		t.Fatalf("got %v, %v", m, err)
	}
}

func TestAmbiguousTablesAreSettledByAnOption(t *testing.T) {
	for _, c := range []struct {
		text, doubt string
		options     mapfile.Options
		want        string
	}{
		{"1,2,\n1,1,\n", "in column 3 the cell is empty", mapfile.Options{IgnoreEmptyEnds: true}, "[1 2] [1 1]"},
		{"1\t2\t\n1\t1\t\n", "in column 3 the cell is empty", mapfile.Options{IgnoreEmptyEnds: true}, "[1 2] [1 1]"},
		{"1,2,\n,,\n", "the cell is empty", mapfile.Options{Legend: legend{"": 0}}, "[1 2 0] [0 0 0]"},
		{"a,b,c\n1,2,\n", "column 3: the cell is empty", mapfile.Options{Legend: legend{"": 9}}, "[1 2 9]"},
		{"0,1,2\n5,5,5\n", "like a header", mapfile.Options{Labels: mapfile.HeaderLabels}, "[5 5 5]"},
		{"0,1,2\n5,6,7\n", "like a header", mapfile.Options{Labels: mapfile.NoLabels}, "[0 1 2] [5 6 7]"},
		{"0,5,5\n1,6,6\n2,7,7\n", "like an index", mapfile.Options{Labels: mapfile.IndexLabels}, "[5 5] [6 6] [7 7]"},
		{"line,cost\n1,5\n2,6\n3,7\n", "like an index", mapfile.Options{Labels: mapfile.BothLabels}, "[5] [6] [7]"},
		{"V1 V2\n1 5 5\n2 6 6\n3 7 7\n", "like an index", mapfile.Options{Labels: mapfile.BothLabels}, "[5 5] [6 6] [7 7]"},
		{",1,2,3\n4,4,4,4\n7,7,7,7\n", "does not number this row", mapfile.Options{Labels: mapfile.NoLabels, Legend: legend{"": 0}}, "[0 1 2 3] [4 4 4 4] [7 7 7 7]"},
		{"# 5 1\n1 1 1\n", "a comment or a row", mapfile.Options{Legend: legend{"#": 0}}, "[0 5 1] [1 1 1]"},
		{"1 5 1\n# 1 3\n", "a comment or a row", mapfile.Options{Legend: legend{"#": 0}}, "[1 5 1] [0 1 3]"},
	} {
		if _, err := mapfile.Read(strings.NewReader(c.text), mapfile.Options{}); err == nil || !strings.Contains(err.Error(), c.doubt) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.doubt)
		}
		if m, err := mapfile.Read(strings.NewReader(c.text), c.options); err != nil || show(m) != c.want {
			t.Errorf("%q: got %v, %v; want %s", c.text, m, err, c.want)
		}
	}
}

func TestADamagedFirstRowIsNotATitle(t *testing.T) {
	for _, first := range []string{",5,1", "about 1,5,1", "n/a,n/a,n/a", "#DIV/0!,5,1", "T,T,T", "T,1,W", "T,W,R", "1,5"} {
		text := first + "\n2,1,7\n3,3,3\n"
		if m, err := mapfile.Read(strings.NewReader(text), mapfile.Options{Format: mapfile.Table}); err == nil {
			t.Errorf("%q was read as %s", text, show(m))
		}
	}
	options := mapfile.Options{Format: mapfile.Table, Legend: legend{"grass": 1}}
	if _, err := mapfile.Read(strings.NewReader("tree,rock\ngrass,grass\n"), options); !errors.Is(err, mapfile.ErrNotInLegend) {
		t.Errorf("a row of words gave %v", err)
	}
}

func TestMasksAndMazesAskWhichIsTheWall(t *testing.T) {
	for text, other := range map[string]int{
		"01\n10": 1, "S0\n1G": 1, "0,1\n1,0": 1, "0 0\n0 0": 1, "[[1,1]]": 1, "[[0.0,1.0]]": 1,
		"2,0\n1,0\n3,0":     1,
		"0,100\n100,100":    100,
		"[[255,255,255,0]]": 255,
		"1,1,1,1,1\n2,0,0,0,1\n1,1,1,0,1\n3,0,0,0,1\n1,1,1,1,1": 1,
		"0,0,0,0,0,0\n2,3,4,5,9,9":                              9,
	} {
		_, err := mapfile.Read(strings.NewReader(text), mapfile.Options{})
		if doubt, ok := errors.AsType[*mapfile.WallError](err); !ok || doubt.Other != other || !errors.Is(err, mapfile.ErrWhichWall) {
			t.Errorf("%q: got %v, want a choice between 0 and %d", text, err, other)
		}
	}
}

func TestWeightsDoNotAskWhichIsTheWall(t *testing.T) {
	for _, text := range []string{"1,1,0\n1,5,1", "5,5\n5,5", "1,2\n1,1", "1,0,3,0,2\n0,4,1,2,1\n9,1,0,0,5"} {
		m, err := mapfile.Read(strings.NewReader(text), mapfile.Options{})
		if want := fmt.Sprintf("[%s]", strings.NewReplacer(",", " ", "\n", "] [").Replace(text)); err != nil || show(m) != want {
			t.Errorf("got %v, %v; want %s", m, err, want)
		}
	}
}
