//go:build race

package pathfind_test

const raceDetector = true
