package daemon

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCleanMappings_AreOnlyThoseThatTheFileCanRestore(t *testing.T) {
	entry := func(span, access, file, anonymous, swap string) string {
		return span + " " + access + " 00000000 fe:00 12    " + file + "\nRss: 64 kB\nAnonymous: " + anonymous + " kB\nSwap: " + swap + " kB\nVmFlags: rd\n"
	}
	const self = "/my tools/tacit"
	smaps := entry("1000-2000", "r-xp", self, "0", "0") + entry("2000-3000", "r--p", self, "4", "0") + entry("3000-4000", "r--p", self, "0", "4") +
		entry("4000-5000", "rw-p", self, "0", "0") + entry("5000-6000", "r--p", "/other", "0", "0") + entry("6000-7000", "r--p", "", "0", "0")
	require.Equal(t, []mapping{{0x1000, 0x2000}}, cleanMappings(smaps, self))
	require.Empty(t, cleanMappings(smaps, ""))
}
