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

// bindReason gives a command the flag for what the person says of a request.
func bindReason(command *cobra.Command, reason *string) *cobra.Command {
	command.Flags().Func("reason", "Why, as `text` for the history and the next shift", func(text string) error {
		*reason = strings.TrimSpace(text)
		if len(*reason) > maxReason {
			return fmt.Errorf("it takes up to %d bytes", maxReason)
		}
		return nil
	})
	return command
}

// bindWhy gives a command that makes an exception the flags for its note.
func bindWhy(command *cobra.Command, why *action.Why) *cobra.Command {
	bindReason(command, &why.Reason)
	command.Flags().Func("until", "The `time` after which status lists this as overdue: 12h, 3d, a day such as 2030-01-31, or RFC 3339. It ends nothing", func(text string) (err error) {
		why.Until, err = parseUntil(text, time.Now())
		return err
	})
	return command
}

// parseUntil takes a day for its end in UTC.
func parseUntil(text string, now time.Time) (time.Time, error) {
	until, err := parseMoment(text, now.Add, 24*time.Hour-time.Second)
	if err == nil && !until.After(now) {
		err = errors.New("that is not in the future")
	}
	return until.UTC().Truncate(time.Second), err
}

// parseSince takes a day for its beginning in UTC.
func parseSince(text string, now time.Time) (time.Time, error) {
	since, err := parseMoment(text, func(span time.Duration) time.Time { return now.Add(-span) }, 0)
	if err == nil && !since.Before(now) {
		err = errors.New("that is not in the past")
	}
	return since.UTC().Truncate(time.Second), err
}

func parseMoment(text string, fromNow func(time.Duration) time.Time, timeOfDay time.Duration) (time.Time, error) {
	text = strings.TrimSpace(text)
	span, notASpan := model.ParseDuration(text)
	day, notADay := time.Parse(time.DateOnly, text)
	asPrinted, notAsPrinted := time.Parse(time.DateTime, text)
	moment, notATime := time.Parse(time.RFC3339, text)
	switch {
	case notASpan == nil:
		return fromNow(time.Duration(span)), nil
	case notADay == nil:
		return day.Add(timeOfDay), nil
	case notAsPrinted == nil:
		return asPrinted, nil
	case notATime == nil:
		return moment, nil
	}
	return time.Time{}, errors.New("want a duration such as 12h or 3d, a day such as 2030-01-31, or a time with its zone such as 2030-01-31T08:00:00+01:00")
}
