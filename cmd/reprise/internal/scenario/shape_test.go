package scenario

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func TestARecordOfTheWrongShapeIsAllThatARepairDrops(t *testing.T) {
	const (
		comparison = `UPDATE handles SET body = CAST(? AS BLOB) WHERE seq = (SELECT min(seq) FROM handles WHERE kind = 'comparison')`
		operation  = `UPDATE operations SET body = CAST(? AS BLOB) WHERE seq = 1`
		setting    = `INSERT OR REPLACE INTO settings VALUES ('liveInUse', CAST(? AS BLOB))`
	)
	r := start(t)
	r.compareOffsets(0)
	do(r, api.PrepareInstrumentComparison, api.PrepareComparisonInput{Part: r.part("Chords"), Name: "Chords"})
	for _, each := range []struct {
		change, body        string
		handles, operations int
	}{
		{setting, `[1]`, 0, 0},
		{operation, `{"id":"op_1","outcome":"applied","startedAt":"noon"}`, 0, 1},
		{comparison, `{"sides":"two"}`, 1, 0},
		{`UPDATE handles SET body = CAST(? AS BLOB) WHERE kind = 'comparison'`, `{"name":"no sides"}`, 1, 0},
		{`UPDATE operations SET body = CAST(? AS BLOB)`, `null`, 0, 1},
	} {
		count := func(change string) (handles, operations int) {
			r.stopDaemon()
			db, err := sql.Open("sqlite", filepath.Join(r.home, "reprise.db"))
			require.NoError(t, err)
			defer db.Close()
			if change != "" {
				_, err = db.Exec(change, each.body)
				require.NoError(t, err)
			}
			require.NoError(t, db.QueryRow(`SELECT (SELECT count(*) FROM handles WHERE kind = 'comparison'), (SELECT count(*) FROM operations)`).Scan(&handles, &operations))
			return handles, operations
		}
		handles, operations := count(each.change)
		r.startDaemon()
		assert.Contains(t, refused(r, api.CodeStorageFailed, api.ResumeSession, api.ResumeInput{}).Next, "reprise repair", each.body)
		r.stopDaemon()
		out, notices, code := r.cli("repair", "--yes")
		require.Zero(t, code, notices)
		require.Contains(t, out, "a record in it cannot be read", each.body)
		r.startDaemon()
		call(r, api.ResumeSession, api.ResumeInput{})
		handlesLeft, operationsLeft := count("")
		assert.Equal(t, [2]int{handles - each.handles, operations - each.operations}, [2]int{handlesLeft, operationsLeft}, each.body)
		r.startDaemon()
	}
}
