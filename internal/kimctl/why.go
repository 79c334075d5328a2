package kimctl

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/prometheus/common/model"
	"github.com/spf13/cobra"

	"github.com/kyma-project/kim/internal/action"
)

// maxReason keeps the notes of a whole fleet small.
const maxReason = 500

// bindWhy gives a command that makes an exception the flags for its note.
func bindWhy(command *cobra.Command, why *action.Why) *cobra.Command {
	command.Flags().Func("reason", "Why, as `text` for the next shift", func(text string) error {
		why.Reason = strings.TrimSpace(text)
		if len(why.Reason) > maxReason {
			return fmt.Errorf("it takes up to %d bytes", maxReason)
		}
		return nil
	})
	command.Flags().Func("until", "The `time` after which status lists this as overdue: 12h, 3d, a day such as 2030-01-31, or RFC 3339. It ends nothing", func(text string) (err error) {
		why.Until, err = parseUntil(text, time.Now())
		return err
	})
	return command
}

// parseUntil takes a day for its end in UTC.
func parseUntil(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	span, notASpan := model.ParseDuration(text)
	day, notADay := time.Parse(time.DateOnly, text)
	until, notATime := time.Parse(time.RFC3339, text)
	switch {
	case notASpan == nil:
		until = now.Add(time.Duration(span))
	case notADay == nil:
		until = day.AddDate(0, 0, 1).Add(-time.Second)
	case notATime != nil:
		return time.Time{}, errors.New("want a duration such as 12h or 3d, a day such as 2030-01-31, or a time with its zone such as 2030-01-31T08:00:00+01:00")
	}
	if !until.After(now) {
		return time.Time{}, errors.New("that is not in the future")
	}
	return until.UTC().Truncate(time.Second), nil
}
