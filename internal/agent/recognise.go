package agent

import (
	"errors"
	"fmt"
)

// ErrNotTranscript means that no client recognises a file's content.
var ErrNotTranscript = errors.New("not a transcript of a known client")

// recognitionRecords is how far into a file its client must show. Bookkeeping may come first.
const recognitionRecords = 1000

// Recognise returns the one of clients that wrote the file at path.
func Recognise(path string, clients []Client) (Client, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	for _, client := range clients {
		if rewriter, ok := client.(Rewriter); ok && rewriter.ListKey(readHead(file)) != "" {
			return client, nil
		}
	}
	for record, err := range lines(file)(place{}) {
		if err != nil {
			return nil, err
		}
		for _, client := range clients {
			if client.Recognises(record.data) {
				return client, nil
			}
		}
		if record.end.Records == recognitionRecords {
			break
		}
	}
	return nil, fmt.Errorf("%s: %w", path, ErrNotTranscript)
}
