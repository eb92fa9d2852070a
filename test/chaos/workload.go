package chaos

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"time"

	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

// A conversation is this many turns, and this many conversations go on at once.
const (
	turnsEach  = 6
	sideBySide = 3
	// cardsEach is what a conversation's turns leave behind, besides the card that all of them reinforce.
	cardsEach = 4
)

// workload is the same conversations every time: each gives a fact, its next version, a decision,
// a gotcha, a correction and a preference that all the others give too.
type workload struct {
	laptop        *harness.Laptop
	conversations map[int]*harness.Conversation
}

// turnsFor rounds up to whole conversations.
func turnsFor(least int) int {
	const round = turnsEach * sideBySide
	return (least + round - 1) / round * round
}

func (w workload) play(step int) {
	n, turn := step/(turnsEach*sideBySide)*sideBySide+step%sideBySide, step/sideBySide%turnsEach
	service := fmt.Sprintf("svc%03d", n)
	if turn == 0 {
		c := w.laptop.Conversation()
		c.Session, w.conversations[n] = service, c
		c.Start("startup")
	}
	switch c := w.conversations[n]; turn {
	case 0:
		c.Turn("Remember that "+service+" listens on port 8000", "Noted.")
	case 1:
		c.Turn("We decided that "+service+" keeps its state in files, because it must start offline", "Understood.")
	case 2:
		c.Prompt("Run the tests of " + service)
		c.Shell("make test", "panic: "+service+" has no time zone", true)
		c.Assistant("They pass with TZ=UTC.")
		c.Stop()
	case 3:
		c.Turn("No, that's wrong, I meant the integration tests", "I have run those now.")
	case 4:
		c.Turn("From now on "+service+" listens on port 9000", "Noted.")
	case 5:
		c.Turn("I always want tabs for indentation, in "+service+" as anywhere", "Tabs it is.")
	}
}

// script makes model answer by what a request holds, so that a retry gets the answer that a first try would.
// Each reply takes a moment, which is when faults find work under way.
func script(model *scripted.Model, slowest func() time.Duration) {
	slowly := func(answer scripted.Func) scripted.Func {
		return func(req scripted.Request) scripted.Reply { return answer(req).After(rand.N(slowest() + 1)) }
	}
	model.When(scripted.Offers("propose_decision"), slowly(observe))
	model.When(scripted.Offers("report"), slowly(func(scripted.Request) scripted.Reply {
		problem := scripted.Args{"kind": "unclear_scope", "severity": "medium", "what": "Which tests.", "why": "The user had to say."}
		return scripted.Call("report", scripted.Args{"problems": []scripted.Args{problem}, "improved_prompt": "Run all tests.", "explanation": "Name the tests."})
	}))
	model.When(scripted.Offers("set_directives"), slowly(func(scripted.Request) scripted.Reply {
		return scripted.Call("set_directives", scripted.Args{"directives": []scripted.Args{{"text": "Run the integration tests as well."}}})
	}))
}

var serviceName = regexp.MustCompile(`svc\d+`)

func observe(req scripted.Request) scripted.Reply {
	reply := scripted.Say("That is all.")
	for _, service := range slices.Compact(slices.Sorted(slices.Values(serviceName.FindAllString(req.Prompt(), -1)))) {
		oldPort, newPort := service+" listens on port 8000", service+" listens on port 9000"
		propose := func(round int, bucket, evidence string, args scripted.Args) {
			if req.Round() == round && req.Event(evidence) != "" {
				reply = reply.And("propose_"+bucket, req.Citing(args, evidence))
			}
		}
		propose(0, "world_update", "Remember that "+oldPort, scripted.Args{"title": oldPort, "source": "user"})
		propose(0, "decision", "We decided that "+service, scripted.Args{"title": service + " keeps its state in files", "rationale": "it must start offline"})
		propose(0, "gotcha", "panic: "+service, scripted.Args{"title": service + " tests need a time zone", "symptom": "panic", "fix": "TZ=UTC"})
		propose(0, "preference", "indentation, in "+service, scripted.Args{"title": "Indent with tabs", "who": "user"})
		if req.Round() == 0 && req.Event("From now on "+newPort) != "" {
			reply = reply.And("search", scripted.Args{"query": oldPort, "purpose": "maintenance"})
		}
		// A retry no longer finds the old version, if the first try has replaced it.
		if old := req.Card("): " + oldPort); old != "" {
			propose(1, "world_update", "From now on "+newPort, scripted.Args{"title": newPort, "source": "user", "supersedes": old})
		}
	}
	return reply
}
