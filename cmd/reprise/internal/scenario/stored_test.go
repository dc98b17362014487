package scenario

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

var update = flag.Bool("update", false, "store a home of the current format if there is none, and rewrite the golden replies")

const (
	storedHomes = "../../../../testdata/homes"
	// audioCall stands for fetching an audio id, whose reply is the digest of the WAV.
	audioCall = "audio"
)

// reading is a call on a stored home, with its golden reply.
type reading struct {
	Call      string         `json:"call"`
	Arguments map[string]any `json:"arguments,omitempty"`
	Reply     any            `json:"reply"`
}

func TestStoredHomeOfEachFormatReadsTheSameAtAnotherPath(t *testing.T) {
	t.Parallel()
	current := newRig(t)
	current.startDaemon()
	var stamp struct{ Format int }
	readJSONFile(t, filepath.Join(current.home, "format.json"), &stamp)
	require.Positive(t, stamp.Format)
	for format := 1; format <= stamp.Format; format++ {
		name := fmt.Sprint("format-", format)
		t.Run(name, func(t *testing.T) { readsAsStored(t, filepath.Join(storedHomes, name), format == stamp.Format) })
	}
}

// readsAsStored compares a home's replies with their golden ones. Once a format is released, its home is never made again.
func readsAsStored(t *testing.T, stored string, current bool) {
	var readings []reading
	if _, err := os.Stat(stored); err != nil && current {
		if !*update {
			t.Fatal("the current format has no stored home; make one with -update")
		}
		readings = storeHome(t, stored)
	} else {
		readJSONFile(t, stored+".json", &readings)
	}
	require.NotEmpty(t, readings)
	database, err := os.ReadFile(filepath.Join(stored, "reprise.db"))
	require.NoError(t, err)

	r := newRig(t)
	require.NoError(t, os.CopyFS(r.home, os.DirFS(stored)))
	r.startDaemon()
	for i, each := range readings {
		reply := r.portable(r.read(each))
		if *update {
			readings[i].Reply = remembered(reply, database)
		}
		assert.Equal(t, readings[i].Reply, narrowedTo(readings[i].Reply, reply), "%s %v", each.Call, each.Arguments)
	}
	if *update {
		text, err := json.MarshalIndent(readings, "", " ")
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(stored+".json", append(text, '\n'), 0o644))
	}

	r.startLive("")
	r.connected()
	do(r, api.SetTrack, r.mutingBass())
	stdout, _, _ := r.cli("repair", "--yes")
	assert.Contains(t, stdout, "sound")
}

func readJSONFile(t testing.TB, path string, v any) {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, v))
}

func (r *rig) read(what reading) (reply any) {
	r.t.Helper()
	if what.Call == audioCall {
		response, wav := r.fetchAudio(what.Arguments["id"].(string))
		require.Equal(r.t, 200, response.StatusCode)
		return fmt.Sprintf("%x", sha256.Sum256(wav))
	}
	arguments, err := json.Marshal(what.Arguments)
	require.NoError(r.t, err)
	body, err := r.client.CallRaw(r.t.Context(), what.Call, arguments)
	require.NoError(r.t, err, what.Call)
	require.NoError(r.t, json.Unmarshal(body, &reply))
	return reply
}

// eachLeaf returns JSON with change applied to each string, number, boolean and null.
func eachLeaf(v any, change func(any) any) any {
	switch v := v.(type) {
	case map[string]any:
		changed := map[string]any{}
		for key, each := range v {
			changed[key] = eachLeaf(each, change)
		}
		return changed
	case []any:
		changed := []any{}
		for _, each := range v {
			changed = append(changed, eachLeaf(each, change))
		}
		return changed
	}
	return change(v)
}

// portable takes the home's place out of a reply, and the last digits, which differ between processors.
func (r *rig) portable(reply any) any {
	return eachLeaf(reply, func(v any) any {
		if text, ok := v.(string); ok && strings.HasPrefix(text, r.home) {
			return "HOME" + filepath.ToSlash(strings.TrimPrefix(text, r.home))
		} else if number, ok := v.(float64); ok {
			return math.Round(number*1e4) / 1e4
		}
		return v
	})
}

// anyWords stands in a golden reply for a sentence that the daemon words anew, which is no part of the format.
const anyWords = "..."

func remembered(reply any, database []byte) any {
	return eachLeaf(reply, func(v any) any {
		encoded, _ := json.Marshal(v)
		if text, ok := v.(string); ok && strings.Contains(text, " ") && !strings.HasPrefix(text, "HOME") && !bytes.Contains(database, encoded) {
			return anyWords
		}
		return v
	})
}

// narrowedTo leaves out the fields that have been added since a golden reply was written.
func narrowedTo(golden, reply any) any {
	switch reply := reply.(type) {
	case map[string]any:
		fields, _ := golden.(map[string]any)
		narrowed := map[string]any{}
		for key, want := range fields {
			if got, ok := reply[key]; ok {
				narrowed[key] = narrowedTo(want, got)
			}
		}
		return narrowed
	case []any:
		items, _ := golden.([]any)
		narrowed := append([]any{}, reply...)
		for i := range min(len(items), len(reply)) {
			narrowed[i] = narrowedTo(items[i], reply[i])
		}
		return narrowed
	case string:
		if golden == anyWords {
			return anyWords
		}
	}
	return reply
}
