package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// tree is a JSON file that keeps its white space and comments. Removing what was added restores every byte.
type tree struct {
	root hujson.Value
	// eol and indent are the file's own. Both are empty if it is on one line.
	eol, indent string
}

const space = " \t\r\n"

func parseTree(text string, comments bool) (*tree, error) {
	root, err := hujson.Parse([]byte(text))
	switch {
	case err != nil:
		// The parser quotes what it stumbled on, which may be a key.
		return nil, fmt.Errorf("it is not valid JSON at %s", regexp.MustCompile(`line \d+, column \d+`).FindString(err.Error()))
	case root.Value.Kind() != '{':
		return nil, errors.New("it is not a JSON object")
	case !comments && !root.IsStandard(), hasTrailingComma(&root):
		return nil, errors.New("it is not valid JSON: it has a comment or a trailing comma")
	}
	t := &tree{root: root, eol: lineEnd(text), indent: "  "}
	if first := items(&root); len(first) > 0 {
		before := string(first[0].BeforeExtra)
		if i := strings.LastIndexByte(before, '\n'); i < 0 {
			t.eol, t.indent = "", ""
		} else if strings.Trim(before[i:], space) == "" {
			t.indent = before[i+1:]
		}
	}
	return t, nil
}

func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func hasTrailingComma(root *hujson.Value) bool {
	for node := range root.All() {
		if all := values(node); len(all) > 0 && all[len(all)-1].AfterExtra != nil {
			return true
		}
	}
	return false
}

// items returns the first node of each item of a container: an element, or a member's name.
func items(container *hujson.Value) (nodes []*hujson.Value) {
	if object, ok := container.Value.(*hujson.Object); ok {
		for i := range object.Members {
			nodes = append(nodes, &object.Members[i].Name)
		}
		return nodes
	}
	return values(container)
}

// values returns a container's elements, or its members' values.
func values(container *hujson.Value) (nodes []*hujson.Value) {
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			nodes = append(nodes, &c.Members[i].Value)
		}
	case *hujson.Array:
		for i := range c.Elements {
			nodes = append(nodes, &c.Elements[i])
		}
	}
	return nodes
}

// tail returns what stands before a container's closing bracket.
func tail(container *hujson.Value) *hujson.Extra {
	if object, ok := container.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &container.Value.(*hujson.Array).AfterExtra
}

// member returns the value of a key, or nil. Of two with one name the last counts, as in the clients.
func member(object *hujson.Value, key string) *hujson.Value {
	if object == nil || object.Value.Kind() != '{' {
		return nil
	}
	for i, name := range slices.Backward(items(object)) {
		if stringOf(name) == key {
			return values(object)[i]
		}
	}
	return nil
}

func stringOf(node *hujson.Value) string {
	if node == nil || node.Value.Kind() != '"' {
		return ""
	}
	return node.Value.(hujson.Literal).String()
}

// standard returns a node as plain JSON.
func standard(node *hujson.Value) []byte {
	plain := node.Clone()
	plain.Standardize()
	return plain.Pack()
}

// add appends value to a container that lies depth levels down, under key if that is an object.
func (t *tree) add(container *hujson.Value, depth int, key string, value any) *hujson.Value {
	margin := strings.Repeat(t.indent, depth+1)
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, t.indent)
	_ = encoder.Encode(value) // Tacit's own plain structs
	node, _ := hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(encoded.Bytes()), []byte("\n"), []byte(t.eol)))

	// A comment after the last item stays beside that item.
	end := tail(container)
	comment := bytes.TrimRight(*end, space)
	if t.eol == "" || !bytes.ContainsRune((*end)[len(comment):], '\n') {
		comment = nil
	}
	before := hujson.Extra(string(comment) + t.eol + margin)
	if *end = (*end)[len(comment):]; len(*end) == 0 && len(items(container)) == 0 {
		*end = hujson.Extra(t.eol + strings.Repeat(t.indent, depth))
	}

	switch c := container.Value.(type) {
	case *hujson.Object:
		if t.eol != "" {
			node.BeforeExtra = hujson.Extra(" ")
		}
		c.Members = append(c.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(key)}, Value: node})
	case *hujson.Array:
		node.BeforeExtra = before
		c.Elements = append(c.Elements, node)
	}
	all := values(container)
	return all[len(all)-1]
}

// ensure returns the container under key, adding empty if there is none.
func (t *tree) ensure(object *hujson.Value, depth int, key string, empty json.RawMessage) (*hujson.Value, error) {
	node := member(object, key)
	if node == nil {
		return t.add(object, depth, key, empty), nil
	}
	if node.Value.Kind() != hujson.Kind(empty[0]) {
		return nil, fmt.Errorf("its %q is not of the form %s", key, empty)
	}
	return node, nil
}

// prune removes the items that unwanted picks. Comments before them stay.
func prune(container *hujson.Value, unwanted func(key string, value *hujson.Value) bool) (removed bool) {
	if container == nil {
		return false
	}
	for i := len(values(container)) - 1; i >= 0; i-- {
		if unwanted(stringOf(items(container)[i]), values(container)[i]) {
			remove(container, i)
			removed = true
		}
	}
	return removed
}

func remove(container *hujson.Value, i int) {
	before := items(container)[i].BeforeExtra
	switch c := container.Value.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	}
	rest, next := values(container), tail(container)
	if i < len(rest) {
		next = &items(container)[i].BeforeExtra
	}
	switch comment := bytes.TrimRight(before, space); {
	case len(comment) > 0 && bytes.ContainsRune(*next, '\n'):
		*next = slices.Concat(comment, *next)
	case len(comment) > 0:
		*next = slices.Concat(before, *next)
	case len(rest) == 0 && len(bytes.Trim(*next, space)) == 0:
		*next = nil
	}
	if i == len(rest) && i > 0 { // white space after a last item would print as a trailing comma
		*next, rest[i-1].AfterExtra = slices.Concat(rest[i-1].AfterExtra, *next), nil
	}
}
