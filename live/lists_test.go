package live

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// scriptTable returns the keys of a dictionary in the script, each after those of the dictionaries around it.
func scriptTable(t *testing.T, file, name string) (keys []string) {
	source, err := os.ReadFile("script/Reprise/" + file)
	require.NoError(t, err)
	table := regexp.MustCompile(`(?ms)^` + name + `: .*?^}`).Find(source)
	outer := ""
	for _, line := range regexp.MustCompile(`(?m)^((?:    ){1,2})"(\w+)": (\{\r?$)?`).FindAllStringSubmatch(string(table), -1) {
		if line[3] != "" {
			outer = line[2] + "."
		} else {
			keys = append(keys, outer+line[2])
		}
	}
	return keys
}

func TestGoAndTheScriptKnowTheSameFacts(t *testing.T) {
	var read, set []string
	for kind, traits := range factKinds {
		for subject, name := range map[subjects]string{ofSong: "song.", ofTrack: "track.", ofClip: "clip.", ofDevice: "device."} {
			if traits.read&subject != 0 {
				read = append(read, name+kind)
			}
			if traits.set&subject != 0 {
				set = append(set, name+kind)
			}
		}
	}
	assert.ElementsMatch(t, read, scriptTable(t, "facts.py", "READERS"))
	assert.ElementsMatch(t, set, scriptTable(t, "facts.py", "SETTERS"))
}

func TestGoAndTheScriptKnowTheSameVerbs(t *testing.T) {
	var names []string
	for verb := range verbs {
		names = append(names, verb.name)
	}
	assert.ElementsMatch(t, names, scriptTable(t, "steps.py", "VERBS"))
}
