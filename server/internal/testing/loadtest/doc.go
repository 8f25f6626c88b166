// Package loadtest puts a gridpathd of its own under load, on loopback. Its tests
// take both cores and real time, so they need the build tag:
//
//	go test -tags load -v ./server/internal/testing/loadtest -run 'Fairness|Overload'
//	go test -tags load -v ./server/internal/testing/loadtest -run Soak -duration 10m -timeout 15m
package loadtest
