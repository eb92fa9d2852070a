package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/tacit-memory/tacit/internal/team"
)

// decode reads a request's JSON, within limits that bound the memory that it takes.
func decode(w http.ResponseWriter, r *http.Request, request any) error {
	tooLarge := &problemError{http.StatusRequestEntityTooLarge, "the request is over the limit of 16 MiB"}
	if r.ContentLength > team.MaxRequestBytes {
		return tooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, r.ContentLength+bytes.MinRead))
	_, err := buffer.ReadFrom(http.MaxBytesReader(w, r.Body, team.MaxRequestBytes))
	_, over := errors.AsType[*http.MaxBytesError](err)
	body := buffer.Bytes()
	switch items, nul := survey(body); {
	case over:
		return tooLarge
	case items > team.MaxRequestItems:
		return &problemError{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over the limit of %d items in its lists and maps", team.MaxRequestItems)}
	case nul: // which no database takes
		return badRequest("the request holds a NUL character")
	case err != nil || len(body) > 0 && json.Unmarshal(body, request) != nil:
		return badRequest("the request is not the JSON that this route takes")
	}
	team.ClampTimes(request)
	return nil
}

// structFields is more than any struct of the API has. An object with more members is a map, and those count as items.
const structFields = 64

// survey counts the items of all the lists and maps in a JSON text, and looks for a NUL in its strings.
// It comes before decoding, which makes a whole card of the three bytes "{},".
func survey(text []byte) (items int, nul bool) {
	quoted := false
	fields := []uint8{0} // so far, of each open object
	for i := 0; i < len(text); i++ {
		switch b, inner := text[i], len(fields)-1; {
		case b == '"':
			quoted = !quoted
		case quoted && b == '\\':
			nul = nul || bytes.HasPrefix(text[i:], []byte(`\u0000`))
			i++
		case quoted:
		case b == '[' || b == ',':
			items++
		case b == '{':
			items, fields = items+1, append(fields, 0)
		case b == '}' && inner > 0:
			fields = fields[:inner]
		case b == ':' && fields[inner] < structFields: // so that was a field
			items--
			fields[inner]++
		}
	}
	return items, nul
}
