package manifest

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

var workloadKinds = []string{string(workload.Job), string(workload.CronJob), string(workload.JobSet)}

// mistyped refuses an object of no known type that would otherwise pass unchecked, though it may be meant as a workload.
func mistyped(h header, raw jsontext.Value) (Relevance, error) {
	// Other tools' settings may have a workload's kind or its group, but then have nothing else of one.
	relevance := Irrelevant
	if _, alike := text.Suggest(h.Kind, workloadKinds); bool(h.Spec) || (alike || h.Kind == "") && (h.APIVersion != "" || h.Metadata != nil) {
		relevance = Relevant
	}
	if err := nearMiss(h.TypeMeta); err != nil || h.Kind != "" {
		return relevance, err
	}
	if loose, _ := readHeader(raw, json.MatchCaseInsensitiveNames(true)); nearMiss(loose.TypeMeta) != nil {
		return relevance, errors.New("kubectl finds no kind here; write the keys as apiVersion and kind")
	}
	if h.Metadata != nil && h.Spec {
		return Unclear, errors.New("this object has no kind")
	}
	return Irrelevant, nil
}

// nearMiss fails for a type that has the group or the kind of a workload.
func nearMiss(written metav1.TypeMeta) error {
	nearest, alike := text.Suggest(written.Kind, workloadKinds)
	meant := workload.Kind(nearest)
	group := strings.TrimSuffix(strings.ToLower(written.GroupVersionKind().Group), ".k8s.io")
	kindsOfGroup, ourGroup := kindsByGroup[group]
	// Other projects have a Job or a CronJob, in groups of their own. Such a group has a dot.
	ourKind := strings.EqualFold(written.Kind, nearest) && (meant == workload.JobSet || !strings.Contains(group, "."))
	if !ourGroup && !ourKind {
		return nil
	}
	switch {
	case written.APIVersion == "":
		return fmt.Errorf("this %s has no apiVersion; write apiVersion: %s", meant, meant.GroupVersionKind().GroupVersion())
	case written.Kind == "":
		return errors.New("this object has no kind; its group has " + kindsOfGroup)
	}
	advice := "that group has only " + kindsOfGroup
	if alike || ourKind {
		advice = fmt.Sprintf("did you mean %s in %s?", meant, meant.GroupVersionKind().GroupVersion())
	}
	return fmt.Errorf("there is no kind %s in apiVersion %s; %s", text.Quote(written.Kind), text.Quote(written.APIVersion), advice)
}

var kindsByGroup = map[string]string{workload.Job.GroupVersionKind().Group: "Job and CronJob", workload.JobSet.GroupVersionKind().Group: "JobSet"}

// holdsWorkload reports whether a JSON array has a workload among its elements.
func holdsWorkload(array jsontext.Value) bool {
	var elements []jsontext.Value
	return bytes.Contains(array, []byte("Job")) && json.Unmarshal(array, &elements, apijson.Options) == nil &&
		slices.ContainsFunc(elements, func(element jsontext.Value) bool {
			h, _ := readHeader(element)
			_, judged := workload.KindOf(h.GroupVersionKind())
			return judged && h.Metadata != nil
		})
}

// Each mention starts with a literal, which makes the search fast. A List may hold a workload past the point where it is cut off.
var mentions = []*regexp.Regexp{
	regexp.MustCompile(`kind["']?\s*:?\s*["']?(?:(?:Job|CronJob|JobSet)(?:List)?|List)\b`),
	regexp.MustCompile(`apiVersion["']?\s*:?\s*["']?(?:batch/|jobset\.)`),
}

// MentionsWorkload reports whether text, which need not parse, has the kind or the apiVersion of a workload.
func MentionsWorkload(r io.Reader) (bool, error) {
	const overlap = 256
	for w := (window{source: decodeText(r)}); ; w.take(len(w.text) - overlap) {
		more := w.has(maxWholeBytes)
		// This is for UTF-16 that has no byte order mark.
		chunk := bytes.ReplaceAll(w.text, []byte{0}, nil)
		if slices.ContainsFunc(mentions, func(mention *regexp.Regexp) bool { return mention.Match(chunk) }) {
			return true, nil
		}
		if !more && errors.Is(w.err, io.EOF) {
			return false, nil
		} else if !more {
			return false, w.err
		}
	}
}
