//go:build !amd64

package embed

func fastDots([]int32, []int8, []int8) int { return 0 }
