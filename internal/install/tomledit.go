package install

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const serverTable = "[mcp_servers." + serverName + "]"

// tomlSettings parts a TOML file into Tacit's server and all else.
func tomlSettings(text string) (own server, rest map[string]any, err error) {
	rest = map[string]any{}
	if err := toml.Unmarshal([]byte(text), &rest); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			return own, nil, fmt.Errorf("it is not valid TOML at line %d, column %d", line, column)
		}
		return own, nil, fmt.Errorf("it is not valid TOML: %w", err)
	}
	if servers, ok := rest["mcp_servers"].(map[string]any); ok {
		entry, _ := toml.Marshal(servers[serverName])
		_ = toml.Unmarshal(entry, &own) // one that makes no sense is replaced
		if delete(servers, serverName); len(servers) == 0 {
			delete(rest, "mcp_servers")
		}
	}
	return own, rest, nil
}

// setTOMLServer registers the MCP server, or removes it if wanted is nil. It edits lines, so that
// comments stay, and then checks that it has changed nothing else.
func setTOMLServer(text string, wanted *server) (string, error) {
	own, before, err := tomlSettings(text)
	if err != nil || wanted != nil && own.runs(*wanted) {
		return text, err
	}
	edited, want := withoutServer(text), server{}
	if wanted != nil {
		body, _ := toml.Marshal(wanted)
		table := "\n" + serverTable + "\n" + string(body)
		if want = *wanted; edited == "" {
			table = table[1:]
		}
		edited += strings.ReplaceAll(table, "\n", lineEnd(text))
	}
	if own, after, err := tomlSettings(edited); err != nil || !own.runs(want) || !reflect.DeepEqual(before, after) {
		return "", errors.New("its mcp_servers are laid out in a way that Tacit cannot edit; give each server a table of its own")
	}
	return edited, nil
}

// withoutServer removes the server's tables, each with the line end that was added before it.
func withoutServer(text string) string {
	header := regexp.MustCompile(`^\s*\[\s*mcp_servers\s*\.\s*["']?` + serverName + `["']?\s*[.\]]`)
	var kept, loose string
	inside := false
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case header.MatchString(line):
			if !inside {
				kept = strings.TrimSuffix(strings.TrimSuffix(kept, "\n"), "\r")
			}
			inside, loose = true, ""
		case !inside:
			kept += line
		case strings.HasPrefix(trimmed, "["):
			if kept != "" && !strings.HasSuffix(kept, "\n") {
				kept += lineEnd(text)
			}
			kept, inside, loose = kept+loose+line, false, ""
		case trimmed == "" || strings.HasPrefix(trimmed, "#"):
			loose += line // it belongs to what follows
		}
	}
	return kept + loose
}
