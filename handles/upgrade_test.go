package handles

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/handles/internal/sqlite"
)

// trials stands for the blind tests of the stored home, under another shape.
type trials struct{ Comparison string }

func (*trials) References() References { return References{} }

// upgradeFails is for tests that do not run in parallel.
var upgradeFails bool

var blindTests = Shelf[trials]{Kind: "blind", Upgrade: func(_ *Tx, old *Handle[json.RawMessage]) (trials, error) {
	if upgradeFails && old.Open {
		return trials{}, errors.New("cut short")
	}
	var was struct{ ComparisonID string }
	err := DecodeOld(old.Body, &was)
	return trials{was.ComparisonID}, err
}}.Declared()

func formatOneHome(t *testing.T) string {
	home := t.TempDir()
	require.NoError(t, os.CopyFS(home, os.DirFS("../testdata/homes/format-1")))
	alter(t, filepath.Join(home, databaseFile), `DELETE FROM handles WHERE kind = 'checkpoint'`) // the tests here have another shape for those
	return home
}

// grownFormatOneHome has the same records with each table where format 1 put it. The stored home was compacted, which moves them.
func grownFormatOneHome(t *testing.T) string {
	home := t.TempDir()
	db, err := sqlite.Open(home, &sqlite.Schema{Migrations: migrations[:1]}, func() {})
	require.NoError(t, err)
	require.NoError(t, db.Close())
	copying := `ATTACH '` + filepath.Join(formatOneHome(t), databaseFile) + `' AS stored`
	for _, table := range []string{"handles", "operations", "moves", "blobs", "sightings"} {
		copying += `; INSERT INTO ` + table + ` SELECT * FROM stored.` + table
	}
	alter(t, filepath.Join(home, databaseFile), copying)
	return home
}

func requireUpgraded(t *testing.T, home string) {
	s := openStore(t, home)
	require.Nil(t, s.Trouble())
	all, err := blindTests.List(s, 0, 0)
	require.NoError(t, err)
	require.Len(t, all, 2)
	assert.Equal(t, []string{"comparison_d3533faa2c9c", "comparison_d3533faa2c9c"}, []string{all[0].Body.Comparison, all[1].Body.Comparison})
	withEpoch, err := collect(s, column[int], `SELECT count(*) FROM operations WHERE format = 2`)
	require.NoError(t, err)
	assert.Equal(t, []int{14}, withEpoch)
	found, err := CountOperations(s, Query{Epoch: "5b257617a4f6"})
	require.NoError(t, err)
	assert.Positive(t, found)
}

func TestAnUpgradeThatIsCutShortLosesNothingAndIsDoneAgain(t *testing.T) {
	home := formatOneHome(t)
	upgradeFails = true
	s := openStore(t, home)
	upgradeFails = false
	require.ErrorContains(t, s.Outage(), "cut short")
	require.NoError(t, s.Close())
	requireUpgraded(t, home)
}

func TestARepairUpgradesWhatItSavesOfAnEarlierFormat(t *testing.T) {
	lastReadings := func(home string) int {
		s := openStore(t, home)
		count, err := only[int](s, `SELECT count(*) FROM last_readings`)
		require.NoError(t, errors.Join(err, s.Close()))
		return count
	}
	all := lastReadings(formatOneHome(t))
	require.Positive(t, all)

	for _, spoil := range []func([]byte) []byte{spoilHeader, func(file []byte) []byte { clear(file[:4096]); return file }} {
		home := grownFormatOneHome(t)
		rewrite(t, filepath.Join(home, databaseFile), spoil)
		saved, err := Repair(home)
		require.NoError(t, err)
		assert.Equal(t, []int{9, 14, all}, []int{saved.Handles, saved.Operations, lastReadings(home)})
		requireUpgraded(t, home)
	}
}
