package rollout

import (
	"time"

	"github.com/kyma-project/kim/internal/calendar"
)

// maxOpenings is how many maintenance windows are tried against the calendars. With a window at night and hours by day, none ever fits.
const maxOpenings = 60

const causeNeverOpen = "its maintenance window and the hours of its calendars have no time in common"

// A schedule says when the updates of all Runtimes with the same window and calendars may start. The nil schedule is always open.
type schedule struct {
	window    Window
	calendars []*calendar.Calendar
	// asked and answer are those of the last search. The answer holds for every moment between the two.
	asked, answer time.Time
}

// next is the first moment from now on at which an update may start, or zero if none ever comes.
func (s *schedule) next(now time.Time) time.Time {
	if s == nil {
		return now
	}
	known := !s.asked.IsZero() && !now.Before(s.asked) && (s.answer.IsZero() || !now.After(s.answer))
	if !known {
		s.asked, s.answer = now, s.search(now)
	}
	return s.answer
}

func (s *schedule) search(from time.Time) time.Time {
	for range maxOpenings {
		open := s.window.Next(from)
		for _, c := range s.calendars {
			open = c.Next(open)
		}
		if open.Equal(from) {
			return from
		}
		from = open
	}
	return time.Time{}
}

// objection says why a calendar keeps an update from starting when its window next opens, or is empty.
func (s *schedule) objection(now time.Time) string {
	for _, c := range s.calendars {
		if objection := c.Objection(s.window.Next(now)); objection != "" {
			return objection
		}
	}
	return ""
}

type scheduleKey struct {
	window    Window
	calendars string
}
