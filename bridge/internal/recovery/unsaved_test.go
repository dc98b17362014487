package recovery

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAClipThatLiveBroughtBackWithLaterNotesIsNotLost(t *testing.T) {
	for name, c := range map[string]struct {
		slot, seen, now int
		want            []string
	}{
		"a saved clip has grown":      {0, 6, 8, nil},
		"an unsaved clip has grown":   {2, 6, 8, nil},
		"only some notes are back":    {0, 6, 5, []string{"Verse beside "}},
		"the lost work was to delete": {0, 2, 4, []string{"Verse beside "}},
	} {
		now := opened("b", with(clipOf("Verse", c.slot, c.now)))
		source := crash(opened("a", with(clipOf("Verse", c.slot, c.seen))), now, now)
		source.File = opened("saved")
		assert.Equal(t, c.want, ways(source), name)
	}
}

func TestAFaderMoveTooSmallForTheFileComesBack(t *testing.T) {
	now := opened("b")
	source := crash(opened("a", fader(0.851)), now, now)
	source.File, source.Saved = opened("saved", fader(0.851)), opened("a")
	assert.Equal(t, []string{"volume value "}, ways(source))
	source.Saved, source.Before = opened("a", fader(0.851)), opened("a")
	assert.Equal(t, []string{"volume value "}, ways(source), "it was moved straight after the save")
	source.Saved, source.Before = opened("a", fader(0.5)), nil
	assert.Empty(t, ways(source), "a later save has it, so the fader was moved after reopening")
}

func TestAClipMadeBeforeTheFirstSightIsNoLostDeletion(t *testing.T) {
	mine := with(clipOf("Mine", 2, 3))
	now := opened("b", mine)
	source := crash(opened("a"), now, now)
	source.File = opened("saved")
	assert.Empty(t, ways(source))
	source.File = opened("saved", mine)
	assert.Len(t, ways(source), 1)
}
