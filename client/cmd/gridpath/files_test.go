package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/gridpath/client/internal/testserver"
)

func TestAmbiguousTablesNameTheFlagThatSettlesThem(t *testing.T) {
	const header, maze, mask, emptyEnds = "0,1,2\n5,5,5\n", "2,0\n1,0\n3,0\n", "0,100,0\n0,0,0\n", "1,2,\n1,1,\n"
	expect(t, []expectation{
		{header, "info -", exitError, "--labels header"},
		{header, "info - --wall 0", exitError, "--labels header"},
		{header, "info - --labels header", exitOK, "3x1"},
		{header, "info - --labels none --wall 0", exitOK, "3x2"},
		{header, "info - --labels top", exitError, "none, header, index or both"},
		{maze, "solve - --from 0,0 --to 2,0", exitError, "--wall 0 or --wall 1"},
		{maze, "solve - --from 0,0 --to 2,0 --wall 1 --legend 2=1,3=1", exitOK, "cost 4, 4 steps"},
		{mask, "solve - --from 0,0 --to 0,2", exitError, "--wall 0 or --wall 100"},
		{mask, "solve - --from 0,0 --to 0,2 --wall 100", exitOK, "cost 4, 4 steps"},
		{emptyEnds, "info -", exitError, "--empty ignore"},
		{emptyEnds, "info - --empty ignore", exitOK, "2x2"},
		{emptyEnds, "field - --from 0,0 --empty 4", exitOK, "0,2,6\n1,2,6\n"},
		{emptyEnds, "info - --empty blank", exitError, "--empty: "},
	})
}

func TestATotalIsNotAQuery(t *testing.T) {
	got := succeeds(t, "trip,from_row,from_col,to_row,to_col\na,0,0,0,1\nb,1,0,1,1\nTotal,1,0,1,2\n", "batch", "3x3", "-")
	if want := "line,outcome,partial,cost,steps,turns\n2,found,false,1,1,0\n3,found,false,1,1,0\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFormatDoesNotChangeTheRules(t *testing.T) {
	level := testserver.WriteFile(t, "level.map", "type octile\nheight 2\nwidth 2\nmap\n..\n..\n")
	id := strings.TrimSpace(succeeds(t, "", "grid", "put", level))
	defer succeeds(t, "", "grid", "rm", id)
	for _, name := range []string{level, id, "2x2"} {
		expect(t, []expectation{
			{"", "solve " + name + " --from 0,0 --to 1,1", exitOK, "cost 2,"},
			{"", "solve " + name + " --from 0,0 --to 1,1 --moves octile", exitOK, "cost 1.414213562,"},
		})
	}
}

func TestAROSImageAloneKeepsItsUnknownSpace(t *testing.T) {
	const image = "P2 3 1 255 254 205 254"
	expect(t, []expectation{
		{image, "solve - --from 0,0 --to 0,2", exitNo, "unreachable"},
		{image, "solve - --from 0,0 --to 0,2 --unknown free", exitOK, "cost 2,"},
		{image, "info -", exitOK, "2 free, 0 occupied, 1 unknown"},
	})
}

func TestAYawThatMovesAPointIsReportedOnce(t *testing.T) {
	turned := func(yaw string) string {
		return testserver.WriteFile(t, "turned.yaml", "image: "+testserver.WriteFile(t, "row.pgm", "P2 3 1 255 255 255 255")+
			"\nresolution: 2\norigin: [0, 0, "+yaw+"]\nfree_thresh: 0.2\noccupied_thresh: 0.8\n")
	}
	// Turned by 90°, the image's right is the world's y, and its up is minus x.
	const quarter = "1.5707963267948966"
	for _, c := range []struct {
		yaw, args, want string
		notes           int
	}{
		{quarter, "--metres --from -1,1 --to -1,5 --start-heading 90deg --turn-cost 9", "cost 4, 2 steps, 0 turns\npath -1,1 -1,5\n", 1},
		{quarter, "--metres --from 1,1 --to 5,1", "", 1},
		{quarter, "--from 0,0 --to 0,2", "cost 2,", 0},
		{"0.001", "--metres --from 1,1 --to 5,1", "cost 4,", 0},
	} {
		got := gridpath(t, "", strings.Fields("solve "+turned(c.yaw)+" "+c.args)...)
		if !strings.Contains(got.stdout, c.want) || strings.Count(got.stderr, "costmap ignores yaw") != c.notes {
			t.Errorf("yaw %s, %s: got %+v", c.yaw, c.args, got)
		}
	}
}

