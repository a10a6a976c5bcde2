package workload

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/jobgate/jobgate/internal/apijson"
)

// Unchanged reports whether two versions of an object are written alike in all that checks read.
func Unchanged(object, stored []byte) bool {
	type outline struct {
		Metadata struct {
			Annotations   jsontext.Value  `json:"annotations"`
			ManagedFields apijson.Skipped `json:"managedFields"`
		} `json:"metadata"`
		Spec jsontext.Value `json:"spec"`
	}
	var a, b outline
	return json.Unmarshal(object, &a, apijson.Options) == nil && json.Unmarshal(stored, &b, apijson.Options) == nil &&
		bytes.Equal(a.Spec, b.Spec) && bytes.Equal(a.Metadata.Annotations, b.Metadata.Annotations)
}
