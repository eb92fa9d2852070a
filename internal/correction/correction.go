// Package correction tells whether a message finds fault with the agent's last turn.
package correction

import (
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// Detect reports whether e's message tells the agent that it got something wrong.
func Detect(e domain.Exchange) bool {
	words := " " + domain.Normalise(domain.Cut(e.Message, 600)) + " "
	return slices.ContainsFunc([]string{
		" no ", " wrong ", " i meant ", " i said ", " undo ", " revert ", " still ", " why did you ",
		" that s not ", " doesn t work ", "不对", "不是", "错了", "我是说", "为什么",
	}, func(marker string) bool { return strings.Contains(words, marker) })
}
