package web

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// Hosts are the names, besides localhost and loopback addresses, that a request to
// a loopback address may have in its Host header. Refusing the rest stops a site
// from pointing its own name at a visitor's machine (DNS rebinding).
type Hosts map[string]bool

// ParseHosts checks a list of names.
func ParseHosts(names []string) (Hosts, error) {
	hosts := Hosts{}
	for _, name := range names {
		if name == "" || strings.ContainsAny(name, "/* ") {
			return nil, fmt.Errorf("allowed host %q is not a name like paths.example", name)
		}
		hosts[hostName(name)] = true
	}
	return hosts, nil
}

// Guard refuses requests for other names.
func (h Hosts) Guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if !h.allow(r) {
			http.Error(w, "this Host is not allowed; list it with gridpathd --http-host", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// allow judges by the address that the connection reached, so that a listener on
// every interface is guarded on its loopback side too.
func (h Hosts) allow(r *http.Request) bool {
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok && !local.IP.IsLoopback() {
		return true
	}
	name := hostName(r.Host)
	return name == "localhost" || h[name] || net.ParseIP(name).IsLoopback()
}

func hostName(hostPort string) string {
	return strings.ToLower((&url.URL{Host: hostPort}).Hostname())
}
