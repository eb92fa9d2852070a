// Package jsonscan finds where JSON objects and strings end without decoding them, so that input is
// measured against its limits before any decoder sees it. The hook links it.
package jsonscan

import "bytes"

// Blank is what may stand around an object: white space, a byte order mark, the zeros that a crash leaves.
const Blank = " \t\r\n\x00\ufeff"

// Object returns the length of the object that data starts with, or 0 if there is no whole one, and how deep it nests.
func Object(data []byte) (length, deepest int) {
	if len(data) == 0 || data[0] != '{' {
		return 0, 0
	}
	end, deepest := ClosingBracket(data, 1)
	if end == len(data) {
		return 0, deepest
	}
	return end + 1, deepest
}

// ClosingBracket returns where the list or object closes that i lies in, or the end of data, and how deep the rest of it nests.
func ClosingBracket(data []byte, i int) (end, deepest int) {
	deepest = 1
	for depth := 1; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = ClosingQuote(data, i)
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			if depth--; depth == 0 {
				return i, deepest
			}
		}
	}
	return len(data), deepest
}

// ClosingQuote returns where the string that opens at i closes, or the end of data.
func ClosingQuote(data []byte, i int) int {
	for {
		next := bytes.IndexByte(data[i+1:], '"')
		if next < 0 {
			return len(data)
		}
		i += next + 1
		slashes := 0
		for data[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i
		}
	}
}
