package main

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/gridpath/client/internal/testserver"
)

// PowerShell's > writes UTF-16.
func TestEveryInputMayBeUTF16(t *testing.T) {
	wide := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	rules := testserver.WriteFile(t, "rules.json", wide(`{"stepCost": 2}`))
	expect(t, []expectation{
		{wide("7\r\n6 6 0 1\r\n"), "judge death-knight", exitOK, "4\n"},
		{"", "solve 2x1 --from 0,0 --to 0,1 --rules " + rules, exitOK, "cost 2,"},
		{wide(`{"start": {}, "goal": {"col": 1}}`), "batch 2x1 -", exitOK, "1,found,false,1,"},
	})
}

// rosRoom writes an open map of 2 × 2 cells, each 0.5 m, and returns its YAML and image.
func rosRoom(t *testing.T) (yaml, image string) {
	t.Helper()
	image = testserver.WriteFile(t, "room.png", "P2 2 2 1 1 1 1 1")
	return testserver.WriteFile(t, "room.yaml",
		"image: "+image+"\nresolution: 0.5\norigin: [0, 0, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.6\n"), image
}

func TestJSONFilesStayInCellsUnderMetres(t *testing.T) {
	room, _ := rosRoom(t)
	rules := testserver.WriteFile(t, "rules.json", `{"turns": {"cost": 4, "costPer90": 2}}`)
	solve := "solve " + room + " --metres --from 0,0 --to 0.5,0.5 --rules " + rules
	expect(t, []expectation{
		{"", solve, exitOK, "cost 4,"},
		{"", solve + " --turn-cost 10", exitOK, "cost 12,"},
		{`{"start": {}, "goal": {"row": 1, "col": 1}, "maxCost": 1}`, "batch " + room + " - --metres", exitOK, "none-within-max-cost"},
	})
}

func TestOutSparesInputsAndReadOnlyFiles(t *testing.T) {
	room, image := rosRoom(t)
	cells, trips := testserver.WriteFile(t, "cells.csv", "0,0\n"), testserver.WriteFile(t, "trips.csv", "0,0,1,1\n")
	locked := filepath.Join(t.TempDir(), "locked.csv")
	if err := os.WriteFile(locked, nil, 0o400); err != nil {
		t.Fatal(err)
	}
	expect(t, []expectation{
		{"", "solve " + room + " --from 0,0 --to 1,1 --out " + image, exitError, "would replace"},
		{"", "trace " + image + " --from 0,0 --to 1,1 --out " + image, exitError, "would replace"},
		{"", "matrix 2x2 --from @" + cells + " --out " + cells, exitError, "would replace"},
		{"", "batch 2x2 " + trips + " --out " + trips, exitError, "would replace"},
		{"", "field 2x2 --from 0,0 --out " + locked, exitError, "read-only"},
		{"", "field 2x1 --from 0,0 --out /dev/stdout", exitOK, "0,1\n"},
	})
}
