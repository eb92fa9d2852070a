package llm

// Schema is the part of JSON Schema that every provider accepts. Providers may ignore
// even this much, so check each rule in Go.
type Schema struct {
	Type        string     `json:"type"`
	Description string     `json:"description,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Items       *Schema    `json:"items,omitempty"`
	Properties  Properties `json:"properties,omitempty"`
	Required    []string   `json:"required,omitempty"`
}

// Property is a named part of an object.
type Property struct {
	name     string
	schema   Schema
	required bool
}

// Properties keep their order, because a model writes them in that order.
type Properties []Property

// MarshalJSON implements json.Marshaler.
func (ps Properties) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, p := range ps {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, encode(p.name)...), ':'), encode(p.schema)...)
	}
	return append(out, '}'), nil
}

// String describes text, or with choices one of them.
func String(description string, choices ...string) Schema {
	return Schema{Type: "string", Description: description, Enum: choices}
}

// Boolean describes true or false.
func Boolean(description string) Schema { return Schema{Type: "boolean", Description: description} }

// Integer describes a whole number.
func Integer(description string) Schema { return Schema{Type: "integer", Description: description} }

// Array describes a list of items.
func Array(description string, items Schema) Schema {
	return Schema{Type: "array", Description: description, Items: &items}
}

// Object describes a value with the given properties.
func Object(properties ...Property) Schema {
	s := Schema{Type: "object", Properties: properties}
	for _, p := range properties {
		if p.required {
			s.Required = append(s.Required, p.name)
		}
	}
	return s
}

// Required names a property that must be given.
func Required(name string, s Schema) Property { return Property{name, s, true} }

// Optional names a property that may be left out.
func Optional(name string, s Schema) Property { return Property{name, s, false} }
