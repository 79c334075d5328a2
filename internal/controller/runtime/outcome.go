package runtime

import (
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// severity orders the ways in which a step can end. The worst one gives the Runtime its state.
type severity int

const (
	// skipped: the step does not apply to this Runtime, which then has no such condition.
	skipped severity = iota
	done
	// busy: a moment's work is under way, which is not worth a status write.
	busy
	// waiting: someone else has to act, and an event or a timer will bring the next pass.
	waiting
	// transient: an error that may pass. The Runtime is not Failed, and we back off.
	transient
	// stalled: an error that stays until the Runtime or the world changes. The Runtime is Failed.
	stalled
)

// A verdict is why a step is not done.
type verdict struct {
	severity        severity
	reason, message string
	// cause is the error to log and back off from, if any.
	cause error
	// undecided shows the step's condition as Unknown instead of False.
	undecided bool
}

func (v *verdict) Error() string {
	return v.message
}

var errSkip = &verdict{severity: skipped, message: "does not apply"}

func wait(reason, format string, args ...any) error {
	return &verdict{severity: waiting, reason: reason, message: fmt.Sprintf(format, args...)}
}

func stall(reason, format string, args ...any) error {
	return &verdict{severity: stalled, reason: reason, message: fmt.Sprintf(format, args...)}
}

// warn ends a step with a false condition, and leaves the Runtime's state alone. It is for provisioned Runtimes.
func warn(reason, format string, args ...any) error {
	return &verdict{severity: done, reason: reason, message: fmt.Sprintf(format, args...)}
}

// retry makes a transient verdict of an error, which may be nil.
func retry(reason, doing string, err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w", doing, err)
	if isRace(err) {
		return &verdict{severity: busy, reason: kimv1.ReasonNewGeneration, message: doing, cause: err}
	}
	return &verdict{severity: transient, reason: reason, message: err.Error(), cause: err}
}

// isRace tells whether we acted on an old copy of something. The next pass will have the new one.
func isRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
}

// An outcome is how one step ended.
type outcome struct {
	verdict
	condition string
}

func (o outcome) done() bool {
	return o.severity <= done
}

// outcomeOf takes every error as transient, unless it says otherwise.
func outcomeOf(condition string, err error) outcome {
	o := outcome{condition: condition, verdict: verdict{severity: done}}
	if v, ok := errors.AsType[*verdict](err); ok {
		o.verdict = *v
	} else if invalid, ok := errors.AsType[*shoot.Invalid](err); ok {
		o.verdict = verdict{severity: stalled, reason: invalid.Reason, message: invalid.Message}
	} else if err != nil {
		o.verdict = verdict{severity: transient, reason: kimv1.ReasonKCPErr, message: err.Error(), cause: err}
	}
	return o
}

// worst returns the first of the worst outcomes that match. It is "skipped" if none does.
func worst(outcomes []outcome, matches func(outcome) bool) (result outcome) {
	for _, o := range outcomes {
		if matches(o) && o.severity > result.severity {
			result = o
		}
	}
	return result
}
