package main

import (
	"os"
	"testing"
)

func TestNamedMaps(t *testing.T) {
	t.Setenv("GRIDPATH_STORE", storeURL(t.TempDir()))
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"rubble.csv": "0,1\n1,1\n", "shadow": "..\n"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const across = " --from 0,0 --to 0,2"
	expect(t, []expectation{
		{"", "solve hall" + across, exitError, "no file has it"},
		{"", "solve hall.txt", exitError, `there is no file "hall.txt"`},
		{"", "map put hall 3x3", exitOK, "1\n"},
		{"", "map put hall 3x3 --if-revision 0", exitError, "at revision 1"},
		{"", "map edit hall @rubble.csv=wall", exitOK, "2\n"},
		{"", "solve hall@2" + across, exitOK, "cost 6"},
		{"", "solve hall@3" + across, exitError, "has not reached"},
		{"", "solve hall --edit 2,2:1,1=1" + across, exitOK, "cost 4"},
		{"", "solve hall --edit 2,1=0 --out cut.svg" + across, exitNo, "no path"},
		{"", "solve hall --edit 3,1=0" + across, exitError, "--edit: grid.edits[0].at"},
		{"", "solve 3x1 --edit 0,1=4" + across, exitOK, "cost 5"},
		{"", "field hall --from 0,0 --edit @rubble.csv=1 --out rubble.csv", exitError, "would replace"},
		{"", "field hall --from 0,0", exitOK, "0,inf,6\n"},
		{"", "map edit hall 0,1", exitError, "is not CELL=VALUE"},
		{"", "map edit hall 0,1=256", exitError, "from 0 to 255"},
		{"", "map edit hall 0,1=1 --if-revision 1", exitError, "nothing was changed"},
		{"", "map get hall", exitOK, ".#.\n.#.\n...\n"},
		{"", "info hall", exitOK, "revision    2"},
		{"", "grid put hall", exitOK, succeeds(t, ".#.\n.#.\n...\n", "grid", "put", "-")},
		{"", "map put shadow hall", exitOK, "1\n"},
		{"", "info shadow", exitOK, "2x1"},
		{"", "info map:shadow", exitOK, "3x3"},
		{"", "map rm hall", exitOK, ""},
		{"", "map rm hall", exitError, "no map has this name"},
		{"", "map ls", exitOK, "shadow  3x3  revision 1\n"},
	})
}
