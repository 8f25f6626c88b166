package main

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

const pictureMap = "S.#.\n....\n.#.#\n#..G\n"

// drawn runs a command on pictureMap with --out, and returns the file.
func drawn(t *testing.T, name, args string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	succeeds(t, pictureMap, append(strings.Fields(args), "--out", path)...)
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestOutChoosesTheFormatByItsEnding(t *testing.T) {
	for _, test := range []struct{ args, name, prefix string }{
		{"solve -", "path.png", "\x89PNG"},
		{"solve -", "PATH.SVG", "<svg"},
		{"trace -", "search.png", "\x89PNG"},
		{"trace - --watch", "search.gif", "GIF89a"},
		{"trace -", "search.jsonl", `{"started"`},
		{"trace -", "search.trace.yaml", "version: 1.4.0\n"},
	} {
		if file := drawn(t, test.name, test.args); !bytes.HasPrefix(file, []byte(test.prefix)) {
			t.Errorf("%s --out %s: the file starts %.20q", test.args, test.name, file)
		}
	}
}

func TestJSONLinesFileIsWhatJSONPrints(t *testing.T) {
	duration := regexp.MustCompile(`"duration":"[^"]*"`)
	got := duration.ReplaceAllString(string(drawn(t, "search.jsonl", "trace -")), "")
	if want := duration.ReplaceAllString(succeeds(t, pictureMap, "trace", "-", "--json"), ""); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestPathFormatChangesWhatIsPrintedAndNotThePicture(t *testing.T) {
	const args = "solve - --moves knight --draw=false --algorithm a-star --path-format "
	whole := drawn(t, "path.svg", args+"cells")
	for _, format := range []string{"cells", "waypoints", "none"} {
		if !bytes.Equal(drawn(t, "path.svg", args+format), whole) {
			t.Errorf("%s changes the picture", format)
		}
		plain := strings.Fields(strings.Replace(args, "knight", "orthogonal", 1) + format)
		got := succeeds(t, pictureMap, append(plain, "--out", filepath.Join(t.TempDir(), "path.png"))...)
		if want := succeeds(t, pictureMap, plain...); got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}

func TestAStoredGridIsDrawnLikeItsFile(t *testing.T) {
	id := strings.Fields(succeeds(t, pictureMap, "grid", "put", "-"))[0]
	const args = " --from 0,0 --to 3,3 --algorithm a-star"
	if !bytes.Equal(drawn(t, "a.png", "solve "+id+args), drawn(t, "b.png", "solve -"+args)) {
		t.Error("the pictures differ")
	}
}

func TestNoPathIsStillDrawn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.png")
	for _, command := range []string{"solve", "trace"} {
		if got := gridpath(t, "S#G\n", command, "-", "--out", path); got.code != exitNo {
			t.Errorf("%s: got %+v", command, got)
		}
		file, _ := os.ReadFile(path)
		if _, _, err := image.Decode(bytes.NewReader(file)); err != nil {
			t.Errorf("%s: %v", command, err)
		}
		os.Remove(path)
	}
}

func TestABadOutFailsBeforeTheSearch(t *testing.T) {
	const endless = " 16000x16000 --from 0,0 --to 15999,15999 --algorithm dijkstra --timeout 60s --out "
	expect(t, []expectation{
		{"", "solve" + endless + "path.gif", exitError, "must end in one of .png, .svg"},
		{"", "trace" + endless + "map.yaml", exitError, ".jsonl, .trace.yaml"},
		{"", "solve" + endless + "no/such/folder.png", exitError, "cannot write no/such/folder.png"},
		{"", "trace" + endless + "no/such/folder.gif", exitError, "cannot write no/such/folder.gif"},
	})
}

func TestAFailureKeepsTheOldFile(t *testing.T) {
	for _, args := range []string{
		"solve 3x3 --from 0,0 --to 1,1 --step-cost -1 --out old.png",
		"trace 3x3 --from 0,0 --to 1,1 --step-cost -1 --out old.gif",
		"trace 2000x2000 --from 0,0 --to 1999,1999 --algorithm bfs --timeout 300ms --out old.jsonl",
		"trace 2000x2000 --from 0,0 --to 1999,1999 --algorithm bfs --timeout 300ms --out old.trace.yaml",
	} {
		t.Chdir(t.TempDir())
		words := strings.Fields(args)
		name := words[len(words)-1]
		if err := os.WriteFile(name, []byte("precious"), 0o600); err != nil {
			t.Fatal(err)
		}
		got := gridpath(t, "", words...)
		kept, _ := os.ReadFile(name)
		if files, _ := os.ReadDir("."); got.code != exitError || string(kept) != "precious" || len(files) != 1 {
			t.Errorf("%s: got %+v, and %.20q among %v", args, got, kept, files)
		}
	}
}

type posthocEvent struct {
	Type     string
	ID, X, Y int
	Parent   int `yaml:"pId"`
	G        float64
	Walls    [][4]int
}

// Posthoc finds a path by following each id to the parent that it last had.
func TestPosthocParentsLeadFromTheEndToTheSource(t *testing.T) {
	for args, want := range map[string]float64{
		"trace -":                6,
		"trace - --moves knight": 2,
		"trace - --step-cost 100 --turn-cost 500":                 2100,
		"trace - --step-cost 100 --turn-cost 500 --algorithm bfs": 2100,
	} {
		var trace struct {
			Version string
			Views   struct{ Main []map[string]any }
			Pivot   map[string]any
			Events  []posthocEvent
		}
		if err := yaml.Unmarshal(drawn(t, "a.trace.yaml", args), &trace); err != nil {
			t.Fatal(err)
		}
		source, goal, end := trace.Events[0], trace.Events[1], trace.Events[len(trace.Events)-1]
		walls := [][4]int{{2, 0, 1, 1}, {1, 2, 1, 1}, {3, 2, 1, 1}, {0, 3, 1, 1}}
		if trace.Version != "1.4.0" || len(trace.Views.Main) == 0 || trace.Pivot["x"] == nil || !slices.Equal(source.Walls, walls) ||
			source.Type != "source" || goal.Type != "destination" || end.Type != "end" || end.G != want || end.X != 3 || end.Y != 3 {
			t.Fatalf("%s: got %+v", args, trace)
		}
		states := posthocStates(t, trace.Events[2:len(trace.Events)-1], source)
		if last := states[end.ID]; last.G != end.G || last.Parent != end.Parent {
			t.Errorf("%s: the end is %+v, but its state is %+v", args, end, last)
		}
		for at := end; at.ID != source.ID; at = states[at.Parent] {
			if parent, ok := states[at.Parent]; !ok || parent.G >= at.G {
				t.Fatalf("%s: %+v has the parent %+v", args, at, parent)
			}
		}
	}
}

// posthocStates gives the last event of each id, and checks that a state is
// expanded just as it was last generated.
func posthocStates(t *testing.T, events []posthocEvent, source posthocEvent) map[int]posthocEvent {
	t.Helper()
	states := map[int]posthocEvent{source.ID: source}
	for _, e := range events {
		was := states[e.ID]
		if e.ID == 0 || e.Type == "expanding" && (e.X != was.X || e.Y != was.Y || e.G != was.G || e.Parent != was.Parent) {
			t.Fatalf("%+v follows %+v", e, was)
		}
		states[e.ID] = e
	}
	return states
}

func TestWatchIntoAPipePrintsPlainText(t *testing.T) {
	got := succeeds(t, "S.G\n#.#\n", "trace", "-", "--watch")
	if want := "S * G \n##o ##\ncost 2"; !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
