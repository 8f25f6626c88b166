// Package pathfind finds exact cheapest paths on grids, with any move set, terrain
// and turn costs. It is the library under the gridpath service, and needs no server.
//
// [Compile] applies [Rules] to a [Grid] once. The [Map] that it returns then answers
// any number of questions, from any number of goroutines: [Map.Solve] for one path,
// [Map.Trace] to watch the search, [Map.Batch] for many paths, [Map.Matrix] for a
// table of costs, and [Map.Field] for the cost of every cell. [Map.Prepare] builds an
// index that makes them faster.
//
// "No path" is a result, not an error. A call fails only with an [*Error] for bad
// input, with its context's error, or with [ErrTooManyStates].
//
// With whole-number prices, costs are exact up to 2^53. Otherwise they are within
// 1e-9 of the optimum, relatively.
package pathfind
