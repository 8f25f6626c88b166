package mapfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// movingAISymbols is the ground as a land unit sees it: swamp is open, and trees
// and water are not.
var movingAISymbols = map[string]int32{".": 1, "G": 1, "S": 1, "@": 0, "O": 0, "T": 0, "W": 0}

func readMovingAI(text string, options Options) (*Map, error) {
	b := newBuilder(MovingAI, movingAISymbols, options)
	var header movingAIHeader
	for number, line := range filledLines(text) {
		if !header.ended {
			if err := header.read(line); err != nil {
				return nil, atLine(number, err)
			}
			b.width, b.lastLine = header.width, number
			continue
		}
		if b.height == header.height {
			return nil, atLine(number, fmt.Errorf("the map has more rows than its height of %d", header.height))
		}
		if err := b.addLine(number, b.characters(line)); err != nil {
			return nil, err
		}
	}
	if b.height < header.height {
		return nil, atLine(b.lastLine, fmt.Errorf("the map ends after %d of its %d rows", b.height, header.height))
	}
	return b.finish()
}

type movingAIHeader struct {
	width, height int
	ended         bool
}

func (h *movingAIHeader) read(line string) error {
	words := strings.Fields(strings.ToLower(line))
	var err error
	switch {
	case len(words) == 1 && words[0] == "map":
		if h.width == 0 || h.height == 0 {
			return errors.New("the header needs a width and a height above 0")
		}
		h.ended = true
		return CheckSize(int64(h.width), int64(h.height))
	case len(words) == 2 && words[0] == "type":
	case len(words) == 2 && words[0] == "width":
		h.width, err = parseCount("width", words[1])
	case len(words) == 2 && words[0] == "height":
		h.height, err = parseCount("height", words[1])
	default:
		err = fmt.Errorf("%s is not a header line: type, height, width or map", quote(line))
	}
	return err
}

func parseCount(name, text string) (int, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("the %s is %s, which is not a whole number from 0", name, quote(text))
	}
	return int(n), nil
}

// Problem is a row of a Moving AI scenario. Its length holds for MOVE_SET_OCTILE
// with the default corners.
type Problem struct {
	// Line is where the row is in the file.
	Line int
	// Map is the map's name as written, and Width and Height its size.
	Map           string
	Width, Height int
	Start, Goal   *pb.Cell
	// Length is the published cost, rounded to as few as two decimals.
	Length float64
}

// Matches reports whether result agrees with the published length. Scenarios give
// a pair with no path the length 0.
func (p Problem) Matches(result *pb.Result) bool {
	const rounding = 0.0051
	if result.GetOutcome() != pb.Outcome_OUTCOME_FOUND {
		return p.Length == 0 && (p.Start.GetRow() != p.Goal.GetRow() || p.Start.GetCol() != p.Goal.GetCol())
	}
	return math.Abs(result.GetCost()-p.Length) <= rounding
}

// MapPath finds the problem's map, given the scenario's own path. Scenarios often
// name folders of their author's, so a map beside the scenario will do.
func (p Problem) MapPath(scenarioPath string) string {
	folder, name := filepath.Dir(scenarioPath), strings.ReplaceAll(p.Map, `\`, "/")
	asWritten := filepath.Join(folder, name)
	if _, err := os.Stat(asWritten); err == nil {
		return asWritten
	}
	return filepath.Join(folder, path.Base(name))
}

// LoadScenario reads a Moving AI .scen file.
func LoadScenario(path string) ([]Problem, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	problems, err := ReadScenario(file)
	return problems, inFile(path, err)
}

// ReadScenario reads a Moving AI scenario from r.
func ReadScenario(r io.Reader) ([]Problem, error) {
	text, err := ReadText(r)
	if err != nil {
		return nil, inFile("", err)
	}
	var problems []Problem
	for number, line := range filledLines(text) {
		fields := strings.Fields(line)
		if len(problems) == 0 && strings.EqualFold(fields[0], "version") {
			continue
		}
		problem, err := parseProblem(fields)
		if err != nil {
			return nil, atLine(number, err)
		}
		problem.Line = number
		problems = append(problems, problem)
	}
	if len(problems) == 0 {
		return nil, &Error{Err: errors.New("the scenario has no rows")}
	}
	return problems, nil
}

func parseProblem(fields []string) (Problem, error) {
	names := [...]string{"width", "height", "start x", "start y", "goal x", "goal y"}
	// Counting from the end lets the map's name hold spaces.
	first := len(fields) - len(names) - 1
	if first < 2 {
		return Problem{}, fmt.Errorf("the row has %d columns, not 9: bucket, map, %s, length", len(fields), strings.Join(names[:], ", "))
	}
	var numbers [len(names)]int
	for i, name := range names {
		var err error
		if numbers[i], err = parseCount(name, fields[first+i]); err != nil {
			return Problem{}, err
		}
	}
	width, height, startX, startY, goalX, goalY := numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]
	if max(startX, goalX) >= width || max(startY, goalY) >= height {
		return Problem{}, fmt.Errorf("the start or the goal is off the %d × %d map", width, height)
	}
	written := fields[len(fields)-1]
	length, err := strconv.ParseFloat(written, 64)
	if err != nil || !isFinite(length) || length < 0 {
		return Problem{}, fmt.Errorf("the length is %s, which is not a number from 0", quote(written))
	}
	return Problem{
		Map: strings.Join(fields[1:first], " "), Width: width, Height: height,
		Start: client.Cell(startY, startX), Goal: client.Cell(goalY, goalX), Length: length,
	}, nil
}

func isFinite(x float64) bool {
	return !math.IsNaN(x) && !math.IsInf(x, 0)
}
