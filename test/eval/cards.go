package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

// card is a line for `tacit import`.
type card struct {
	ID     string            `json:"id"`
	Bucket string            `json:"bucket"`
	Title  string            `json:"title"`
	Body   string            `json:"body,omitempty"`
	Fields map[string]string `json:"fields"`
	Quote  string            `json:"quote"`
	Date   string            `json:"date,omitempty"`
}

// withAndWithoutModel imports each project's cards into a new home, and calls measure with the
// laptop standing in each project. It does so without the embedding model, and then with it.
func (e *eval) withAndWithoutModel(projects map[string][]card, measure func(label string, in map[string]*harness.Laptop)) {
	measure("no download", e.importAll(harness.New(e), projects))
	l := harness.New(e)
	pull := l.Command("tacit", "model", "pull")
	if e.model != "" {
		pull.Args = append(pull.Args, absolute(e, e.model))
	} else {
		pull.Env = append(os.Environ(), l.Env...) // a download may need the proxy and its certificates
	}
	if result := l.Finish(pull); result.Status != 0 {
		fmt.Print("not measured with the model: ", result.Stderr)
		return
	}
	e.model = filepath.Join(l.Home, "model")
	measure("with the model", e.importAll(l, projects))
}

func (e *eval) importAll(l *harness.Laptop, projects map[string][]card) map[string]*harness.Laptop {
	in := map[string]*harness.Laptop{}
	for name, cards := range projects {
		var file strings.Builder
		for _, c := range cards {
			require.NoError(e, json.NewEncoder(&file).Encode(c))
		}
		in[name] = l.In(l.Repository(name, "git@example.com:eval/"+name+".git"))
		in[name].Run("import", l.Write(name+".jsonl", file.String()))
	}
	return in
}

// baselineWords splits text as the baselines do: distinct Latin words, less the set's own stop words, and CJK pairs.
func (e *eval) baselineWords() func(text string) []string {
	list, err := os.ReadFile(filepath.Join(e.data, "stopwords.txt"))
	require.NoError(e, err)
	stop := strings.Fields(string(list))
	latin, han := regexp.MustCompile(`[a-z0-9]{2,}`), regexp.MustCompile(`\p{Han}{2,}`)
	return func(text string) []string {
		words := latin.FindAllString(strings.ToLower(text), -1)
		for _, run := range han.FindAllString(text, -1) {
			for chars := []rune(run); len(chars) > 1; chars = chars[1:] {
				words = append(words, string(chars[:2]))
			}
		}
		slices.Sort(words)
		return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return slices.Contains(stop, word) })
	}
}
