package repo

import (
	fast "github.com/goccy/go-json"
	"github.com/uptrace/bun/extra/bunjson"
)

// quickJSON reads JSON columns, which saves over a quarter of the time to load cards. The standard library still writes them.
type quickJSON struct{ bunjson.StdProvider }

func (quickJSON) Unmarshal(data []byte, into any) error { return fast.Unmarshal(data, into) }

// bun has one JSON reader for the whole process, so it is set before any ledger opens.
func init() { //nolint:gochecknoinits // there is no setting for one database
	bunjson.SetProvider(quickJSON{})
}
