package embed

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Name is the model on Hugging Face. It is published under the Apache License 2.0.
const Name = "sentence-transformers/all-MiniLM-L6-v2"

// DefaultHub is where the model is published.
const DefaultHub = "https://huggingface.co"

// stallTimeout ends a download that has stopped moving.
const stallTimeout = time.Minute

// published is a file of the model. The thresholds of recall hold for these weights alone.
type published struct {
	name   string
	size   int64
	sha256 string
}

func weightsFile() published {
	return published{"model.safetensors", 90868376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"}
}

func vocabularyFile() published {
	return published{"vocab.txt", 231508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"}
}

// Progress is told when a step begins, and returns what to call, from any goroutine, as its units get done.
type Progress func(step string, total int64) (advance func(done int))

// Download fetches the model from a Hugging Face hub, checks it and stores it in dir.
func Download(ctx context.Context, hub, dir string, progress Progress) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(stallTimeout, func() { cancel(errors.New("nothing arrived for a minute")) })
	defer stalled.Stop()
	weights, vocabulary, err := fetch(
		func(name string) (io.ReadCloser, error) {
			return get(ctx, strings.TrimSuffix(hub, "/")+"/"+Name+"/resolve/main/"+name)
		},
		func(step string, total int64) func(int) {
			advance := progress(step, total)
			return func(done int) {
				stalled.Reset(stallTimeout)
				advance(done)
			}
		})
	if err != nil {
		return err
	}
	stalled.Stop()
	return install(ctx, weights, vocabulary, dir, progress)
}

// Copy stores in dir the model in a folder, which holds the published files or a model stored earlier.
func Copy(ctx context.Context, folder, dir string, progress Progress) error {
	switch stored, err := readParts(File(folder)); {
	case err == nil:
		return stored.write(File(dir))
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	weights, vocabulary, err := fetch(func(name string) (io.ReadCloser, error) {
		return os.Open(filepath.Join(folder, name))
	}, progress)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder needs %s and %s of %s: %w", weightsFile().name, vocabularyFile().name, Name, err)
	} else if err != nil {
		return err
	}
	return install(ctx, weights, vocabulary, dir, progress)
}

func install(ctx context.Context, weights, vocabulary []byte, dir string, progress Progress) error {
	stored, err := prepare(ctx, weights, vocabulary, progress)
	if err != nil {
		return err
	}
	return stored.write(File(dir))
}

type opener func(name string) (io.ReadCloser, error)

func fetch(open opener, progress Progress) (weights, vocabulary []byte, err error) {
	advance := progress("Fetching the model", vocabularyFile().size+weightsFile().size)
	if vocabulary, err = vocabularyFile().read(open, advance); err != nil {
		return nil, nil, err
	}
	weights, err = weightsFile().read(open, advance)
	return weights, vocabulary, err
}

func (p published) read(open opener, advance counter) ([]byte, error) {
	source, err := open(p.name)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	data, sum := bytes.NewBuffer(make([]byte, 0, p.size)), sha256.New()
	if _, err := io.Copy(io.MultiWriter(data, sum, advance), io.LimitReader(source, p.size+1)); err != nil {
		return nil, fmt.Errorf("read %s: %w", p.name, err)
	}
	if got := hex.EncodeToString(sum.Sum(nil)); got != p.sha256 {
		return nil, fmt.Errorf("%s is damaged or not that of %s: its checksum (SHA-256) is %s, not %s", p.name, Name, got, p.sha256)
	}
	return data.Bytes(), nil
}

// counter is a writer that only counts.
type counter func(done int)

func (c counter) Write(data []byte) (int, error) {
	c(len(data))
	return len(data), nil
}

func get(ctx context.Context, url string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	return response.Body, nil
}
