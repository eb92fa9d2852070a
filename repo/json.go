package repo

import (
	fast "github.com/goccy/go-json"
	"github.com/uptrace/bun/extra/bunjson"
)

// quickJSON reads JSON columns several times as fast as the standard library, which still writes them.
type quickJSON struct{ bunjson.StdProvider }

func (quickJSON) Unmarshal(data []byte, into any) error { return fast.Unmarshal(data, into) }

func init() { bunjson.SetProvider(quickJSON{}) }
