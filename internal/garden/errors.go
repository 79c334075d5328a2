package garden

import (
	"errors"
	"regexp"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// refusal matches the ways in which Gardener's admission plugins word a verdict on the Shoot itself.
var refusal = regexp.MustCompile(`\b(spec|metadata)\.\S+: (Invalid value|Unsupported value|Required value|Duplicate value|Forbidden|Too long|Too many)` +
	`|uses non-registered|not allowed to change the referenced Secret`)

// tooLarge matches the errors of etcd, which come as a 500.
var tooLarge = regexp.MustCompile(`request is too large|message larger than max`)

// Refused tells whether the garden finds the object invalid, so that sending it again cannot help. Most
// 403s are not that: they come from caches that lag, from a server that is starting, or from RBAC.
func Refused(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	switch {
	case !ok:
		return false
	case apierrors.IsInvalid(err):
		// Without a cause, it is a JSON patch that does not fit a Shoot which has changed meanwhile.
		details := status.Status().Details
		return details != nil && len(details.Causes) > 0
	case apierrors.IsForbidden(err):
		return refusal.MatchString(status.Error())
	}
	return apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) || tooLarge.MatchString(status.Error())
}

// Unanswered tells whether a write may still take effect although it returned an error.
func Unanswered(err error) bool {
	_, answered := errors.AsType[*apierrors.StatusError](err)
	return !answered || apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err)
}
