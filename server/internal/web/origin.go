package web

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// originPolicy keeps other sites' pages from using a visitor's browser to reach
// the server, whether by a cross-origin call or by pointing their own name at a
// loopback address (DNS rebinding).
type originPolicy struct {
	origins, hosts map[string]bool
}

func newOriginPolicy(origins, hosts []string) (*originPolicy, error) {
	policy := &originPolicy{origins: map[string]bool{}, hosts: map[string]bool{"localhost": true}}
	for _, origin := range origins {
		canonical, ok := canonicalOrigin(origin)
		if !ok {
			return nil, fmt.Errorf("allowed origin %q is not like https://game.example or http://localhost:3000", origin)
		}
		policy.origins[canonical] = true
	}
	for _, host := range hosts {
		if host == "" || strings.ContainsAny(host, "/* ") {
			return nil, fmt.Errorf("allowed host %q is not a name like paths.example", host)
		}
		policy.hosts[hostName(host)] = true
	}
	return policy, nil
}

// canonicalOrigin spells an origin as a browser does in the Origin header.
func canonicalOrigin(origin string) (canonical string, ok bool) {
	origin = strings.ToLower(strings.TrimSuffix(origin, "/"))
	u, err := url.Parse(origin)
	if err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host || strings.Contains(origin, "*") {
		return "", false
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return strings.TrimSuffix(origin, defaultPort), true
}

func hostName(hostPort string) string {
	return strings.ToLower((&url.URL{Host: hostPort}).Hostname())
}

func (p *originPolicy) enforce(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Vary", "Origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch origin := r.Header.Get("Origin"); {
		case !p.allowsHost(r):
			http.Error(w, "this Host is not allowed; list it with gridpathd --http-host", http.StatusForbidden)
		case origin == "" || isOwnOrigin(origin, r):
			next.ServeHTTP(w, r)
		case p.origins[origin]:
			serveCrossOrigin(next, w, r)
		default:
			http.Error(w, "this Origin is not allowed; list it with gridpathd --http-origin", http.StatusForbidden)
		}
	})
}

// allowsHost judges by the address that the connection reached, so that a
// listener on every interface is guarded on its loopback side too.
func (p *originPolicy) allowsHost(r *http.Request) bool {
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok && !local.IP.IsLoopback() {
		return true
	}
	name := hostName(r.Host)
	return p.hosts[name] || net.ParseIP(name).IsLoopback()
}

// isOwnOrigin accepts an https origin on a plain connection, as when a proxy ends TLS.
func isOwnOrigin(origin string, r *http.Request) bool {
	return strings.EqualFold(origin, "https://"+r.Host) || r.TLS == nil && strings.EqualFold(origin, "http://"+r.Host)
}

func serveCrossOrigin(next http.Handler, w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
	if r.Method != http.MethodOptions {
		header.Set("Access-Control-Expose-Headers", "Grpc-Status, Grpc-Message, Grpc-Status-Details-Bin")
		next.ServeHTTP(w, r)
		return
	}
	header.Set("Access-Control-Allow-Methods", http.MethodPost)
	header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	header.Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
}
