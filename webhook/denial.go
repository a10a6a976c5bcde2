package webhook

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
)

// maxCauses bounds a denial. The rest are counted.
const maxCauses = 500

// denial lists the findings twice. kubectl prints only the causes of a 422, and only the message of anything else.
func denial(findings []engine.Remark, req *request) *metav1.Status {
	details := &metav1.StatusDetails{Group: req.Kind.Group, Kind: req.Kind.Kind, Name: text.Printable(text.Clip(req.Name, maxName))}
	for _, f := range findings[:min(len(findings), maxCauses)] {
		details.Causes = append(details.Causes, metav1.StatusCause{Type: metav1.CauseTypeFieldValueInvalid, Field: f.Field(), Message: f.Text()})
	}
	if left := len(findings) - maxCauses; left > 0 {
		details.Causes = append(details.Causes, metav1.StatusCause{Type: metav1.CauseTypeTooMany, Field: "spec", Message: leftOut(left)})
	}
	lines := lists.Map(details.Causes, func(cause metav1.StatusCause) string { return cause.Field + ": " + cause.Message })
	status, object := &metav1.Status{Status: metav1.StatusFailure, Details: details}, req.Kind.Kind+" "+text.Quote(req.Name)
	if req.Operation == admissionv1.Create {
		status.Code, status.Reason = http.StatusUnprocessableEntity, metav1.StatusReasonInvalid
		status.Message = fmt.Sprintf("%s is invalid: %s", object, strings.Join(lines, " "))
		return status
	}

	// When forced, kubectl, Argo CD and Flux answer a 409 or 422 by deleting the object and creating it again.
	status.Code, status.Reason = http.StatusForbidden, metav1.StatusReasonForbidden
	status.Message = breakTriggers(fmt.Sprintf("%s was not changed:\n* %s", object, strings.Join(lines, "\n* ")))
	for i, cause := range details.Causes {
		details.Causes[i].Message = breakTriggers(cause.Message)
	}
	return status
}

// recreateTriggers are the words that make Flux and other deployment tools recreate an object, whatever the status code.
var recreateTriggers = regexp.MustCompile(`(?i)immutable|is\sinvalid|forbidden:\s(updates|spec)|cannot\schange\sroleRef|may\snot\schange|can\snot\sbe\sunset`)

// breakTriggers puts a dot into each trigger. It cannot reword one, which may be part of a user's name or value.
func breakTriggers(message string) string {
	// One trigger can overlap the next.
	for recreateTriggers.MatchString(message) {
		message = recreateTriggers.ReplaceAllStringFunc(message, func(trigger string) string {
			letters := []rune(trigger)
			return string(letters[:2]) + "·" + string(letters[2:])
		})
	}
	return message
}
