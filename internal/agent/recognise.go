package agent

import (
	"errors"
	"fmt"

	"github.com/tacit-memory/tacit/domain"
)

// ErrNotTranscript means that no client recognises a file's content.
var ErrNotTranscript = errors.New("not a transcript of a known client")

// recognitionRecords is how far into a file its client must show. Bookkeeping may come first.
const recognitionRecords = 1000

// inUTF16 matches the start of an object in that encoding, with or without a byte order mark.
var inUTF16 = domain.LazyRegexp(`^\x{fffd}{0,2}[\s\x00]*\{\x00[\s"]\x00`)

// Recognise returns the one of clients that wrote the file at path.
func Recognise(path string, clients []Client) (Client, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	head := readHead(file)
	if inUTF16().Match(head) {
		return nil, fmt.Errorf("%s: %w: it is in UTF-16; save it as UTF-8", path, ErrNotTranscript)
	}
	for _, client := range clients {
		if rewriter, ok := client.(Rewriter); ok && rewriter.ListKey(head) != "" {
			return client, nil
		}
	}
	for record, err := range lines(file, uncut)(place{}) {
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
