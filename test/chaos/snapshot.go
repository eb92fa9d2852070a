package chaos

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/uptrace/bun/driver/pgdriver"
	_ "modernc.org/sqlite" // the ledger's driver

	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/test/harness"
)

// snapshot is what a ledger says, by the name of a query. It leaves out ids, times and the record
// of tries (batches, proposals, runs), which rightly differ when work is done again.
type snapshot map[string][]string

var queries = map[string]string{
	"cards": `SELECT c.bucket, c.title, c.fields, c.version, c.reinforced, COALESCE(next.title, '')
		FROM cards AS c LEFT JOIN cards AS next ON next.id = c.superseded_by`,
	"citations": `SELECT c.title, e.text FROM citations AS i JOIN cards AS c ON c.id = i.card_id
		JOIN events AS e ON e.conversation_id = i.conversation_id AND e.id = i.event_id`,
	"conversations": `SELECT session, events, records, observed, turns FROM conversations`,
	"events":        `SELECT session, seq, role, kind, text FROM events JOIN conversations AS c ON c.id = conversation_id`,
	"turns": `SELECT session, number, prompt, final_answer, model_steps, tool_errors, input_tokens, ended, corrected, live, examined
		FROM turns JOIN conversations AS c ON c.id = conversation_id`,
	"trend":      `SELECT COALESCE(SUM(turns), 0), COALESCE(SUM(corrected), 0), COALESCE(SUM(messy), 0), COALESCE(SUM(tokens), 0) FROM turn_hours`,
	"intents":    `SELECT text, state FROM intents`,
	"reports":    `SELECT session, turn, "trigger" FROM reports JOIN conversations AS c ON c.id = conversation_id`,
	"patterns":   `SELECT kind, COUNT(*) FROM problems GROUP BY kind`,
	"directives": `SELECT COUNT(*) FROM directives`,
	"jobs":       `SELECT kind, reason FROM jobs`,
}

// openDatabase opens the database under a laptop's ledger.
func openDatabase(l *harness.Laptop) (*sql.DB, error) {
	if address := home.Env(l.Env).Get("TACIT_DATABASE_URL"); address != "" {
		return sql.OpenDB(pgdriver.NewConnector(pgdriver.WithDSN(address))), nil
	}
	return sql.Open("sqlite", "file:"+home.Dir(l.Home).Ledger()+"?mode=rw&_pragma=busy_timeout(30000)")
}

func takeSnapshot(db *sql.DB) (snapshot, error) {
	s := snapshot{}
	for name, query := range queries {
		rows, err := lines(db, query)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		s[name] = rows
	}
	return s, nil
}

// lines returns a query's rows as sorted text.
func lines(db *sql.DB, query string) (all []string, err error) {
	rows, err := db.Query(query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		cells, into := make([]string, len(columns)), make([]any, len(columns))
		for i := range cells {
			into[i] = &cells[i]
		}
		err = rows.Scan(into...)
		all = append(all, fmt.Sprintf("%q", cells))
	}
	slices.Sort(all)
	return all, errors.Join(err, rows.Err())
}
