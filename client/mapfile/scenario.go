package mapfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"example.com/gridpath/client"
	pb "example.com/gridpath/gen/gridpath/v1"
)

// maxProblems is far more than any published scenario has.
const maxProblems = 1_000_000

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
	path, _ := disk{}.find(scenarioPath, p.Map) // opening it gives the error
	return path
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
	var problems []Problem
	err := eachFilledLine(r, func(line Line) error {
		fields := strings.Fields(line.Text)
		if len(problems) == 0 && strings.EqualFold(fields[0], "version") {
			return nil
		}
		if len(problems) == maxProblems {
			return fmt.Errorf("the scenario is past the limit of %d rows", maxProblems)
		}
		problem, err := parseProblem(fields)
		problem.Line = line.Number
		problems = append(problems, problem)
		return err
	})
	if err != nil {
		return nil, inFile("", err)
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
		numbers[i], err = parseCount(name, fields[first+i])
		if err != nil {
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
