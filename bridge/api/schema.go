package api

// Schema is the plain subset of JSON Schema that every MCP client accepts: one
// type per property, string enums, and no combinators or references.
type Schema struct {
	Type                 string             `json:"type"`
	Description          string             `json:"description,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Minimum              *float64           `json:"minimum,omitempty"`
	ExclusiveMinimum     *float64           `json:"exclusiveMinimum,omitempty"`
	Maximum              *float64           `json:"maximum,omitempty"`
	MinLength            *float64           `json:"minLength,omitempty"`
	MaxLength            *float64           `json:"maxLength,omitempty"`
	MinItems             *float64           `json:"minItems,omitempty"`
	MaxItems             *float64           `json:"maxItems,omitempty"`
	Items                *Schema            `json:"items,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitzero"`
	Required             []string           `json:"required,omitempty"`
	AdditionalProperties *bool              `json:"additionalProperties,omitempty"`
}

// InputSchema describes the arguments that [Operation.Decode] accepts.
func (op *Operation) InputSchema() *Schema { return op.shape.schema() }

func (s *shape) schema() *Schema {
	out := &Schema{Type: s.kind, Description: s.doc, Enum: s.enum}
	switch s.kind {
	case typeString:
		out.MinLength, out.MaxLength = s.min, s.max
	case typeNumber, typeInteger:
		out.Minimum, out.Maximum = s.min, s.max
		if s.positive {
			out.ExclusiveMinimum = new(0.0)
		}
	case typeArray:
		out.MinItems, out.MaxItems, out.Items = s.min, s.max, s.item.schema()
	case typeObject:
		out.Properties, out.AdditionalProperties = map[string]*Schema{}, new(false)
		for _, f := range s.fields {
			out.Properties[f.name] = f.schema()
			if f.required {
				out.Required = append(out.Required, f.name)
			}
		}
	}
	return out
}
