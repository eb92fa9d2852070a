package correction

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tacit-memory/tacit/domain"
)

// All messages here are model-written.
const (
	delivered = "Done. I added the export button and the tests pass."
	explained = "The cache holds one entry for each user."
	asked     = "Should I also change the README?"
	cutOff    = "I'll start with the schema:"
)

func detect(answer, message string) bool {
	return Detect(domain.Exchange{PreviousAnswer: answer, Message: message})
}

func lines(s string) []string { return strings.Split(strings.TrimSpace(s), "\n") }

func TestDetect_ClearCorrections(t *testing.T) {
	for _, message := range lines(`
no, I meant the staging database
No. I said tabs.
wrong, it lives in pkg/auth
Wrong file.
that's not what I asked for
That’s not right
thats not it
undo that
please revert the last change
it still fails
still not working
it doesn't work
doesnt work
dosent work for me
the build failed again
why did you delete my tests?
you forgot the migration
you didn't run the linter
I told you to use pnpm
no, use pnpm instead
same error
I don't like the new colours
TypeError: x.map is not a function
不对，应该用 pnpm
不是这个文件
错了
我是说测试环境
为什么把我的测试删了？
还是不行
你忘了加索引
不對，錯了
重新来
撤销刚才的修改`) {
		for _, answer := range []string{delivered, explained, asked, cutOff, ""} {
			assert.True(t, detect(answer, message), "%q after %q", message, answer)
		}
	}
}

func TestDetect_CorrectionsOfDeliveredWork(t *testing.T) {
	for _, message := range lines(`
no
nope, the other one
I actually meant the footer
so it's still broken
use pnpm instead
use pnpm, not npm
don't touch the lock file
try again
nothing happens when I click it
the button is gone now
I can't see it on the page
CI is red
lint is failing
now I get a 500 on login
the header overlaps the menu, and it's way too big
this is overkill
are you sure? the docs say otherwise
I don't think that's true
it should be blue, not green
you removed my comments
hmm, it only shows the first row
the dates come out in UTC but they should be local
the list is empty
it exports the same row twice
that made it worse
I only wanted the header changed
we never use default exports here
the tests don't pass
there is a typo in the title
it takes forever to load now
you were supposed to keep the old name
页面打不开了
点了没反应
不要用npm
不要用 npm，用 pnpm`) {
		assert.True(t, detect(delivered, message), message)
	}
}

func TestDetect_OtherMessages(t *testing.T) {
	for _, message := range lines(`
now add a delete button
no problem, carry on
No worries. Next, the footer.
continue
ok
yes, go ahead
thanks again!
great, commit and push
run the tests again
fix the failing test in the billing package
add a test for invalid input
add error handling to the parser
if the upload fails, show a toast
when the request fails, retry it twice
make sure it doesn't break the old client
list the files that don't have tests
don't forget the changelog
why does Go have no enums?
how does the cache work?
I know, note it in the docs
name the flag "wrong answers"
looks good, no errors
add an undo button to the editor
rename error.go to errors.go
my mistake, I was wrong about the port
继续
好的，再加一个删除按钮
不错，提交吧
没问题
是不是可以加个缓存？
没有报错了，谢谢
加一个撤销按钮
写一个密码错了的提示
remember that we never use npm
如果失败了就重试`) {
		for _, answer := range []string{delivered, explained, asked, ""} {
			assert.False(t, detect(answer, message), "%q after %q", message, answer)
		}
	}
}

func TestDetect_NoAnswersAQuestion(t *testing.T) {
	for _, message := range []string{"no", "No.", "nope", "no, leave it", "no thanks", "no, just commit", "not now", "不用了", "不"} {
		assert.False(t, detect(asked, message), message)
		assert.False(t, detect(delivered+" "+asked, message), message)
	}
}

func TestTokenise_WebAddressIsNotTheWritersWords(t *testing.T) {
	assert.Equal(t, tokenise("see `it` first"), tokenise("see https://example.com/wrong?still=broken first"))
	assert.Equal(t, tokenise("`it`不对"), tokenise("http://localhost:3000/?a=1不对"))
}

func TestTokenise_IgnoresCaseApostropheAndLineEnding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := append(strings.Fields(strings.ToLower(messageFile)), "`", "```", "“", "don't", "it's", "\xff", "\n")
	retype := strings.NewReplacer("'", "’", "\n", "\r\n")
	for range 2000 {
		picked := make([]string, random.IntN(12))
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		message := strings.Join(picked, " ")
		retyped := "\ufeff  " + retype.Replace(strings.ToUpper(message)) + "\r\n"
		assert.Equal(t, tokenise(message), tokenise(retyped), "%q", message)
		assert.NotPanics(t, func() { detect(message, retyped) }, "%q", message)
	}
}

func TestCueFilesAreWellFormed(t *testing.T) {
	wellFormed := regexp.MustCompile(`^(|\[[a-z]+\]|[A-Z]+ = .+|-?\d [^(…].*)$`)
	for line := range strings.Lines(messageFile + answerFile) {
		line, _, _ = strings.Cut(line, "#")
		assert.Regexp(t, wellFormed, strings.TrimSpace(line))
	}
	for first, cues := range messageCues() {
		for _, c := range cues {
			for _, s := range append([]step{{words: []string{first}}}, c.steps...) {
				for _, word := range s.words {
					if word != opening && word != pause && word != question {
						assert.Equal(t, []string{opening, pause, word, pause}, tokenise(word), "no message can hold this word")
					}
				}
			}
		}
	}
}

func FuzzDetect(f *testing.F) {
	f.Add(asked, "no, ```x``` isn't “it”?! 不对")
	f.Fuzz(func(t *testing.T, answer, message string) {
		head := domain.Cut(message, messageChars)
		assert.Equal(t, detect(answer, head), detect(answer, message))
	})
}
