package main

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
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

// within reports whether a folder is one of the given ones, or beneath one.
func within(folder string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return folder == root || strings.HasPrefix(folder, root+"/") })
}

// eachImport visits every import of one of the module's own packages.
func eachImport(t *testing.T, visit func(folder, imported string)) {
	eachSource(t, func(folder string, file *ast.File) {
		for _, spec := range file.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			if imported, ours := strings.CutPrefix(name, "github.com/reprise-live/reprise/"); ours {
				visit(folder, imported)
			}
		}
	})
}

// foldersWith returns the folders that have a node of one type for which match is true.
func foldersWith[N ast.Node](t *testing.T, match func(N) bool) (folders []string) {
	eachSource(t, func(folder string, file *ast.File) {
		ast.Inspect(file, func(node ast.Node) bool {
			if typed, ok := node.(N); ok && match(typed) && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
			return true
		})
	})
	return folders
}

// assertOnlyIn fails for each folder that is not within the homes.
func assertOnlyIn(t *testing.T, folders []string, homes ...string) {
	t.Helper()
	assert.Empty(t, slices.DeleteFunc(folders, func(folder string) bool { return within(folder, homes...) }), "these are outside %q", homes)
}

// naming matches a name from another package, such as guard.Plan.
func naming(names ...string) func(*ast.SelectorExpr) bool {
	return func(selector *ast.SelectorExpr) bool { return slices.Contains(names, types.ExprString(selector)) }
}

func TestImportsPointDownOnly(t *testing.T) {
	layers := []string{"cmd", "bridge", "comparison", "capture", "handles", "live"}
	layer := func(folder string) int { return slices.Index(layers, strings.Split(folder, "/")[0]) }
	eachSource(t, func(folder string, _ *ast.File) {
		require.GreaterOrEqual(t, layer(folder), 0, "%s is in no layer", folder)
	})
	eachImport(t, func(folder, imported string) {
		assert.GreaterOrEqual(t, layer(imported), layer(folder), "%s imports %s", folder, imported)
	})
}

func TestEachPackageKeepsToItsPlaceInItsLayer(t *testing.T) {
	frontEnds := []string{"bridge/web", "bridge/mcp", "bridge/panel", "bridge/controller"}
	// wire is the protocol that the web server and the client share.
	isRule := func(folder string) bool { return within(folder, "bridge/internal") && folder != "bridge/internal/wire" }
	laws := []struct {
		says   string
		broken func(folder, imported string) bool
	}{
		{"the declarations import nothing of ours", func(f, _ string) bool { return f == "bridge/api" }},
		{"the bridge knows no front end", func(f, i string) bool { return f == "bridge" && within(i, frontEnds...) }},
		{"a front end holds no rules", func(f, i string) bool {
			return within(f, frontEnds...) && (isRule(i) || within(i, "comparison", "handles") || i == "capture" || i == "capture/take")
		}},
		{"rules know nothing of replies", func(f, i string) bool { return isRule(f) && within(i, "bridge") && !isRule(i) }},
		{"the parts of a comparison import its root", func(f, i string) bool { return f == "comparison" && within(i, "comparison") }},
		{"takes and audio serve level matching as well as captures", func(f, i string) bool { return within(f, "capture") && i == "capture" }},
		{"the store knows nothing above it", func(f, i string) bool {
			return f == "handles" && within(i, "handles") && !within(i, "handles/internal")
		}},
		{"only the store's root opens the database", func(f, i string) bool { return i == "handles/internal/sqlite" && f != "handles" }},
		{"the ledger neither reads nor writes Live", func(f, i string) bool { return f == "handles/ledger" && within(i, "handles/guard", "live/link") }},
		{"the timeline only reads", func(f, i string) bool { return f == "handles/timeline" && i == "handles/guard" }},
		{"the model needs nothing but its faults", func(f, i string) bool { return f == "live" && i != "live/fault" }},
		{"a diff needs only the model", func(f, i string) bool { return f == "live/diff" && i != "live" }},
		{"the simulator and the reader of saved Sets check each other", func(f, i string) bool {
			return within(f, "live/sim") && i == "live/als" || f == "live/als" && within(i, "live/sim")
		}},
	}
	eachImport(t, func(folder, imported string) {
		for _, law := range laws {
			assert.False(t, law.broken(folder, imported), "%s, but %s imports %s", law.says, folder, imported)
		}
	})
}

