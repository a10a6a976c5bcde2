package workload

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"

	"github.com/jobgate/jobgate/internal/apijson"
)

// Limits on an object's shape. Its bytes alone do not bound the work: three of them can stand for
// a container, which takes kilobytes to validate.
const (
	// MaxValues is for one template, and for all that is outside the templates.
	MaxValues    = 25_000
	MaxTemplates = 5_000
	// MaxMappings is for the whole object.
	MaxMappings = 150_000
)

// Values returns an upper bound on the JSON values in a document, at the speed of memory.
func Values(document []byte) int {
	return 1 + bytes.Count(document, []byte(",")) + bytes.Count(document, []byte("{")) + bytes.Count(document, []byte("["))
}

// CheckSize returns an error for an object past the limits. Malformed JSON is the decoder's to report.
func CheckSize(raw []byte) error {
	if Values(raw) <= MaxValues {
		return nil
	}
	const templateDepth = 3
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), apijson.Options)
	var templates, mappings, inside, outside int
	// inTemplates is true from the key spec.replicatedJobs until the next key of its depth.
	inTemplates := false
	for {
		depth := decoder.StackDepth()
		parent, read := decoder.StackIndex(depth)
		token, err := decoder.ReadToken()
		switch kind := token.Kind(); {
		case err != nil:
			return nil //nolint:nilerr // the end, or malformed JSON
		case kind == '}' || kind == ']':
			continue
		case parent == '{' && read%2 == 0:
			if depth < templateDepth {
				name := token.String()
				if inTemplates = name == "replicatedJobs"; name == "managedFields" || name == "status" {
					_, _ = decoder.ReadValue() // An error comes again with the next token.
				}
			}
			continue
		case kind == '{':
			mappings++
		}
		switch {
		case !inTemplates || depth < templateDepth:
			outside++
		case depth == templateDepth:
			templates, inside = templates+1, 1
		default:
			inside++
		}
		switch {
		case max(inside, outside) > MaxValues:
			return fmt.Errorf("it has more than %d values in one template, or outside the templates", MaxValues)
		case templates > MaxTemplates:
			return fmt.Errorf("it has more than %d templates", MaxTemplates)
		case mappings > MaxMappings:
			return fmt.Errorf("it has more than %d mappings", MaxMappings)
		}
	}
}
