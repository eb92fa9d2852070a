package recall

import (
	"strings"
	"sync"
)

// Grammar and courtesy, which say nothing about a subject. Contractions are split at the apostrophe.
const stopWords = `
	an the this that these those such some any each every all both either neither another other
	me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself
	it its itself they them their theirs themselves something anything everything someone anyone
	what which who whom whose when where why how there here
	am is are was were be been being do does did doing done have has had having
	will would shall should can cannot could may might must let lets
	ll re ve don dont doesn didn isn aren wasn weren hasn haven hadn won wouldn shouldn couldn
	and or but nor so if then than because as while though although whether
	of to in on at by for from with without into onto about over under up down out off through via
	not no yes ok okay please thanks thank hi hey hello just also too very really quite now
	这个 那个 一个 一下 我们 你们 他们 什么 怎么 为什 可以 帮我 这里 那里 这些 那些 一些 是不 不是 能不 不能 已经 还是 然后 如果 因为 所以 但是`

var stopWordSet = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(stopWords) {
		set[word] = true
	}
	return set
})

func isStopWord(word string) bool { return stopWordSet()[word] }
