package claims

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kyma-project/kim/internal/companions/claims/tekton"
)

// messageLimit leaves room for an ellipsis in the 1024 bytes of an Event's note.
const messageLimit = 1000

// A verdict is what a pass has to say about a claim or a whole run.
type verdict struct {
	reason  reason
	message string
	// warnings are about lifetimes that may end before the run does.
	warnings []string
	// next is when it may change without any event; zero if never.
	next time.Time
}

func say(why reason, format string, args ...any) *verdict {
	return &verdict{reason: why, message: fmt.Sprintf(format, args...)}
}

func (v *verdict) lookAgainBy(next time.Time) *verdict {
	v.next = earliest(v.next, next)
	return v
}

// earliest takes the zero time for never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// gravity orders the verdicts on a run's claims.
type gravity int

const (
	gravitySuccess gravity = iota
	gravityWaiting
	gravityNotNeeded
	gravityProblem
)

func (v *verdict) gravity() gravity {
	switch v.reason {
	case reasonReady, reasonReleased:
		return gravitySuccess
	case reasonWaiting:
		return gravityWaiting
	case reasonCancelled, reasonInherited:
		return gravityNotNeeded
	default:
		return gravityProblem
	}
}

// summarise joins the verdicts on a run's claims, the gravest first.
func summarise(verdicts []*verdict) *verdict {
	if len(verdicts) == 0 {
		return nil
	}
	slices.SortStableFunc(verdicts, func(a, b *verdict) int { return int(b.gravity() - a.gravity()) })
	summary := *verdicts[0]
	for _, v := range verdicts[1:] {
		summary.message += "; " + v.message
		summary.warnings = slices.Concat(summary.warnings, v.warnings)
		summary.lookAgainBy(v.next)
	}
	return &summary
}

// condition never has the empty severity, which means an error that decides the run's own outcome.
func (v *verdict) condition() tekton.Condition {
	c := tekton.Condition{Type: conditionType, Status: corev1.ConditionFalse, Severity: "Info", Reason: string(v.reason)}
	switch v.reason {
	case reasonReady:
		c.Status = corev1.ConditionTrue
	case reasonWaiting:
		c.Status = corev1.ConditionUnknown
	}
	if v.gravity() == gravityProblem || len(v.warnings) > 0 {
		c.Severity = "Warning"
	}
	c.Message = joinMessages(append([]string{v.message}, v.warnings...))
	return c
}

func joinMessages(parts []string) string {
	message := strings.Join(parts, "; ")
	if len(message) > messageLimit {
		message = message[:messageLimit] + "…"
	}
	// The server would replace broken characters, and the message would differ on every pass.
	return strings.ToValidUTF8(message, "")
}
