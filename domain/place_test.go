package domain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tacit-memory/tacit/domain"
)

func TestPlace_Workspace(t *testing.T) {
	clone := func(root, remote, birth string) domain.Place {
		return domain.Place{Folder: root + "/api", Root: root, Main: root, Remote: remote, Birth: birth}
	}
	shop, known := clone("/w/shop", "host/shop", "1").Workspace(nil)
	for name, tt := range map[string]struct {
		place domain.Place
		same  bool
		fresh int
	}{
		"seen again":                      {clone("/w/shop", "host/shop", "1"), true, 0},
		"another clone":                   {clone("/w/copy", "host/shop", "2"), true, 1},
		"a new remote":                    {clone("/w/shop", "host/store", "1"), true, 1},
		"another repository in its stead": {clone("/w/shop", "host/blog", "2"), false, 2},
		"a folder that is gone":           {domain.Place{Folder: "/w/shop/api", Root: "/w/shop/api", Main: "/w/shop/api", Gone: true}, true, 0},
	} {
		got, fresh := tt.place.Workspace(known)
		assert.Equal(t, tt.same, got.ProjectID == shop.ProjectID, name)
		assert.Equal(t, "api", got.Path, name)
		assert.Len(t, fresh, tt.fresh, name)
	}
}
