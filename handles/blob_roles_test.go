package handles

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles/internal/sqlite"
)

const anEpoch = "5b257617a4f6"

// recallAll reads everything that is remembered of the Set in a home made by the test below.
func recallAll(o *Observer) error {
	h, err := memos.Get(o.store, "memo")
	if err != nil {
		return err
	}
	last, err := o.Last(anEpoch)
	if err != nil || last == nil {
		return err
	}
	if track, err := o.lastTrack(setWith(anEpoch, 0).Tracks[0].ID); err != nil {
		return err
	} else if track != nil {
		_, notes := o.store.Notes(&track.Clips[0])
		_, parameters := o.store.Parameters(&track.Content.Devices[0])
		if err := errors.Join(notes, parameters); err != nil {
			return err
		}
	}
	if h.Reading != "" {
		_, err = Reading(o.store, h.Reading)
	}
	return err
}

func TestAReadingOfTheWrongShapeIsDamageThatARepairDrops(t *testing.T) {
	t.Parallel()
	keys := setWith(anEpoch, 0).Tracks[0].BlobKeys()
	const (
		blobs = `UPDATE blobs SET body = CAST(? AS BLOB) WHERE `
		last  = `UPDATE last_readings SET body = CAST(? AS BLOB) WHERE `
	)
	for name, each := range map[string]struct{ change, body string }{
		"every blob a number":        {blobs + `true`, `7`},
		"an observation of numbers":  {blobs + `key IN (SELECT observation FROM handles)`, `{"epoch":7}`},
		"an observation as a list":   {blobs + `key IN (SELECT observation FROM handles)`, `[]`},
		"a track with nothing in it": {blobs + `instr(body, CAST('"clips"' AS BLOB))`, `{}`},
		"notes that do not unpack":   {blobs + `key = '` + string(keys[0]) + `'`, `["00"]`},
		"parameters for notes":       {blobs + `key = '` + string(keys[0]) + `'`, `[["Gain"]]`},
		"parameters of numbers":      {blobs + `key = '` + string(keys[1]) + `'`, `[1]`},
		"an outline as a list":       {last + `subject = 'outline'`, `[1]`},
		"a track without content":    {last + `subject != 'outline'`, `{"id":"track_` + anEpoch + `_1"}`},
	} {
		for _, metByACall := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				home := t.TempDir()
				o := observe(t, home)
				set := read(t, o, anEpoch, 0, func() {})
				require.NoError(t, o.store.Update(func(tx *Tx) error {
					id, err := tx.PutReading(set)
					return errors.Join(err, memos.Put(tx, &Handle[memo]{ID: "memo", Reading: id}))
				}))
				require.NoError(t, recallAll(o))
				require.NoError(t, o.store.Close())
				require.Nil(t, KnownTrouble(home))
				alter(t, filepath.Join(home, databaseFile), each.change, each.body)

				require.NotNil(t, KnownTrouble(home))
				if metByACall {
					o = observe(t, home)
					require.Error(t, recallAll(o))
					require.NotNil(t, o.store.Trouble())
					assert.Equal(t, "reprise repair", o.store.Trouble().Next)
					require.NoError(t, o.store.Close())
				}
				saved, err := Repair(home)
				require.NoError(t, err)
				assert.Equal(t, sqlite.ErrUnreadable.Error(), saved.Damage)
				assert.Nil(t, KnownTrouble(home))
				assert.NoError(t, recallAll(observe(t, home)))
			})
		}
	}
}
