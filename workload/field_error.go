package workload

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
)

// FieldError lists an object's values of the wrong type. There is at least one.
type FieldError struct {
	Values []WrongValue
}

// WrongValue is a value that its field cannot hold.
type WrongValue struct {
	Path fieldpath.Path
	// Problem is the rest of a sentence about the value, as in "must be a list, not a mapping". Advice says
	// what to write. Neither has a final full stop.
	Problem, Advice string
	// Unquoted is true for a number or a boolean where a string belongs. Its JSON may not be what the author wrote: YAML's 3.10 is 3.1.
	Unquoted bool
}

func (e *FieldError) Error() string {
	return e.Values[0].Path.String() + " " + e.Values[0].Problem
}

// AsFieldError turns the error of decoding raw into a *FieldError with every value of the wrong type, where
// the decoder stopped at the first. It returns any other error as it is.
func AsFieldError(into reflect.Type, raw []byte, err error) error {
	if _, wrongType := errors.AsType[*json.SemanticError](err); !wrongType || !jsontext.Value(raw).IsValid(apijson.Options) {
		return err
	}
	var all []WrongValue
	walk(into, raw, func(fieldpath.Path) {}, func(path fieldpath.Path, t reflect.Type, value jsontext.Value) {
		if len(all) < fault.Max && len(path) > 0 && json.Unmarshal(value, reflect.New(t).Interface(), apijson.Options) != nil {
			written := writtenOf(value)
			want, advice := expected(t, written)
			found, unquoted := written.String(), t.Kind() == reflect.String && written.text != ""
			if unquoted && written.kind == '0' {
				found = "a number"
			}
			all = append(all, WrongValue{slices.Clone(path), "must be " + want + ", not " + found, advice, unquoted})
		}
	})
	if all == nil {
		return err
	}
	return &FieldError{all}
}

// written is a JSON value. Only a scalar has text.
type written struct {
	kind jsontext.Kind
	text string
}

const maxShown = 80

func writtenOf(value jsontext.Value) written {
	w := written{kind: value.Kind()}
	switch w.kind {
	case '{', '[':
	case '"':
		// Text that is not UTF-8 comes back with replacement characters.
		unquoted, _ := jsontext.AppendUnquote(nil, value)
		w.text = string(unquoted)
	default:
		w.text = text.Clip(string(value), maxShown)
	}
	return w
}

func (w written) String() string {
	switch w.kind {
	case '{':
		return "a mapping"
	case '[':
		return "a list"
	case '"':
		return "the string " + text.Quote(w.text)
	case '0':
		return "the number " + w.text
	default:
		return "a boolean"
	}
}

// expected names what a field of the type holds, and says how to write that in place of w.
func expected(t reflect.Type, w written) (want, advice string) {
	switch t {
	case reflect.TypeFor[resource.Quantity]():
		return "a quantity", cmp.Or(mendQuantity(w.text), "Write a number with an optional unit, such as 2, 500m, 64G or 16Gi")
	case reflect.TypeFor[intstr.IntOrString]():
		return "a whole number or a name", "Write one such as 8080 or http"
	case reflect.TypeFor[metav1.Time]():
		return "a time", "Write one such as 2030-01-31T12:00:00Z"
	case reflect.TypeFor[[]corev1.EnvVar]():
		return "a list", `Write each variable as "- {name: NAME, value: VALUE}"`
	}
	switch t.Kind() {
	case reflect.String:
		if w.text == "" {
			return "a string", "Write one value, and put it in quotes if it has brackets, braces or a colon"
		}
		return "a string", "Put it in quotes"
	case reflect.Bool:
		if truth, err := strconv.ParseBool(w.text); err == nil {
			return "true or false", fmt.Sprintf("Write %t, without quotes", truth)
		}
		return "true or false", "Write one of them, without quotes"
	case reflect.Slice:
		return "a list", `Start each item on a line of its own, with "- "`
	case reflect.Map, reflect.Struct:
		return "a mapping", `Write each entry as "key: value" on a line of its own, with no "- " before it`
	default:
		return "a whole number", mendNumber(w, t.Bits())
	}
}

func mendNumber(w written, bits int) string {
	number, err := strconv.ParseInt(w.text, 10, bits)
	switch {
	case err == nil:
		return fmt.Sprintf("Write %d, without quotes", number)
	case errors.Is(err, strconv.ErrRange):
		return fmt.Sprintf("Write one no further from zero than %d", int64(1)<<(bits-1)-1)
	case strings.HasPrefix(w.text, "$"):
		return "If this is a template, fill in its variables first"
	default:
		return "Write digits only, with no unit, fraction or quotes"
	}
}

// bytesWithUnit is an amount as people write it outside Kubernetes.
var bytesWithUnit = regexp.MustCompile(`^(?i)(\d{1,18}(?:\.\d{1,9})?) *([kmgtpe])(i?)b?$`)

func mendQuantity(value string) string {
	match := bytesWithUnit.FindStringSubmatch(value)
	if match == nil {
		return ""
	}
	binary := match[1] + strings.ToUpper(match[2]) + "i"
	if match[3] != "" {
		return "Write " + binary
	}
	decimal := strings.Replace(strings.TrimSuffix(binary, "i"), "K", "k", 1)
	// A lone m may be a thousandth of a core, which is a thousand million times less than M.
	if strings.HasSuffix(value, "m") {
		decimal = match[1] + "m for thousandths, " + decimal
	}
	return "Write " + decimal + " for powers of 1000, or " + binary + " for powers of 1024"
}
