package embed

import (
	"context"
	_ "embed"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/nlpodyssey/safetensors"
	"github.com/tphakala/simd/f32"
	"golang.org/x/sync/errgroup"
)

// Prompts that call for no memory, one a line. Their vectors are stored with the
// model, so a change here needs a new fileName.
//
//go:embed chores.txt
var chores string

// prepare turns the published files into the parts of a stored model.
func prepare(ctx context.Context, weights, vocabularyFile []byte, progress Progress) (parts, error) {
	published, err := safetensors.Deserialize(weights)
	if err != nil {
		return nil, fmt.Errorf("read the model's weights: %w", err)
	}
	stored := parts{vocabularyPart: vocabularyFile}
	m := &Model{vocabulary: newVocabulary(vocabularyFile), network: newBert(converter{published, stored})}

	words, err := m.readEachToken(ctx, progress)
	if err != nil {
		return nil, err
	}
	stored.putMatrix(wordsPart, words)

	var routine Matrix
	for chore := range strings.Lines(chores) {
		routine.Set(routine.Len(), m.Read(m.Passage(chore, len(chore))))
	}
	stored.putMatrix(choresPart, &routine)
	return stored, nil
}

// readEachToken has the network read each token as a text of its own.
func (m *Model) readEachToken(ctx context.Context, progress Progress) (*Matrix, error) {
	var tokens []Token
	for i, piece := range m.vocabulary.pieces {
		if last, _ := utf8.DecodeLastRuneInString(piece); 'a' <= last && last <= 'z' {
			tokens = append(tokens, Token(i))
		}
	}
	advance := progress("Learning words", int64(len(tokens)))
	vectors := make([]float32, len(m.vocabulary.pieces)*Dimensions)
	vector := func(t Token) Vector { return vectors[int(t)*Dimensions:][:Dimensions] }

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(tokens, 16) {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			var texts []Token
			for _, token := range batch {
				texts = append(texts, startToken, token, endToken)
			}
			read := m.network.encode(texts, 3)
			for i, token := range batch {
				copy(vector(token), mean(read[i*3*Dimensions:][:3*Dimensions]))
			}
			advance(len(batch))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	// What all words share is taken out, or any two texts would seem alike. The vocabulary
	// is in order of frequency, so a word's share of text falls with its rank.
	shared, total := make(Vector, Dimensions), float32(0)
	for rank, token := range tokens {
		share := 1 / float32(rank+500)
		f32.AddScaled(shared, share, vector(token))
		total += share
	}
	for _, token := range tokens {
		f32.AddScaled(vector(token), -1/total, shared)
		vector(token).Unit()
	}
	return pack(vectors, Dimensions), nil
}

// converter gives the published weights, and notes in stored each one that was asked for.
type converter struct {
	published safetensors.SafeTensors
	stored    parts
}

func (c converter) data(name string) []byte {
	tensor, _ := c.published.Tensor(name) // the checksum has vouched for the names
	return tensor.Data()
}

func (c converter) floats(name string) []float32 {
	c.stored[name] = c.data(name)
	return c.stored.floats(name)
}

func (c converter) matrix(name string, width int) *Matrix {
	m := pack(decodeFloats(c.data(name)), width)
	c.stored.putMatrix(name, m)
	return m
}
