package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// eachSource visits every Go file but the tests, with its folder's path from the module's root.
func eachSource(t *testing.T, visit func(folder string, file *ast.File)) {
	const root = "../.."
	visited := 0
	require.NoError(t, filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err == nil {
			visited++
			visit(path.Dir(strings.TrimPrefix(filepath.ToSlash(name), root+"/")), file)
		}
		return err
	}))
	require.NotZero(t, visited)
}

func TestImportsPointDownOnly(t *testing.T) {
	layers := []string{"cmd", "bridge", "comparison", "capture", "handles", "live"}
	frontEnds := []string{"bridge/web", "bridge/mcp", "bridge/panel", "bridge/controller"}
	layer := func(folder string) int { return slices.Index(layers, strings.Split(folder, "/")[0]) }
	eachSource(t, func(folder string, file *ast.File) {
		require.GreaterOrEqual(t, layer(folder), 0, "%s is in no layer", folder)
		for _, spec := range file.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			if imported, ours := strings.CutPrefix(name, "github.com/reprise-live/reprise/"); ours {
				assert.GreaterOrEqual(t, layer(imported), layer(folder), "%s imports %s", folder, imported)
				assert.NotEqual(t, "bridge/api", folder, "the declarations import nothing of ours")
				assert.False(t, folder == "bridge" && slices.Contains(frontEnds, imported), "bridge imports %s", imported)
			}
		}
	})
}

func TestOnlyTheGuardCanWriteToLive(t *testing.T) {
	holders := map[string]bool{}
	eachSource(t, func(folder string, file *ast.File) {
		ast.Inspect(file, func(node ast.Node) bool {
			if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.Name == "Sender" {
				holders[folder] = true
			}
			return true
		})
	})
	assert.Equal(t, map[string]bool{"handles/guard": true}, holders)
}
