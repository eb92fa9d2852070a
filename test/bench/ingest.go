package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

func (b *bench) ingest() {
	made := harness.New(b)
	for range 20 {
		b.corpus.Transcript(made, time.Now().AddDate(0, -1, 0), 30, 8)
	}
	b.ingestAgainstDecoding("made-up", filepath.Join(made.HOME, ".claude"))
	if b.data != "" {
		data, err := filepath.Abs(b.data)
		require.NoError(b, err)
		b.ingestAgainstDecoding("real", data)
		b.keptForGood(data)
	}
}

// ingestAgainstDecoding times `tacit ingest` in a new home, the daemon's start included.
func (b *bench) ingestAgainstDecoding(kind, folder string) {
	var ingests, decodes []time.Duration
	var size int64
	for range 5 {
		decodes = append(decodes, timed(func() { size = b.decodeAll(folder) }))
		l := harness.New(b, instantModel(b).Env()...)
		ingests = append(ingests, timed(func() { require.Contains(b, l.Run("ingest", "--yes", folder), "All work has settled") }))
		l.Run("stop")
	}
	ingest, decode := quantile(ingests, 0.5), quantile(decodes, 0.5)
	report(fmt.Sprintf("ingest of %.0f MB of %s transcripts", float64(size)/1e6, kind), "%.1f x decoding (%.0f against %.0f MB/s)",
		float64(ingest)/float64(decode), float64(size)/1e6/ingest.Seconds(), float64(size)/1e6/decode.Seconds())
}

// decodeAll is the least that any reader does: encoding/json, into generic values.
func (b *bench) decodeAll(folder string) (size int64) {
	require.NoError(b, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err != nil || ext != ".jsonl" && ext != ".json" {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		records := json.NewDecoder(bufio.NewReader(file))
		for {
			var record any
			if records.Decode(&record) != nil {
				size += records.InputOffset()
				return nil
			}
		}
	}))
	return size
}
