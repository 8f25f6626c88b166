package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"example.com/gridpath/server/pathfind"
)

// gonum searches between two nodes, so two extra ones stand for a query's cells,
// whatever the heading.
const startNode, goalNode = simple.Node(-1), simple.Node(-2)

func runGonum(ctx context.Context, m *model, queries []query) (answers, error) {
	return each(ctx, queries, func(start, goal pathfind.Cell) float64 {
		estimate := func(n, _ graph.Node) float64 {
			if n.ID() < 0 {
				return 0
			}
			return m.estimate(int(n.ID()), goal)
		}
		shortest, _ := path.AStar(startNode, goalNode, &gonumGraph{model: m, start: start, goal: goal}, estimate)
		return shortest.WeightTo(goalNode.ID())
	})
}

// A gonumGraph is made up as it is searched, which is faster than a stored one.
type gonumGraph struct {
	*model
	start, goal pathfind.Cell
	steps       []step // from the node last given to From
}

func (g *gonumGraph) From(id int64) graph.Nodes {
	g.steps = g.steps[:0]
	switch {
	case id == startNode.ID():
		for state := g.firstState(g.start); g.standsOn(state, g.start); state++ {
			g.steps = append(g.steps, step{state: state})
		}
	case g.standsOn(int(id), g.goal):
		g.steps = append(g.steps, step{state: int(goalNode)})
	default:
		g.steps = g.appendSteps(g.steps, int(id))
	}
	nodes := make([]graph.Node, len(g.steps))
	for i, s := range g.steps {
		nodes[i] = simple.Node(s.state)
	}
	return iterator.NewOrderedNodes(nodes)
}

func (g *gonumGraph) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: simple.Node(from), T: simple.Node(to)}
}

func (g *gonumGraph) Weight(_, to int64) (cost float64, ok bool) {
	for _, s := range g.steps {
		if int64(s.state) == to {
			return s.cost, true
		}
	}
	return 0, false
}

//go:embed peers.py
var peersScript string

// pythonPeer returns a contender that runs one of the libraries in peers.py.
func pythonPeer(python, library string) contender {
	return contender{library, func(ctx context.Context, m *model, queries []query) (a answers, err error) {
		var moves [][2]int
		for _, move := range m.moves {
			moves = append(moves, [2]int{move.DRow, move.DCol})
		}
		request, err := json.Marshal(map[string]any{
			"kind": m.kind, "height": m.Height, "width": m.Width, "cells": m.Cells, "queries": queries,
			"moves": moves, "stepCost": m.stepCost, "turnCost": m.rules.Turns.Cost,
		})
		if err != nil {
			return a, err
		}
		command := exec.CommandContext(ctx, python, "-I", "-c", peersScript, library)
		command.Stdin, command.Stderr = bytes.NewReader(request), os.Stderr
		reply, err := command.Output()
		if err == nil {
			err = json.Unmarshal(reply, &a)
		}
		if err == nil && a.Costs == nil {
			err = errInexpressible
		}
		return a, err
	}}
}
