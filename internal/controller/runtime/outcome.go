package runtime

import (
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/garden"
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
	// transient: an error that may go away by itself. The Runtime is not Failed, and we back off.
	transient
	// stalled: an error that stays until the Runtime or the world changes. The Runtime is Failed.
	stalled
)

// An outcome is how one step ended.
type outcome struct {
	severity        severity
	reason, message string
	// cause is the error to log and back off from, if any.
	cause error
	// unknown shows the step's condition as Unknown instead of False.
	unknown   bool
	condition condition
}

func (o *outcome) Error() string {
	return o.message
}

func (o *outcome) done() bool {
	return o.severity <= done
}

var errSkip = &outcome{severity: skipped, message: "does not apply"}

func wait(reason, format string, args ...any) error {
	return &outcome{severity: waiting, reason: reason, message: fmt.Sprintf(format, args...)}
}

func stall(reason, format string, args ...any) error {
	return &outcome{severity: stalled, reason: reason, message: fmt.Sprintf(format, args...)}
}

// warn ends a step with a false condition, and leaves the Runtime's state alone.
func warn(reason, format string, args ...any) error {
	return &outcome{severity: done, reason: reason, message: fmt.Sprintf(format, args...)}
}

// retry makes a transient outcome of an error, which may be nil.
func retry(reason, doing string, err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w", doing, err)
	return &outcome{severity: transient, reason: reason, message: err.Error(), cause: err}
}

// retryGarden is retry for an error from the garden, which is called unavailable only if it is.
func retryGarden(doing string, err error) error {
	reason := kimv1.ReasonGardenRefused
	switch garden.Classify(err) {
	case garden.Unavailable:
		reason = kimv1.ReasonGardenErr
	case garden.NotNow:
		reason = kimv1.ReasonShootBusy
	}
	return retry(reason, doing, err)
}

// isRace tells whether we acted on an old copy of something. The next pass will have the new one.
func isRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
}

// retryAfterRace gives the cache a moment to bring the newer object.
const retryAfterRace = 50 * time.Millisecond

// quietRaces is how many passes in a row may lose a race before the status says so.
const quietRaces = 5

// outcomeOf takes every error as transient, unless it says otherwise.
func outcomeOf(err error, failures int) outcome {
	o := outcome{severity: done}
	if known, ok := errors.AsType[*outcome](err); ok {
		o = *known
	} else if invalid, ok := errors.AsType[*shoot.Invalid](err); ok {
		o = outcome{severity: stalled, reason: invalid.Reason, message: invalid.Message}
	} else if err != nil {
		o = outcome{severity: transient, reason: kimv1.ReasonKCPErr, message: err.Error(), cause: err}
	}
	if o.severity == transient && isRace(o.cause) && failures < quietRaces {
		o.severity, o.reason = busy, kimv1.ReasonNewGeneration
	}
	return o
}

// worst returns the first of the worst outcomes of the given conditions, or of all. It is "skipped" if there is none.
func worst(outcomes []outcome, of ...condition) (result outcome) {
	for _, o := range outcomes {
		// Of two that are done, one with a warning has more to say.
		worse := o.severity > result.severity || o.severity == result.severity && result.reason == ""
		if worse && (len(of) == 0 || slices.Contains(of, o.condition)) {
			result = o
		}
	}
	return result
}
