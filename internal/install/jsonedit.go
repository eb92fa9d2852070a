package install

import (
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"
)

// handler is one hook in a client's settings.
type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// Registration is a command that a client runs at an event.
type Registration struct {
	Event, Command string
	timeout        int
}

// registered lists Tacit's hooks in a file.
func (t *tree) registered() (found []Registration) {
	hooks := member(&t.root, "hooks")
	if hooks == nil {
		return nil
	}
	for i, groups := range values(hooks) {
		for _, group := range values(groups) {
			handlers := member(group, "hooks")
			if handlers == nil {
				continue
			}
			for _, h := range values(handlers) {
				if command := stringOf(member(h, "command")); isOwnHook(command) {
					found = append(found, Registration{Event: stringOf(items(hooks)[i]), Command: command})
				}
			}
		}
	}
	return found
}

// setHooks makes wanted the only hooks of Tacit's. What that leaves empty goes too, unless it is in kept.
func (t *tree) setHooks(wanted []Registration, kept []string) error {
	missing := slices.Clone(wanted)
	stale := func(event string, h *hujson.Value) bool {
		command := stringOf(member(h, "command"))
		i := slices.IndexFunc(missing, func(r Registration) bool { return r.Event == event && r.Command == command })
		if i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		}
		return i < 0 && isOwnHook(command)
	}
	removed := prune(member(&t.root, "hooks"), func(event string, groups *hujson.Value) bool {
		return prune(groups, func(_ string, group *hujson.Value) bool {
			handlers := member(group, "hooks")
			return prune(handlers, func(_ string, h *hujson.Value) bool { return stale(event, h) }) && len(values(handlers)) == 0
		}) && len(values(groups)) == 0 && !slices.Contains(kept, "hooks."+event)
	})

	for _, r := range missing {
		hooks, err := t.ensure(&t.root, 0, "hooks", json.RawMessage("{}"))
		if err != nil {
			return err
		}
		groups, err := t.ensure(hooks, 1, r.Event, json.RawMessage("[]"))
		if err != nil {
			return err
		}
		t.add(groups, 2, "", map[string][]handler{"hooks": {{"command", r.Command, r.timeout}}})
	}
	if removed {
		t.dropIfEmpty("hooks", kept)
	}
	return nil
}

func (t *tree) server() (s server) {
	if node := member(member(&t.root, "mcpServers"), serverName); node != nil {
		_ = json.Unmarshal(standard(node), &s) // one that makes no sense is replaced
	}
	return s
}

// setServer registers the MCP server, or removes it if wanted is nil.
func (t *tree) setServer(wanted *server, kept []string) error {
	if wanted != nil && t.server().runs(*wanted) {
		return nil
	}
	removed := prune(member(&t.root, "mcpServers"), func(name string, _ *hujson.Value) bool { return name == serverName })
	if wanted == nil {
		if removed {
			t.dropIfEmpty("mcpServers", kept)
		}
		return nil
	}
	servers, err := t.ensure(&t.root, 0, "mcpServers", json.RawMessage("{}"))
	if err == nil {
		t.add(servers, 1, serverName, wanted)
	}
	return err
}

func (t *tree) dropIfEmpty(key string, kept []string) {
	prune(&t.root, func(name string, value *hujson.Value) bool {
		return name == key && len(values(value)) == 0 && !slices.Contains(kept, key)
	})
}

// empties lists the containers that Tacit may fill and that are there, empty, already.
func (t *tree) empties() (paths []string) {
	for _, key := range []string{"hooks", "mcpServers"} {
		if node := member(&t.root, key); node != nil && len(values(node)) == 0 {
			paths = append(paths, key)
		}
	}
	if hooks := member(&t.root, "hooks"); hooks != nil {
		for i, groups := range values(hooks) {
			if len(values(groups)) == 0 {
				paths = append(paths, "hooks."+stringOf(items(hooks)[i]))
			}
		}
	}
	return paths
}
