package als

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/live/diff"
)

func TestASetThatIsOneLongClipIsReadAndComparedInProportionToItsSize(t *testing.T) {
	var notes strings.Builder
	for n := range 40_000 {
		fmt.Fprintf(&notes, `<MidiNoteEvent Time="%d.25" Duration="0.25" Velocity="100" OffVelocity="64" NoteId="%d" />`+"\n\t\t\t\t\t\t\t\t\t\t\t\t", n+8, n+3)
	}
	text := strings.Replace(song(t), "<MidiNoteEvent ", notes.String()+"<MidiNoteEvent ", 1)
	packed, was := []byte(pack(t, text)), read(t, strings.Replace(text, `Time="20000.25"`, `Time="20000.5"`, 1))
	var now *File
	var err error
	reading := allocated(func() { now, err = Read(packed) })
	require.NoError(t, err)
	var changes []diff.Change
	comparing := allocated(func() { changes = Changes(was, now) })
	t.Logf("reading takes %.2f times the size, and comparing %.2f", float64(reading)/float64(len(text)), float64(comparing)/float64(len(text)))
	// Four times is the stated limit. A build with the race detector allocates a sixth more than a plain one.
	assert.Less(t, reading, 4*len(text))
	assert.Less(t, comparing, len(text))
	require.Len(t, changes, 1)
	assert.Len(t, changes[0].Notes.Changed, 1)
}

func TestHowAttributesAreSpelledChangesNothing(t *testing.T) {
	event := func(attributes string) string {
		return strings.Replace(song(t), "<Freeze ", "<Aura><Event "+attributes+"/></Aura><Freeze ", 1)
	}
	plain := event(`Id="1" Label="a='b'" Value="2" Curve="3" `)
	assert.Empty(t, told(t, plain, event("Value = '2'\n\tLabel\n=\n\"a='b'\" Id='7' Curve='3'")))
	assert.Len(t, told(t, plain, event(`Id="1" Label="a='b'" Value="2" Curve="4" `)), 1)
}
