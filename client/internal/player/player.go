// Package player replays a search in a terminal, with pause, step and speed.
package player

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strings"
	"time"

	"example.com/gridpath/client/render"
	pb "example.com/gridpath/gen/gridpath/v1"
)

const (
	frameTime    = time.Second / 25
	replayLength = 8 // seconds, at the first speed
	statusLines  = 3
	keyHelp      = "q quit   space pause   left/right step   up/down speed   r restart   e end"
	ctrlC        = 3
)

// ErrInterrupted stands for the signal that Ctrl-C does not send on a raw terminal.
var ErrInterrupted = errors.New("interrupted")

// arrowKeys turns the arrows' escape sequences into the letters that do the same.
var arrowKeys = strings.NewReplacer("\x1b[A", "+", "\x1b[B", "-", "\x1b[C", "n", "\x1b[D", "p")

// A player replays a recorded search.
type player struct {
	search  *render.Search
	log     *StepLog
	colored bool

	position float64 // in steps
	speed    float64 // in steps a second
	paused   bool

	size   image.Point // of the terminal, in characters
	screen *render.Screen
	shown  []string
}

func newPlayer(search *render.Search, log *StepLog, colored bool) *player {
	speed := max(math.Ceil(float64(search.Steps())/replayLength), 4)
	return &player{search: search, log: log, colored: colored, speed: speed}
}

// play runs until the user quits. It asks for the terminal's size at every frame.
func (p *player) play(ctx context.Context, out io.Writer, keys <-chan string, size func() image.Point) error {
	ticker := time.NewTicker(frameTime)
	defer ticker.Stop()
	for {
		if err := p.draw(out, size()); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
			if !p.paused {
				p.seek(p.position + p.speed*frameTime.Seconds())
			}
		case typed, open := <-keys:
			switch {
			case strings.ContainsRune(typed, ctrlC):
				return ErrInterrupted
			case !open || strings.ContainsRune(typed, 'q'):
				return nil
			}
			for _, key := range arrowKeys.Replace(typed) {
				p.press(key)
			}
		}
	}
}

func (p *player) press(key rune) {
	switch key {
	case ' ':
		p.paused = !p.paused
	case 'n':
		p.paused = true
		p.seek(math.Floor(p.position) + 1)
	case 'p':
		p.paused = true
		p.seek(math.Floor(p.position) - 1)
	case '+', '=':
		p.speed = min(2*p.speed, 1e9)
	case '-':
		p.speed = math.Ceil(p.speed / 2)
	case 'r':
		p.seek(0)
	case 'e':
		p.seek(math.Inf(1))
	}
}

func (p *player) seek(position float64) {
	p.position = min(max(position, 0), float64(p.search.Steps()))
}

// draw rewrites the lines that have changed.
func (p *player) draw(out io.Writer, size image.Point) error {
	var update strings.Builder
	if p.screen == nil || size != p.size {
		p.size, p.screen, p.shown = size, p.search.Screen(size.X, size.Y-statusLines, p.colored), nil
		update.WriteString(clearScreen)
	}
	lines, err := p.frame()
	if err != nil {
		return err
	}
	for i, line := range lines {
		if p.shown == nil || line != p.shown[i] {
			fmt.Fprintf(&update, "\x1b[%dH%s%s", i+1, clearLine, line)
		}
	}
	p.shown = lines
	_, err = io.WriteString(out, update.String())
	return err
}

// frame gives the map, then the status lines.
func (p *player) frame() ([]string, error) {
	step, state := uint32(p.position), fmt.Sprintf("%.0f steps/s", p.speed)
	finished := step == p.search.Steps()
	if finished {
		state = "finished"
	} else if p.paused {
		state = "paused"
	}
	if span := p.screen.Span(); span > 1 {
		state += fmt.Sprintf("   scale 1:%d", span)
	}
	var cursor *pb.Cell
	if step > 0 {
		s, err := p.log.at(step)
		if err != nil {
			return nil, err
		}
		state += fmt.Sprintf("   at %d,%d   cost %.6g + estimate %.6g   frontier %d", s.Row, s.Col, s.Cost, s.Estimate, s.Frontier)
		if !finished {
			cursor = &pb.Cell{Row: s.Row, Col: s.Col}
		}
	}
	lines := p.screen.Lines(step, cursor)
	for _, status := range [statusLines]string{p.search.Caption(step), state, keyHelp} {
		lines = append(lines, fmt.Sprintf("%.*s", p.size.X, status))
	}
	return lines, nil
}
