package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"regexp"
	"runtime"
	"slices"
	"time"
)

var wayNames = [...]string{"Library", "gRPC", "HTTP", "CLI"}

// A way makes one call of a feature. It is nil where an interface lacks the feature.
type way func() (answer, error)

// An answer reads a call's reply, once the clock has stopped, and adds up its finite costs.
type answer func() (float64, error)

func known(cost float64) answer { return func() (float64, error) { return cost, nil } }

// Each way has the same turns, or fewer if each needs setting up.
const turns, fewerTurns = 7, 3

// printInterfaces times the features whose names match, on two maps that grow with side.
func printInterfaces(ctx context.Context, side int, only *regexp.Regexp) error {
	r, err := startRig(ctx)
	if err != nil {
		return err
	}
	defer r.close()
	sizes := [][2]int{{max(side/5, 40), max(side/8, 24)}, {3 * side, 7 * side / 4}}
	var rows [][]string
	for _, f := range features {
		if !only.MatchString(f.name) {
			continue
		}
		log.Print(f.name)
		row := []string{f.name}
		for _, size := range sizes {
			times, err := f.measure(r, size[0], size[1])
			if err != nil {
				return fmt.Errorf("%s, %d × %d: %w", f.name, size[0], size[1], err)
			}
			row = append(row, times...)
		}
		rows = append(rows, row)
	}
	header := []string{"Feature"}
	for _, size := range []string{"Small", "Large"} {
		header = append(append(header, size+": library"), wayNames[1:]...)
	}
	printHeader(fmt.Sprintf("ms a call, on a small map of %d × %d and a large one of %d × %d", sizes[0][0], sizes[0][1], sizes[1][0], sizes[1][1]), header...)
	for _, row := range rows {
		printRow(row...)
	}
	return nil
}

// measure returns the time of each way, or an error unless all find the same costs.
func (f *feature) measure(r *rig, width, height int) (times []string, err error) {
	s, err := newScene(r, f, width, height)
	if err != nil {
		return nil, err
	}
	all := make([]ways, turns)
	if f.usesUpScene {
		all = all[:fewerTurns]
	}
	for s.turn = range all {
		all[s.turn] = f.ways(s)
	}
	if err := s.writeFiles(); err != nil {
		return nil, err
	}
	var costs []float64
	for i := range wayNames {
		if all[0][i] == nil {
			times = append(times, "n/a")
			continue
		}
		median, cost, err := f.clock(s, all, i)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", wayNames[i], err)
		}
		const tolerance = 1e-8 // the CLI prints ten digits
		if costs = append(costs, cost); !(cost > 0 && math.Abs(cost-costs[0]) <= tolerance*cost) {
			return nil, fmt.Errorf("%s disagrees, or finds no path: the costs so far are %v", wayNames[i], costs)
		}
		times = append(times, milliseconds(median))
	}
	return times, s.remove()
}

// clock returns the median time of one way over all its turns, and the cost from the last.
func (f *feature) clock(s *scene, all []ways, way int) (median time.Duration, cost float64, err error) {
	var times []time.Duration
	var read answer
	for turn, calls := range all {
		if turn == 0 || f.usesUpScene {
			if err := f.setUp(s); err != nil {
				return 0, 0, err
			}
			runtime.GC() // so that nobody pays for another's garbage
		}
		began := time.Now()
		if read, err = calls[way](); err != nil {
			return 0, 0, err
		}
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	cost, err = read()
	return times[len(times)/2], cost, err
}

func milliseconds(d time.Duration) string {
	ms := d.Seconds() * 1000
	if ms < 0.995 {
		return fmt.Sprintf("%.2g", ms)
	}
	return number(ms)
}
