package embed

import "golang.org/x/sys/cpu"

// fastDots does as many leading rows of dots as it can, and returns their number. Nearly all of
// the model's time goes here, and the library's AVX2 routine takes three times as long.
func fastDots(dst []int32, rows, vector []int8) int {
	count := len(dst) &^ 3
	if !cpu.X86.HasAVX2 || count == 0 || len(vector)%32 != 0 {
		return 0
	}
	_ = rows[count*len(vector)-1]
	dotsAVX2(&dst[0], &rows[0], &vector[0], count, len(vector))
	return count
}

// dotsAVX2 needs a count that is a multiple of 4, a width that is one of 32, and no value of -128.
//
//go:noescape
func dotsAVX2(dst *int32, rows, vector *int8, count, width int)
