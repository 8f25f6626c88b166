package web_test

import (
	"net/http"
	"strings"
	"testing"

	"google.golang.org/grpc"

	"example.com/gridpath/server/internal/web"
)

var hosts, _ = web.ParseHosts([]string{"Paths.example"})

var listed = web.Options{AllowedOrigins: []string{"https://Game.example:443/"}, Hosts: hosts}

func TestOriginsAndHosts(t *testing.T) {
	r := start(t, listed)
	for _, test := range []struct {
		host, origin string
		status       int
	}{
		{"", "", 200},
		{"", r.URL, 200},
		{"localhost:8080", "http://localhost:8080", 200},
		{"[::1]:8080", "", 200},
		{"paths.example", "https://paths.example", 200},
		{"", "https://game.example", 200},
		{"", "http://game.example", 403},
		{"", "https://game.example.other.example", 403},
		{"", "null", 403},
		{"localhost:8080", "http://localhost:3000", 403},
		{"rebound.example:8080", "http://rebound.example:8080", 403},
		{"127.0.0.1.rebound.example", "", 403},
	} {
		before := r.echo.calls.Load()
		reply := r.call("Solve", unaryJSON, solveBody, "Host", test.host, "Origin", test.origin)
		if served := r.echo.calls.Load() > before; reply.status != test.status || served != (test.status == 200) {
			t.Errorf("%+v: got status %d, served %t", test, reply.status, served)
		}
		if allowed := reply.header.Get("Access-Control-Allow-Origin"); (allowed != "") != (test.origin == "https://game.example") {
			t.Errorf("%+v: Access-Control-Allow-Origin is %q", test, allowed)
		}
	}
	r.do(r.request(http.MethodGet, "/", nil, "Host", "rebound.example")).want(t, 403, "--http-host")
}

func TestPreflight(t *testing.T) {
	r := start(t, listed)
	preflight := func(origin string) reply {
		return r.do(r.request(http.MethodOptions, servicePath+"Solve", nil,
			"Origin", origin, "Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization"))
	}
	preflight("https://other.example").want(t, 403, "--http-origin")
	reply := preflight("https://game.example")
	reply.want(t, 204)
	if reply.header.Get("Access-Control-Allow-Origin") != "https://game.example" || reply.header.Get("Access-Control-Allow-Headers") != "authorization" {
		t.Errorf("headers are %v", reply.header)
	}
	if vary := strings.Join(reply.header.Values("Vary"), ","); !strings.Contains(vary, "Access-Control-Request-Headers") {
		t.Errorf("the reply echoes the headers asked for, but varies only by %q", vary)
	}
}

func TestMalformedListsAreRefused(t *testing.T) {
	for _, origin := range []string{"*", "null", "game.example", "https://*.example", "https://game.example/play"} {
		if _, err := web.Handler(grpc.NewServer(), web.Options{AllowedOrigins: []string{origin}}); err == nil || !strings.Contains(err.Error(), origin) {
			t.Errorf("origin %q: got %v", origin, err)
		}
	}
	for _, host := range []string{"*", "https://paths.example"} {
		if _, err := web.ParseHosts([]string{host}); err == nil || !strings.Contains(err.Error(), host) {
			t.Errorf("host %q: got %v", host, err)
		}
	}
}
