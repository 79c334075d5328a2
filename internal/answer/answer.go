// Package answer says what Gardener's answers mean. It is the only place that matches Gardener's wording. It is pure.
package answer

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// An Answer says what an error from the garden means for the request that met it. A greater one is more final.
type Answer int

const (
	// Unavailable is transient: the garden did not answer, or could not work on the request.
	Unavailable Answer = iota
	// Refused is transient too, but the garden is up: a cache lags, or something that the request needs is missing.
	Refused
	// NotNow says that the Shoot's present state forbids the request.
	NotNow
	// Invalid says that sending the same again cannot help.
	Invalid
)

// wordings are how Gardener's validation, admission plugins and webhooks answer, since their status codes say
// little: a field error comes as 403 or 422, a lagging cache as 403, 422 or 500. The first match counts.
var wordings = []struct {
	answer  Answer
	pattern *regexp.Regexp
}{
	// A policy's author chooses its words, so they say nothing about the garden.
	{Invalid, regexp.MustCompile(`ValidatingAdmissionPolicy '[^']*'.* denied request`)},

	// An operation that somebody else has asked for is checked again with each write, until the gardenlet takes it.
	{NotNow, regexp.MustCompile(`annotations\[(maintenance\.)?gardener\.cloud/operation\]`)},
	{NotNow, regexp.MustCompile(`\.status\.credentials\.rotation|(during|while) [\w ]*rotation|is currently (being rolled out|undergoing|hibernated)|when shoot is (in hibernation|hibernated)`)},
	{NotNow, regexp.MustCompile(`during \w+ operation that is in state|has been rescheduled to a new seed|on seed '[^']*' (that is )?already marked for deletion`)},

	{Invalid, regexp.MustCompile(`\S: (Invalid value|Unsupported value|Required value|Duplicate value|Forbidden|Not found|Too long|Too many)\b`)},

	{Unavailable, regexp.MustCompile(`not yet ready to handle request|failed calling webhook|deadline exceeded|connection refused|(i/o|handshake) timeout|Client\.Timeout|\bTimeout: `)},
	{Refused, regexp.MustCompile(`"" not found|referenced .* does not exist|could not find referenced|\S: Internal error`)},

	{Invalid, regexp.MustCompile(`denied the request`)},
	{Refused, regexp.MustCompile(`not found|does not exist`)},
	{Invalid, regexp.MustCompile(`cannot schedule shoot|forbidden to use a seed|in project '[^']*' that is already marked for deletion|quota limits exceeded`)},
	{Invalid, regexp.MustCompile(`uses non-registered|not allowed to change the referenced Secret|managed service account issuer|still referenced by a managed seed`)},
	{Invalid, regexp.MustCompile(`request is too large|message larger than max`)},
}

// Classify tells what an error means. Of several causes, the most final one counts.
func Classify(err error) Answer {
	statusErr, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered {
		return Unavailable
	}
	status := statusErr.Status()
	if status.Code >= http.StatusInternalServerError && strings.Contains(status.Message, "denied the request") {
		return Unavailable // The webhook has failed, and found no fault with the object.
	}
	if status.Reason != metav1.StatusReasonInvalid || status.Details == nil || len(status.Details.Causes) == 0 {
		return byWording(status.Message, byCode(status.Code))
	}
	var worst Answer
	for _, cause := range status.Details.Causes {
		worst = max(worst, byWording(cause.Field+": "+cause.Message, Invalid))
	}
	return worst
}

// quoted matches the values in a message. They are the user's text, and must not decide what it means.
var quoted = regexp.MustCompile(`"(\\.|[^"\\])*"`)

func byWording(message string, otherwise Answer) Answer {
	message = quoted.ReplaceAllString(message, `""`)
	for _, wording := range wordings {
		if wording.pattern.MatchString(message) {
			return wording.answer
		}
	}
	return otherwise
}

// byCode takes an unknown 403 or 422 as transient. The first may come from RBAC, and the second
// from a JSON patch that does not fit a Shoot which has changed meanwhile.
func byCode(code int32) Answer {
	switch {
	case code == http.StatusBadRequest || code == http.StatusRequestEntityTooLarge:
		return Invalid
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return Unavailable
	}
	return Refused
}

// Unanswered tells whether a write may still take effect although it returned an error.
func Unanswered(err error) bool {
	_, answered := errors.AsType[*apierrors.StatusError](err)
	return !answered || apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err)
}

// WithoutName is an error's text without the name of the object that it is about, so that equal causes can be counted together.
func WithoutName(err error, name string) string {
	return strings.ReplaceAll(err.Error(), ` "`+name+`"`, "")
}

var (
	schedulingFailed = regexp.MustCompile(`^Failed to schedule`)
	// The scheduler uses those words too when it has chosen a Seed and only the binding has failed, such as by a timeout.
	bindingFailed = regexp.MustCompile(`not yet ready|[Tt]imeout|deadline exceeded|Internal error|connection refused`)
	aboutCaches   = regexp.MustCompile(`providerConfig\.caches|registry-cache|reg-cache-`)
)

// FoundNoSeed tells whether the description of a Shoot's last operation is the scheduler's refusal.
func FoundNoSeed(description string) bool {
	return schedulingFailed.MatchString(description) && !bindingFailed.MatchString(description)
}

// AboutRegistryCaches tells whether a refusal names the registry cache extension, or one of its Secrets.
func AboutRegistryCaches(refusal error) bool {
	return aboutCaches.MatchString(refusal.Error())
}
