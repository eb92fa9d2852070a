package config_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/config"
)

func TestManual_NamesEverySetting(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	var manual []byte
	for _, page := range pages {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		manual = append(manual, text...)
	}
	defaults, err := toml.Marshal(config.Default())
	require.NoError(t, err)
	keys := regexp.MustCompile(`(?m)^(\w+) = `).FindAllSubmatch(defaults, -1)
	require.NotEmpty(t, keys)
	for _, key := range keys {
		named := regexp.MustCompile("(?m)(^|`|`\\w+\\.)" + string(key[1]) + "(`| = )")
		require.True(t, named.Match(manual), "no page names %s", key[1])
	}
}
