package browser

import (
	"context"
	"encoding/json"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/fault"
	"github.com/reprise-live/reprise/live/link"
)

// fakeScript answers each root's walk with fixed rows, and keeps what it was asked.
type fakeScript struct {
	rows  map[string]string
	found string
	fatal [][]string
	asked sync.Map // the body, by root or by kind of request
}

func (s *fakeScript) FatalListings() [][]string { return s.fatal }

func (s *fakeScript) Ask(_ context.Context, kind string, body, answer any) error {
	fields := body.(map[string]any)
	if kind == "find" {
		s.asked.Store(kind, fields)
		return json.Unmarshal([]byte(`{"items":[`+s.found+`]}`), answer)
	}
	s.asked.Store(fields["root"], fields)
	return json.Unmarshal([]byte(`{"done":true,"rows":[`+s.rows[fields["root"].(string)]+`]}`), answer)
}

func (s *fakeScript) search(t *testing.T, kind Kind) (Results, []string) {
	index := NewIndex()
	defer index.Close()
	results, err := index.Search(t.Context(), s, link.Process{PID: 1}, "warm", kind, 10)
	require.NoError(t, err)
	var names []string
	for _, item := range results.Items {
		names = append(names, item.Title())
	}
	return results, names
}

func warmLibrary() *fakeScript {
	return &fakeScript{rows: map[string]string{
		"sounds":        `[0,1,"Warm Bass.adv",""]`,
		"audio_effects": `[0,1,"Warm Tube.adv",""]`,
		"user_library":  `[0,4,"Audio Effects",""],[1,1,"Warm Room.adv",""],[0,4,"Instruments",""],[1,1,"Warm Keys.adv",""]`,
		"plugins":       `[0,1,"Warm Thing",""]`,
	}}
}

func TestASearchFindsOneKindAndWhatMayBeEither(t *testing.T) {
	_, instruments := warmLibrary().search(t, Instrument)
	assert.Equal(t, []string{"Warm Bass", "Warm Keys", "Warm Thing"}, instruments)
	script := warmLibrary()
	_, effects := script.search(t, Effect)
	assert.Equal(t, []string{"Warm Tube", "Warm Room", "Warm Thing"}, effects)
	_, walked := script.asked.Load("sounds")
	assert.False(t, walked, "a root of the other kind is not read")
}

func TestWhatLiveDiedListingIsSkippedAndNamed(t *testing.T) {
	script := warmLibrary()
	script.fatal = [][]string{{"sounds"}, {"user_library", "Old"}}
	results, names := script.search(t, Instrument)
	assert.Equal(t, []string{"Warm Keys", "Warm Thing"}, names)
	assert.Equal(t, []Path{{"Sounds"}, {"User Library", "Old"}}, results.Skipped)
	assert.Equal(t, Skipped, results.Caveat)
	assert.True(t, results.Incomplete)
	_, walked := script.asked.Load("sounds")
	assert.False(t, walked)
	walk, _ := script.asked.Load("user_library")
	assert.Equal(t, []Path{{"user_library", "Old"}}, walk.(map[string]any)["skip"])

	_, err := Find(t.Context(), script, Path{"User Library", "Old", "Pad.adv"})
	assert.True(t, fault.Is(err, fault.NotEligible), "a look-up would list it too")
}

func TestAPathIsFoundInEitherNormalFormAndSpeltAsLiveSpellsIt(t *testing.T) {
	const composed, decomposed = "Caf\u00e9.adv", "Cafe\u0301.adv"
	script := &fakeScript{found: `{"name":"` + decomposed + `","labels":["Audio Effects","` + decomposed + `"],"flags":1,"key":"k"}`}
	found, err := Find(t.Context(), script, Path{"User Library", "Audio Effects", composed})
	require.NoError(t, err)
	assert.Equal(t, Finding{Item: Item{decomposed, Path{"User Library", "Audio Effects", decomposed}, Effect, "k"}}, found[0])
	asked, _ := script.asked.Load("find")
	assert.Equal(t, []string{composed, decomposed}, asked.(map[string]any)["spellings"].(map[string][]string)[composed])
}
