package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/rs/cors"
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

// enforce refuses unlisted origins itself, since CORS alone only hides the reply
// to a call that has already run.
func (p *originPolicy) enforce(next http.Handler) http.Handler {
	crossOrigin := cors.New(cors.Options{
		AllowOriginFunc: func(origin string) bool { return p.origins[origin] },
		AllowedMethods:  []string{http.MethodGet, http.MethodPost},
		AllowedHeaders:  []string{"*"},
		ExposedHeaders:  []string{"Grpc-Status", "Grpc-Message", "Grpc-Status-Details-Bin"},
		MaxAge:          7200,
	}).Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Vary", "Origin")
		switch origin := r.Header.Get("Origin"); {
		case origin == "" || isOwnOrigin(origin, r):
			next.ServeHTTP(w, r)
		case p.origins[origin]:
			crossOrigin.ServeHTTP(w, r)
		default:
			http.Error(w, "this Origin is not allowed; list it with gridpathd --http-origin", http.StatusForbidden)
		}
	})
}

// isOwnOrigin accepts an https origin on a plain connection, as when a proxy ends TLS.
func isOwnOrigin(origin string, r *http.Request) bool {
	return strings.EqualFold(origin, "https://"+r.Host) || r.TLS == nil && strings.EqualFold(origin, "http://"+r.Host)
}
