package handles

import (
	"database/sql"
	"encoding/json"

	"github.com/reprise-live/reprise/handles/internal/sqlite"
	"github.com/reprise-live/reprise/live/fault"
)

// CheckFormat refuses a home that a newer Reprise has written. It changes nothing.
func CheckFormat(home string) error { return sqlite.CheckFormat(home, new(Store).schema()) }

// Screen reads a small database whole and keeps it aside if it is damaged, so that [Open] adds nothing to it.
// The caller must own the home, and have no Store open.
func Screen(home string) { sqlite.Screen(home, new(Store).schema()) }

// KnownTrouble returns what is wrong with a home that no daemon owns, or nil. It reads the whole database and changes none of it.
func KnownTrouble(home string) *fault.Error { return sqlite.KnownTrouble(home, new(Store).schema()) }

// checked is a database that is being checked.
type checked struct{ sqlite.Reader }

func (c checked) source() sqlite.Reader { return c.Reader }

// checkRecords reads every handle, operation and setting as a call would. Of a stored reading it asks only that it is JSON.
func checkRecords(from Reader) error {
	return checkRows(from, `SELECT 'handles', kind, body FROM handles WHERE format >= 2
		UNION ALL SELECT 'operations', name, body FROM operations WHERE format >= 2
		UNION ALL SELECT 'settings', key, body FROM settings WHERE key != 'probe'
		UNION ALL SELECT '', '', body FROM blobs UNION ALL SELECT '', '', body FROM last_readings`)
}

// checkReadings decodes every stored reading as a call would.
func checkReadings(from Reader) error {
	if err := checkRows(from, `SELECT 'last_readings', subject, body FROM last_readings`); err != nil {
		return err
	}
	found, err := unreadableBlobs(from)
	if err == nil && len(found) > 0 {
		return sqlite.ErrUnreadable
	}
	return err
}

// checkRows runs a query that gives the arguments of checkBody.
func checkRows(from Reader, query string) error {
	_, err := collect(from, func(rows *sql.Rows) (none struct{}, _ error) {
		var table, name string
		var body sql.RawBytes
		if err := rows.Scan(&table, &name, &body); err != nil {
			return none, err
		}
		return none, checkBody(table, name, body)
	}, query)
	return err
}

// readable judges a row that a repair has found. A record of an earlier format is judged as it is upgraded.
func readable(table string, row map[string]any) bool {
	body, hasBody := row["body"].([]byte)
	if (table == "handles" || table == "operations") && row["format"] != int64(format) {
		table = ""
	}
	name, _ := row[map[string]string{"handles": "kind", "settings": "key", "last_readings": "subject"}[table]].(string)
	return !hasBody || checkBody(table, name, body) == nil
}

// checkBody judges the body of a row. name is a handle's kind, a setting's key or the subject of a last reading.
func checkBody(table, name string, body []byte) error {
	switch {
	case table == "operations":
		return decodeRecord(body, new(Operation))
	case table == "handles" && kinds[name].decode != nil:
		_, err := kinds[name].decode(body)
		return err
	case table == "settings" && settings[name] != nil:
		return settings[name](body)
	case table == "last_readings":
		return checkLast(name, body)
	case !json.Valid(body):
		return sqlite.ErrUnreadable
	}
	return nil
}
