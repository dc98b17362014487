package panel

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func get(target string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	Handler().ServeHTTP(reply, httptest.NewRequest(http.MethodGet, target, nil))
	return reply
}

func TestEveryFileIsServedUnderThePolicyAndNamesNothingOutside(t *testing.T) {
	require.NotRegexp(t, `unsafe|\*|https?:|data:`, policy)
	require.NoError(t, fs.WalkDir(files, "page", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		require.Contains(t, contentTypes, path.Ext(name), name)
		reply := get(strings.TrimPrefix(name, "page"))
		require.Equal(t, http.StatusOK, reply.Code, name)
		require.Equal(t, policy, reply.Header().Get("Content-Security-Policy"), name)
		text := strings.ReplaceAll(reply.Body.String(), "http://www.w3.org/2000/svg", "")
		require.NotRegexp(t, `https?://|innerHTML|outerHTML|insertAdjacentHTML|eval\(`, text, name)
		return nil
	}))
}

func TestOnlyThePageIsServed(t *testing.T) {
	require.Contains(t, get("/").Body.String(), "<title>Reprise</title>")
	for _, target := range []string{"/package.json", "/node_modules/", "/../panel.go", "/ui", "/ui/"} {
		require.Equal(t, http.StatusNotFound, get(target).Code, target)
	}
}
