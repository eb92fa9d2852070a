package embed

import (
	"slices"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/i8"
)

// Dimensions is the length of every vector that the model gives.
const Dimensions = 384

// Vector is a direction of meaning. Between unit vectors, the dot product is their likeness.
type Vector []float32

// Unit scales v to length 1 and returns it.
func (v Vector) Unit() Vector {
	f32.Normalize(v, v)
	return v
}

// Matrix holds vectors of one length at a byte a value, each row with a scale of its own.
type Matrix struct {
	width  int
	values []int8
	scales []float32
}

// Len returns the number of rows.
func (m *Matrix) Len() int { return len(m.scales) }

// Set stores v as row i, adding rows as needed.
func (m *Matrix) Set(i int, v Vector) {
	m.width = len(v)
	if missing := i + 1 - m.Len(); missing > 0 {
		m.values = append(m.values, make([]int8, missing*m.width)...)
		m.scales = append(m.scales, make([]float32, missing)...)
	}
	m.scales[i] = max(f32.MaxAbs(v), 1e-12) / 127
	i8.Quantize(m.row(i), v, m.scales[i], 0)
}

// Dots returns the dot product of v with each row.
func (m *Matrix) Dots(v Vector) []float32 {
	dots := make([]float32, m.Len())
	m.multiply(dots, pack(v, len(v)))
	return dots
}

// Dot returns the dot product of v with row i.
func (m *Matrix) Dot(i int, v Vector) float32 {
	row := make(Vector, Dimensions)
	m.unpack(row, i, 1)
	return Likeness(row, v)
}

func pack(values []float32, width int) *Matrix {
	m := &Matrix{values: make([]int8, len(values)), scales: make([]float32, len(values)/width)}
	for i := range m.scales {
		m.Set(i, values[i*width:][:width])
	}
	return m
}

func (m *Matrix) row(i int) []int8 { return m.values[i*m.width:][:m.width] }

// unpack writes row i, times weight, to dst.
func (m *Matrix) unpack(dst Vector, i int, weight float32) {
	i8.Dequantize(dst, m.row(i), weight*m.scales[i], 0)
}

// multiply writes, for each row of inputs in turn, its dot products with the rows of m.
func (m *Matrix) multiply(dst []float32, inputs *Matrix) {
	const block = 128 // rows that stay in the processor's cache while every input meets them
	var buffer [block]int32
	for first := 0; first < m.Len(); first += block {
		sums := buffer[:min(block, m.Len()-first)]
		for i, scale := range inputs.scales {
			dots(sums, m.values[first*m.width:], inputs.row(i))
			out := dst[i*m.Len()+first:][:len(sums)]
			f32.Int32ToFloat32Scale(out, sums, scale)
			f32.Mul(out, out, m.scales[first:])
		}
	}
}

func dots(dst []int32, rows, vector []int8) {
	for i := fastDots(dst, rows, vector); i < len(dst); i++ {
		dst[i] = i8.DotProduct(rows[i*len(vector):][:len(vector)], vector)
	}
}

// mean returns the mean of the rows of values.
func mean(values []float32) Vector {
	sum := make(Vector, Dimensions)
	for row := range slices.Chunk(values, Dimensions) {
		f32.AddScaled(sum, Dimensions/float32(len(values)), row)
	}
	return sum
}
