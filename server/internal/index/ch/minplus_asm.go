//go:build amd64 && !purego

package ch

import "golang.org/x/sys/cpu"

var hasAVX = cpu.X86.HasAVX //nolint:unused // the assembly reads it

//go:noescape
func minPlus(line, chunks []chunk, places []int32, extra float64)

//go:noescape
func descend(least *chunk, costs []chunk, slots []int32, arcs []arc)
