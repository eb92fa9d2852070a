package agent

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
)

// The parts of a shell command that runs Tacit.
const (
	commandStart  = `(?:^|[\n;&|({` + "`" + `]|\s-l?c\s+["']?|\b(?:cmd|command)["']?\s*:\s*["'])\s*`
	commandPrefix = `(?:(?:\w+=(?:"[^"]*"|'[^']*'|\S*)|sudo|env|exec|time|command|nohup|xargs|if|then|do|else|timeout\s+\S+)\s+)*`
	programName   = `tacit(?:-hook)?(?:\.exe)?`
)

var (
	// ownTool matches the names that clients give to the tools of Tacit's MCP server.
	ownTool = domain.LazyRegexp(`^(mcp__?(plugin_tacit_)?tacit[_.]|tacit(__|\.))`)
	// ownProgram matches tacit where a shell would run it, and a script's call of one of its tools.
	ownProgram = domain.LazyRegexp(commandStart + commandPrefix + `(?:(?:[^\s"';&|]*[/\\])?` + programName + `(?:$|[\s;&|)"'` + "`" + `])|["'](?:[^"'\n]*[/\\])?` + programName + `["']\s)` +
		`|\btools\.mcp__(?:plugin_tacit_)?tacit_`)
	// frame matches the tag that opens injected text. Gemini CLI escapes its brackets.
	frame = domain.LazyRegexp(`(<|&lt;)(tacit-[a-z-]+)(?:\s[^<>\n]*?)?(?:>|&gt;)`)
)

// IsOwnCall reports whether a tool call is to Tacit: one of its MCP tools, or a command that runs it.
func IsOwnCall(tool, input string) bool {
	if strings.Contains(tool, "tacit") && ownTool().MatchString(tool) {
		return true
	}
	if !strings.Contains(input, "tacit") {
		return false
	}
	if !strings.HasPrefix(input, "{") {
		return tool != "apply_patch" && ownProgram().MatchString(input)
	}
	for _, command := range gjson.GetMany(input, "command", "cmd") {
		var words []string
		for _, word := range command.Array() {
			words = append(words, word.String())
		}
		if ownProgram().MatchString(strings.Join(words, " ")) {
			return true
		}
	}
	return false
}

// ownCommand reports whether words are a command of Tacit's plugin, which Codex starts with $, and
// returns what is to be kept of them. The command to remember becomes an intent; the others state nothing.
func ownCommand(words string) (kept string, isOwn bool) {
	if !strings.HasPrefix(words, "/tacit:") && !strings.HasPrefix(words, "$tacit:") {
		return words, false
	}
	if fact, ok := strings.CutPrefix(words[1:], "tacit:remember "); ok {
		return "remember: " + strings.TrimSpace(fact), true
	}
	return "", true
}

// withoutInjections removes the text that Tacit handed to the agent. A frame that a client cut short
// runs to the end; a tag that neither closes nor ends its line is only being talked about.
func withoutInjections(text string) string {
	if !strings.Contains(text, "<tacit-") && !strings.Contains(text, "&lt;tacit-") {
		return text
	}
	var kept strings.Builder
	for {
		at := frame().FindStringSubmatchIndex(text)
		if at == nil {
			return strings.TrimSpace(kept.String() + text)
		}
		opening, closing, rest := text[at[2]:at[3]]+"tacit-", "</"+text[at[4]:at[5]]+">", text[at[1]:]
		if text[at[2]] == '&' {
			closing = "&lt;/" + text[at[4]:at[5]] + "&gt;"
		}
		endsLine := strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "\r") || strings.HasPrefix(rest, `\n`)
		inside, _, _ := strings.Cut(rest[:min(len(rest), 2*MaxContextBytes)], opening) // frames do not nest
		if !endsLine && !strings.Contains(inside, closing) {
			kept.WriteString(text[:at[1]])
			text = rest
			continue
		}
		kept.WriteString(text[:at[0]])
		_, text, _ = strings.Cut(rest, closing)
	}
}