func TestTheRootOfTheBridgePlansNothingAndComparesNothing(t *testing.T) {
	assert.NotContains(t, foldersWith(t, naming("live.Put", "live.DeleteTrack", "guard.Write", "guard.Run", "diff.Readings", "diff.Tracks",
		"handles.Pair", "handles.SamePath", "timeline.ParseTime")), "bridge")
}

func TestNoVerbOrFactIsSpelledOutsideLive(t *testing.T) {
	// Names of one word are ordinary words too, and their types keep them from being used as a verb or a fact.
	spellings := map[string]bool{}
	foldersWith(t, func(call *ast.CallExpr) bool {
		if name := types.ExprString(call.Fun); name == "declareVerb" || name == "declareFact" {
			spelling := types.ExprString(call.Args[0])
			spellings[spelling] = strings.Contains(spelling, "_")
		}
		return false
	})
	require.True(t, spellings[`"delete_track"`])
	// The campaign's judge reads the simulator's record, which has the names of Live's own API.
	assertOnlyIn(t, foldersWith(t, func(text *ast.BasicLit) bool { return spellings[text.Value] }), "live", "cmd/reprise/internal/campaign")
}

func TestTracksArePairedInOnePlace(t *testing.T) {
	assertOnlyIn(t, foldersWith(t, naming("diff.PairRest")), "handles", "live/als")
	assertOnlyIn(t, foldersWith(t, func(selector *ast.SelectorExpr) bool { return selector.Sel.Name == "Tagged" }), "handles")
}

func TestATrackIsDeletedOnlyByAGuardedDeletionOrByItsLease(t *testing.T) {
	assert.ElementsMatch(t, []string{"handles/guard", "capture/take"}, foldersWith(t, naming("live.DeleteTrack")))
}

func TestThereIsOneLeftoverType(t *testing.T) {
	leftover := func(spec *ast.TypeSpec) bool { return strings.HasPrefix(strings.ToLower(spec.Name.Name), "leftover") }
	assert.ElementsMatch(t, []string{"bridge/api", "handles/ledger"}, foldersWith(t, leftover))
}

func TestNothingSearchesStoredJSONAsText(t *testing.T) {
	searching := regexp.MustCompile(`(?i)instr\(body|body (LIKE|GLOB)`)
	assert.Empty(t, foldersWith(t, func(text *ast.BasicLit) bool { return searching.MatchString(text.Value) }))
}

func TestNoCodeReadsASentenceBack(t *testing.T) {
	searches := regexp.MustCompile(`^strings\.(Contains|Has|Cut|Index|Replace|Trim(Prefix|Suffix))|\.(Match|Find\w*)String`)
	sentence := regexp.MustCompile(`\.(Error\(\)|Message|Summary|Why|Detail|(Steps|Warnings)\[\w+\])$`)
	reads := func(call *ast.CallExpr) bool {
		return len(call.Args) > 0 && searches.MatchString(types.ExprString(call.Fun)) && sentence.MatchString(types.ExprString(call.Args[0]))
	}
	// The campaign's judge holds Reprise to the very words that a person confirmed.
	assertOnlyIn(t, foldersWith(t, reads), "cmd/reprise/internal/campaign/judge")
}

func TestWhatOnlyACallerNeedsIsAnAside(t *testing.T) {
	assertOnlyIn(t, foldersWith(t, func(text *ast.BasicLit) bool { return text.Value[0] == '"' && strings.Contains(text.Value, " (`") }), "live/say")
}

func TestOnlyTheGuardCanWriteToLive(t *testing.T) {
	assert.Equal(t, []string{"handles/guard"}, foldersWith(t, func(selector *ast.SelectorExpr) bool { return selector.Sel.Name == "Sender" }))
}

func TestTheGuardsOwnTestsStartNoProcess(t *testing.T) {
	guard, err := build.ImportDir("../../handles/guard", 0)
	require.NoError(t, err)
	imports := slices.Concat(guard.TestImports, guard.XTestImports)
	assert.Contains(t, imports, "testing/synctest")
	for _, name := range imports {
		assert.NotRegexp(t, `^os/exec$|/live/sim`, name)
	}
}

func TestNoPlannerCarriesItsOwnRecheck(t *testing.T) {
	assert.Empty(t, foldersWith(t, func(name *ast.Ident) bool { return name.Name == "Recheck" }))
}
