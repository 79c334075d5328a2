package status

import (
	"errors"
	"fmt"
	"slices"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/answer"
	"github.com/kyma-project/kim/internal/shoot"
)

// Severity orders the ways in which a step can end. The worst one gives the Runtime its state.
type Severity int

const (
	// Skipped says that the step does not apply to this Runtime, which then has no such condition.
	Skipped Severity = iota
	// Done says that nothing is left to do.
	Done
	// Busy says that a moment's work is under way, which is not worth a status write.
	Busy
	// Waiting says that someone else has to act, and that an event or a timer will bring the next pass.
	Waiting
	// Transient is an error that may go away by itself. The Runtime is not Failed, and we back off.
	Transient
	// Stalled is an error that stays until the Runtime or the world changes. The Runtime is Failed.
	Stalled
)

// A Condition has a type, and the reason and the message that it has while it is true.
type Condition struct{ Type, Reason, Message string }

// The conditions that the status itself depends on.
var (
	Provisioned   = Condition{kimv1.ConditionProvisioned, "ShootCreationCompleted", "Gardener has built the cluster as asked"}
	Deprovisioned = Condition{Type: kimv1.ConditionDeprovisioned}
)

// An Outcome is how one step ended. It is an error, so that a step's helpers can end the step.
type Outcome struct {
	Severity        Severity
	Reason, Message string
	// Cause is the error to log and back off from, if any.
	Cause error
	// Unknown shows the step's condition as Unknown instead of False.
	Unknown bool
	// Upkeep says that nobody has asked for the work, so a Runtime that was Ready stays so. Any other outcome
	// that is not done ends Ready: a step that forgets this field cannot cause a false one.
	Upkeep bool
	// Changed says that a step which is done has carried out a change that was asked for. Ready then has to be earned again.
	Changed bool
	// Condition is where the outcome shows. The list of steps fills it in.
	Condition Condition
}

func (o *Outcome) Error() string {
	return o.Message
}

// Done is also true for a step that was skipped, or that has a warning.
func (o Outcome) Done() bool {
	return o.Severity <= Done
}

// The outcomes without a reason.
var (
	ErrSkipped = &Outcome{Severity: Skipped, Message: "does not apply"}
	ErrChanged = &Outcome{Severity: Done, Changed: true, Message: "has made a change"}
)

// Continue ends a step whose work the next pass takes up in a moment.
func Continue(reason, message string) error {
	return &Outcome{Severity: Busy, Reason: reason, Message: message}
}

// Wait ends a step until someone else has acted.
func Wait(reason, format string, args ...any) error {
	return &Outcome{Severity: Waiting, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Stall ends a step with a terminal error.
func Stall(reason, format string, args ...any) error {
	return &Outcome{Severity: Stalled, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Warn ends a step with a false condition, and leaves the Runtime's state alone.
func Warn(reason, format string, args ...any) error {
	return &Outcome{Severity: Done, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Retry makes a transient outcome of an error, which may be nil.
func Retry(reason, doing string, err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w", doing, err)
	return &Outcome{Severity: Transient, Reason: reason, Message: err.Error(), Cause: err}
}

// RetryGarden is Retry for an error from the garden, which is called unavailable only if it is.
func RetryGarden(doing string, err error) error {
	reason := kimv1.ReasonGardenRefused
	switch answer.Classify(err) {
	case answer.Unavailable:
		reason = kimv1.ReasonGardenErr
	case answer.NotNow:
		reason = kimv1.ReasonShootBusy
	}
	return Retry(reason, doing, err)
}

// AsUpkeep marks how a step has ended as work that nobody has asked for.
func AsUpkeep(err error) error {
	if err == nil {
		return nil
	}
	o := Of(err)
	o.Upkeep = true
	return &o
}

// Of takes nil as done, and every error as transient unless it says otherwise.
func Of(err error) Outcome {
	if err == nil {
		return Outcome{Severity: Done}
	}
	if known, ok := errors.AsType[*Outcome](err); ok {
		return *known
	}
	if invalid, ok := errors.AsType[*shoot.Invalid](err); ok {
		return Outcome{Severity: Stalled, Reason: invalid.Reason, Message: invalid.Message}
	}
	return Outcome{Severity: Transient, Reason: kimv1.ReasonKCPErr, Message: err.Error(), Cause: err}
}

// Worst returns the first of the worst outcomes of the given conditions, or of all. It is Skipped if there is none.
func Worst(outcomes []Outcome, of ...Condition) (result Outcome) {
	for _, o := range outcomes {
		// Of two that are done, one with a warning has more to say.
		worse := o.Severity > result.Severity || o.Severity == result.Severity && result.Reason == ""
		if worse && (len(of) == 0 || slices.Contains(of, o.Condition)) {
			result = o
		}
	}
	return result
}

// Combine makes one outcome of those of a step's parts. It is upkeep only if all that are not done are.
func Combine(outcomes []Outcome) Outcome {
	combined := Worst(outcomes)
	combined.Upkeep = !slices.ContainsFunc(outcomes, Outcome.endsReady)
	return combined
}

func (o Outcome) endsReady() bool {
	return o.Changed || o.Severity == Stalled || !o.Done() && !o.Upkeep
}

// StaysReady tells whether a Runtime was Ready, has been asked nothing since, and has met no trouble but in upkeep.
func StaysReady(rt *kimv1.Runtime, outcomes []Outcome) bool {
	return rt.Settled() && !slices.ContainsFunc(outcomes, Outcome.endsReady)
}
