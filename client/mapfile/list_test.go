package mapfile_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gridpath/client/mapfile"
)

func readList(text string) (rows []mapfile.ListRow, err error) {
	for row, err := range mapfile.ReadList(strings.NewReader(text), "x", "y") {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func TestListsHoweverTheyAreSaved(t *testing.T) {
	for name, text := range map[string]string{
		"bare":                     "1.5,-2\n3,4\n",
		"European":                 "# stops\nX;Y\n1,5;-2\n\n3;4\n",
		"three decimal commas":     "1,500;-2,000\n3,0;4\n",
		"columns swapped":          "y\tx\n-2\t1.5\n4\t3\n",
		"spaces":                   "1.5 -2\n3  4\n",
		"other columns":            ",x,y,note\n0,1.5,-2,dock\n1,3,4,\n",
		"pandas' header and index": ",0,1\n0,1.5,-2\n1,3,4\n",
		"NumPy's header":           "# y x\n-2 1.5\n4 3\n",
		"NumPy's header in CSV":    "# y,x\n-2,1.5\n4,3\n",
		"NumPy's size":             "# 2 2\n1.5 -2\n3 4\n",
		"title":                    "My stops\n1.5,-2\n3,4\n",
		"title and header":         "Stops, floor 2\n,\nx,y\n1.5,-2\n3,4\n",
		"total":                    "name,x,y\na,1.5,-2\nb,3,4\nTotal,4.5,2\n",
		"total over a column":      "1.5,-2\n3,4\nTotal,2\n",
		"numbered names":           "#,x,y\n#1,1.5,-2\n# not,0,0\n#2,3,4\n",
		"a note of two lines":      "note,x,y\n\"one\n\"\"two\"\", 3\",1.5,-2\n5\" wide,3,4\n",
		"a tab in a note":          "note,x,y\na\tb,1.5,-2\nc,3,4\n",
		"quoted separators":        "x,y,note\n1.5,-2,\"a; b\"\n3,4, \"c, d\"\n",
	} {
		for saving, save := range savings {
			rows, err := readList(save(text))
			if err != nil || len(rows) != 2 || fmt.Sprint(rows[0].Numbers, rows[1].Numbers) != "[1.5 -2] [3 4]" {
				t.Errorf("%s, %s: got %v, %v", name, saving, rows, err)
			}
		}
	}
}

func TestListFaults(t *testing.T) {
	for text, want := range map[string]string{
		"1,2\n\n3\n":                   "line 3: the line has 1 columns",
		"row,col\n1,2\n":               `line 1: "row,col" is neither a row of numbers nor a header that names x,y`,
		"# row col\n1 2\n":             "line 1:",
		"east,north\n1,2\n":            "line 1:",
		"about 1,2\n3,4\n":             "line 1:",
		"1 or so,2\n3,4\n":             "line 1:",
		"about 1 2\n3 4\n":             "line 1:",
		"no stops today\n":             "line 1:",
		"x,y,x\n1,2,3\n":               `has "x" twice`,
		"1,2\n3,NaN\n":                 `line 2: y is "NaN", which is not a number`,
		"#N/A,2\n1,2\n":                `line 1: x is "#N/A"`,
		"1,200;3\n":                    "thousands or a fraction",
		"1,2\n3,\"4\n5,6\n":            "line 2: a quote is not closed",
		"1.000;3\n":                    "thousands or a fraction",
		"name,x,y\na,1,2\nTotal,5,5\n": `line 3: the row is labelled "Total"`,
	} {
		if _, err := readList(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
