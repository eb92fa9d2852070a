package embed

import (
	"fmt"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
)

// The shape of all-MiniLM-L6-v2.
const (
	depth      = 6
	headWidth  = 32
	innerWidth = 1536
)

// bert is a BERT encoder whose products are taken in 8-bit integers.
type bert struct {
	tokens              *Matrix
	positions, segments []float32
	norm                layerNorm
	layers              [depth]layer
}

type layer struct {
	query, key, value, mix, expand, contract linear
	mixNorm, outNorm                         layerNorm
}

type linear struct {
	weights *Matrix
	bias    []float32
}

type layerNorm struct{ gain, bias []float32 }

// tensors gives a model's weights by their published names.
type tensors interface {
	floats(name string) []float32
	matrix(name string, width int) *Matrix
}

func newBert(t tensors) *bert {
	norm := func(name string) layerNorm {
		return layerNorm{t.floats(name + ".LayerNorm.weight"), t.floats(name + ".LayerNorm.bias")}
	}
	dense := func(name string, width int) linear {
		return linear{t.matrix(name+".weight", width), t.floats(name + ".bias")}
	}
	b := &bert{
		tokens:    t.matrix("embeddings.word_embeddings.weight", Dimensions),
		positions: t.floats("embeddings.position_embeddings.weight"),
		segments:  t.floats("embeddings.token_type_embeddings.weight"),
		norm:      norm("embeddings"),
	}
	for i := range b.layers {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		b.layers[i] = layer{
			query:    dense(name+"attention.self.query", Dimensions),
			key:      dense(name+"attention.self.key", Dimensions),
			value:    dense(name+"attention.self.value", Dimensions),
			mix:      dense(name+"attention.output.dense", Dimensions),
			mixNorm:  norm(name + "attention.output"),
			expand:   dense(name+"intermediate.dense", Dimensions),
			contract: dense(name+"output.dense", innerWidth),
			outNorm:  norm(name + "output"),
		}
	}
	return b
}

// encode returns the vector of each token in its context. The tokens are those of one text, or
// of several texts of the same length one after another.
func (b *bert) encode(tokens []Token, length int) []float32 {
	x := make([]float32, len(tokens)*Dimensions)
	for i, token := range tokens {
		row := x[i*Dimensions:][:Dimensions]
		b.tokens.unpack(row, int(token), 1)
		f32.Add(row, row, b.positions[i%length*Dimensions:])
		f32.Add(row, row, b.segments)
	}
	b.norm.apply(x)

	n := len(x)
	query, key, value, change := make([]float32, n), make([]float32, n), make([]float32, n), make([]float32, n)
	inner := make([]float32, len(tokens)*innerWidth)
	for i := range b.layers {
		l, packed := &b.layers[i], pack(x, Dimensions)
		l.query.apply(query, packed)
		l.key.apply(key, packed)
		l.value.apply(value, packed)
		for from, size := 0, length*Dimensions; from < n; from += size {
			attend(query[from:][:size], key[from:][:size], value[from:][:size])
		}
		l.mix.apply(change, pack(query, Dimensions))
		f32.Add(x, x, change)
		l.mixNorm.apply(x)

		l.expand.apply(inner, pack(x, Dimensions))
		gelu(inner)
		l.contract.apply(change, pack(inner, innerWidth))
		f32.Add(x, x, change)
		l.outNorm.apply(x)
	}
	return x
}

func (l linear) apply(dst []float32, inputs *Matrix) {
	l.weights.multiply(dst, inputs)
	for row := range slices.Chunk(dst, len(l.bias)) {
		f32.Add(row, row, l.bias)
	}
}

func (n layerNorm) apply(x []float32) {
	for row := range slices.Chunk(x, Dimensions) {
		f32.AddScalar(row, row, -f32.Mean(row))
		f32.Scale(row, row, float32(1/math.Sqrt(float64(f32.SumOfSquares(row))/Dimensions+1e-12)))
		f32.FMA(row, row, n.gain, n.bias)
	}
}

// attend replaces each query with the blend of values that it attends to.
func attend(query, key, value []float32) {
	length := len(query) / Dimensions
	weights := make([]float32, length)
	transposed := make([]float32, headWidth*length)
	for head := 0; head < Dimensions; head += headWidth {
		for i := range length {
			for j, v := range value[i*Dimensions+head:][:headWidth] {
				transposed[j*length+i] = v
			}
		}
		for i := range length {
			q := query[i*Dimensions+head:][:headWidth]
			f32.DotProductStrided(weights, key[head:], q, length, headWidth, Dimensions)
			softmax(weights, float32(1/math.Sqrt(headWidth)))
			f32.DotProductStrided(q, transposed, weights, headWidth, length, length)
		}
	}
}

func softmax(x []float32, sharpness float32) {
	f32.Affine(x, x, sharpness, -sharpness*f32.Max(x))
	f32.ExpInPlace(x)
	f32.Scale(x, x, 1/f32.Sum(x))
}

// gelu uses the usual approximation, x·σ(1.596x + 0.0714x³).
func gelu(x []float32) {
	gate := make([]float32, innerWidth)
	for row := range slices.Chunk(x, innerWidth) {
		f32.Mul(gate, row, row)
		f32.Affine(gate, gate, 0.07135481, 1.5957691)
		f32.Mul(gate, gate, row)
		f32.SigmoidInPlace(gate)
		f32.Mul(row, row, gate)
	}
}
