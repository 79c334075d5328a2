package cluster

import (
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// NoContent is the hash of a task with nothing to put in place. An empty hash means that the content is not known.
const NoContent = "none"

// maxMessage keeps the error of one task short, since a customer's webhook can answer at any length.
const maxMessage = 2048

var (
	// errNotYet marks what a young cluster will bring about by itself.
	errNotYet  = &kimv1.TaskError{Reason: kimv1.ReasonConfiguring, Message: "not there yet"}
	errNotOurs = &kimv1.TaskError{Reason: kimv1.ReasonConflict, Message: "an object of this name exists and is not ours, so it stays as it is"}
)

// Describe turns an error into what a task's record holds. Of several errors, the first with a reason gives it.
func Describe(err error) *kimv1.TaskError {
	if err == nil {
		return nil
	}
	described := kimv1.TaskError{Reason: kimv1.ReasonClusterErr}
	if known, ok := errors.AsType[*kimv1.TaskError](err); ok {
		described = *known
	} else if refused(err) {
		described.Reason = kimv1.ReasonClusterRefused
	}
	described.Message = kimv1.Shorten(err.Error(), maxMessage)
	return &described
}

// Failure is an error with a reason.
func Failure(reason, format string, args ...any) *kimv1.TaskError {
	return &kimv1.TaskError{Reason: reason, Message: kimv1.Shorten(fmt.Sprintf(format, args...), maxMessage)}
}

// refused tells whether the cluster works, and does not accept this one request.
func refused(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err)
}
