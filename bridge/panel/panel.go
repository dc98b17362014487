// Package panel is the producer's page, and the door through which a tablet reaches it.
//
// The page is plain ES modules, embedded as they are written. It holds nothing
// private and no rules: it calls the daemon's operations like any other client.
// Its policy lets it load and reach nothing but its own origin, and makes the
// browser refuse to parse a string as markup or script. Traffic is not encrypted.
package panel

import (
	"bytes"
	"cmp"
	"embed"
	"net/http"
	"path"
	"strings"
	"time"
)

//go:embed page
var files embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// contentTypes is fixed here because Windows takes them from its registry, where .js is often plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// Handler serves the page's files from the root.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
		content, err := files.ReadFile("page/" + name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
}

// Address is what a browser opens. The token is in the fragment, which a
// browser sends to no server and in no referrer.
func Address(url, token string) string { return url + "/#token=" + token }