func TestAnEndingThatIsNotWrittenIsRefused(t *testing.T) {
	folder := t.TempDir()
	out := " --out " + filepath.Join(folder, "x")
	const ends = " 2x1 --from 0,0 --to 0,1"
	for _, command := range []string{"field 2x1 --from 0,0", "batch 2x1 -", "matrix" + ends, "solve" + ends, "trace" + ends, "grid get 0"} {
		for _, ending := range []string{".nc", ".xlsx", ".tsv", ".csv.gz"} {
			expect(t, []expectation{{"0,0,0,1", command + out + ending, exitError, "does not write " + filepath.Ext(ending)}})
		}
	}
	expect(t, []expectation{
		{"", "matrix" + ends + out + ".png", exitError, "does not write .png"},
		{"", "matrix" + ends + " --json" + out + ".csv", exitError, "names a CSV file"},
		{"", "field 2x1 --from 0,0 --list" + out + ".json", exitError, "--list writes CSV"},
	})
	if files, _ := os.ReadDir(folder); len(files) > 0 {
		t.Errorf("the refusals left %v", files)
	}
	succeeds(t, "", strings.Fields("field 2x1 --from 0,0"+out)...)
}

func TestAListIsRefusedAtItsLimit(t *testing.T) {
	// The last line would be another error, if it were reached.
	tooMany := "@" + testserver.WriteFile(t, "many.csv", strings.Repeat("1,1\n", 100_001)+"oops\n")
	full := "@" + testserver.WriteFile(t, "full.csv", strings.Repeat("1,1\n", 100_000))
	const solve = "solve 3x3 --from 0,0 --to 0,2 "
	expect(t, []expectation{
		{"", solve + "--blocked " + full, exitOK, "cost 2,"},
		{"", solve + "--blocked " + full + " --blocked 2,2", exitError, "--blocked: 2,2 takes it past the limit of 100000 cells"},
		{"", solve + "--blocked " + tooMany, exitError, "past the limit of 100000 cells"},
		{"", solve + "--to " + tooMany, exitError, "past the limit of 100000 cells"},
		{"", "field 3x3 --from " + tooMany, exitError, "past the limit of 100000 cells"},
	})
}

func TestEveryInputRefusesEndlessZeros(t *testing.T) {
	if _, err := os.Stat("/dev/zero"); err != nil {
		t.Skip(err)
	}
	const solve = "solve 2x2 --from 0,0 --to 1,1 "
	for _, args := range []string{"info ", "batch 2x2 ", "scen ", solve + "--blocked @", solve + "--rules "} {
		expect(t, []expectation{{"", args + "/dev/zero", exitError, "binary"}})
	}
}

func TestEveryEmptyFlagIsRefused(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		cmd.InheritedFlags() // adds them to Flags
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			for _, empty := range []string{"", " "} {
				var operands []string
				for cmd.Args(cmd, operands) != nil {
					operands = append(operands, "no-such-map")
				}
				args := slices.Concat(strings.Fields(cmd.CommandPath())[1:], operands, []string{"--" + flag.Name + "=" + empty})
				var stderr strings.Builder
				code := run(t.Context(), args, strings.NewReader(""), io.Discard, &stderr)
				if code != exitError || !strings.Contains(stderr.String(), "--"+flag.Name) {
					t.Errorf("%q: got %d, %q", args, code, &stderr)
				}
			}
		})
		for _, child := range cmd.Commands() {
			check(child)
		}
	}
	for _, cmd := range newRootCommand().Commands() {
		check(cmd)
	}
}

func TestEveryEmptyVariableIsRefused(t *testing.T) {
	newRootCommand().PersistentFlags().VisitAll(func(flag *pflag.Flag) {
		t.Run(flag.Name, func(t *testing.T) {
			t.Setenv(variableFor(flag), "")
			expect(t, []expectation{{"", "grid put 2x2", exitError, "$" + variableFor(flag) + " is empty"}})
		})
	})
	t.Setenv("GRIDPATH_STORE", "")
	expect(t, []expectation{{"", "grid ls --store mem://", exitOK, ""}})
}
