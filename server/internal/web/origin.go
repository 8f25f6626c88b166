package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// originPolicy keeps other sites' pages from using a visitor's browser to reach
// the server by a cross-origin call.
type originPolicy struct {
	origins map[string]bool
}

func newOriginPolicy(origins []string) (*originPolicy, error) {
	policy := &originPolicy{origins: map[string]bool{}}
	for _, origin := range origins {
		canonical, ok := canonicalOrigin(origin)
		if !ok {
			return nil, fmt.Errorf("allowed origin %q is not like https://game.example or http://localhost:3000", origin)
		}
		policy.origins[canonical] = true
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

func (p *originPolicy) enforce(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Vary", "Origin")
		switch origin := r.Header.Get("Origin"); {
		case origin == "" || isOwnOrigin(origin, r):
			next.ServeHTTP(w, r)
		case p.origins[origin]:
			serveCrossOrigin(next, w, r)
		default:
			http.Error(w, "this Origin is not allowed; list it with gridpathd --http-origin", http.StatusForbidden)
		}
	})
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
