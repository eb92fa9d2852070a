package recall

import (
	"cmp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// kind says how much a word tells about the subject of a text, before any card is seen.
// A handful of cards cannot show which words are common, so the common ones are listed.
type kind uint8

const (
	telling kind = iota
	everyday
	chore
	grammar // of a language other than English and Chinese
)

// Grammar and courtesy, which are never searched. Contractions are split at the apostrophe.
const stopWords = `
	an the this that these those such some any each every all both either neither another other
	me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself
	it its itself they them their theirs themselves something anything everything someone anyone
	what which who whom whose when where why how there here
	am is are was were be been being do does did doing done have has had having
	will would shall should can cannot could may might must let lets
	ll re ve don dont doesn didn isn aren wasn weren hasn haven hadn won wouldn shouldn couldn
	and or but nor so if then than because as while though although whether
	of to in on at by for from with without into onto about over under up down out off through via during upon
	not no yes ok okay please thanks thank hi hey hello just also too very really quite now
	这个 那个 一个 一下 我们 你们 他们 什么 怎么 为什 可以 帮我 这里 那里 这些 那些 一些 是不 不是 能不 不能 已经 还是 然后 如果 因为 所以 但是`

// Words that turn up in talk of any subject.
const everydayWords = `
	able actual actually add after again against ago ahead allow almost alone along already always amount anyway
	anywhere appear apply around ask available avoid away back bad based become before begin behind below above best
	better between big bigger bit break bring broken came care case change check choose clear close come common
	complete correct could couple create current day decide discuss agree learn default different else end enough entire entirely even ever
	exact exist expect extra fail far fast feel few figure final find fine finish first five fix follow found four full
	gave get give go goes going gone good got great guess half handle happen hard hear help high hold idea important
	include inside instead issue item keep kind know large last late later latest least leave left less like little
	long longer look lot low made main make many matter maybe mean might miss more most move much name near need never
	new next nice nothing number often old once one only open order outside own part people per person pick place point
	possible prefer pretty probably problem proper put quick rather ready real reason remember remove replace rest
	result right run said same saw say second see seem seen send set several short show side simple since single small
	soon sort start state stay step still stop stuff sure take talk tell ten thing think third thought three time today
	together told took top total try turn twice two understand unless until update use used user usual using value want
	way went whatever whole within work worse write written wrong wrote yesterday yet app application code codebase
	command data error file folder directory project repo repository script source support system test tool version
	使用 需要 应该 现在 问题 时候 没有 不要 一定 必须 进行 添加 修改 删除 更新 看看 所有 一样 多少 几个 今天 之前 之后 里面 下面 上面
	决定 讨论 代码 文件 目录 项目 数据 错误 测试 版本 脚本 命令`

// Words for code and prose as mere text. A prompt that has them seldom needs to know the project.
const choreWords = `
	alphabetically argument array assignment blank block boolean brace bracket call callback capitalise capitalize
	character class clause closure comma comment condition constant constructor declaration declare define definition
	describe diff difference docstring duplicate editor enum example explain explanation expression extract function
	grammar heading helper indent indentation inline integer iterate keyword lambda letter line list literal loop
	lowercase markdown meaning method nested object operator paragraph parameter parentheses parenthesis phrase print
	punctuation readable readme regex rename reorder rephrase return reword scroll semicolon sentence shell shortcut
	shorten shorter signature simplify snippet spell spelling statement string struct summarise summarize summary swap
	syntax tab terminal ternary text tidy todo translate type typo undo unused uppercase variable whitespace word
	wording
	函数 变量 注释 解释 命名 拼写 错别 缩进 语法 循环 字符 翻译 总结 意思 区别`

// The grammar of other languages. It can be searched, since English has some of these words, but calls for no whisper.
// A line each for Spanish, Portuguese, French, Italian, German, Dutch, Russian and Korean, less what one above it has.
const grammarWords = `
	el la los las un una unos unas de del al en con sin por para que se es son está están hay lo le les su sus mi tu este esta esto ese esa eso como pero más muy ya si sí ni cuando donde porque debe deben puede hace haz gracias
	um uma da dos das na nos ao em sem não são foi ser tem isso isto esse essa mas mais quando onde deve pode você seu sua obrigado
	une des du au et ou est sont dans sur avec sans pour par pas ne ce cet cette ces qui qu il elle ils nous vous je sa leur mais être fait doit peut merci
	gli uno di della delle dei degli nel nella che sono questo questa quello anche più senza deve può grazie
	der die den dem ein eine einen einem einer und oder aber nicht kein keine ist sind wird werden hat haben ich wir sie mir mich uns von vom zu zum zur im auf aus bei nach vor für mit über dass wenn wie auch noch nur sich diese dieser dieses muss soll kann darf gibt bitte danke
	het een van te dat dit deze niet geen zijn wordt worden voor aan bij naar ook maar als ik je wij moet
	не ни на но по за из от до для при без что чтобы как так это этот эта этом эти то же бы ли или если мы вы он она они все только уже еще есть был было быть нет да надо нужно должно должен пожалуйста спасибо
	니다 합니 습니 입니 됩니 세요 주세 해주 하세 해요 해줘 해야 하는 하고 하지 한다 된다 있는 있습 없는 에서 으로 에는`

var stopWordSet = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(stopWords) {
		set[word] = true
	}
	return set
})

var listedKinds = sync.OnceValue(func() map[string]kind {
	byStem := map[string]kind{}
	for k, list := range []string{everyday: everydayWords, chore: choreWords} {
		for word := range strings.FieldsSeq(list) {
			byStem[stem(word)] = kind(k)
		}
	}
	for word := range strings.FieldsSeq(grammarWords) {
		byStem[stem(word)] = cmp.Or(byStem[stem(word)], grammar)
	}
	return byStem
})

// kindOf takes Japanese by its script. Hiragana is mostly grammar, and a word in katakana makes many pairs.
func kindOf(stemmed string) kind {
	isHiragana := func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }
	switch {
	case strings.TrimFunc(stemmed, isHiragana) == "":
		return grammar
	case strings.ContainsFunc(stemmed, func(r rune) bool { return isHiragana(r) || unicode.Is(unicode.Katakana, r) }):
		return everyday
	}
	return listedKinds()[stemmed]
}

// withoutCommonChinese blanks particles and the listed words, since a pair that straddles two of them looks telling.
func withoutCommonChinese(text string) string {
	for word := range strings.FieldsSeq(stopWords + everydayWords + " 了 的 过 吗 呢 吧 都 哪些") {
		if first, _ := utf8.DecodeRuneInString(word); isCJK(first) {
			text = strings.ReplaceAll(text, word, " ")
		}
	}
	return text
}

func isStopWord(word string) bool { return stopWordSet()[word] }
