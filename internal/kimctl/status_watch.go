package kimctl

import (
	"context"
	"encoding/json"
	"time"

	"github.com/kyma-project/kim/internal/kimctl/term"
)

// A watch reads the whole fleet in each round, so it rests for ten times as long as that took, within these bounds.
const leastRest, longestRest = 2 * time.Second, time.Minute

// watchStatus redraws a terminal in each round, since the ages change. Anything else gets a report only when its content has changed.
func (a *app) watchStatus(ctx context.Context) error {
	var shown string
	redraws := a.out.IsTerminal() && !a.format.IsData()
	for {
		began := time.Now()
		report, err := a.overview(ctx)
		switch {
		case err != nil && (shown == "" || ctx.Err() != nil):
			return err
		case err != nil:
			a.warn("the report above is out of date: " + err.Error())
		default:
			content, err := json.Marshal(report)
			if err != nil {
				return err
			}
			if redraws || string(content) != shown {
				if err := a.printRound(report, redraws); err != nil {
					return err
				}
			}
			shown = string(content)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(leastRest, 10*time.Since(began)), longestRest)):
		}
	}
}

func (a *app) printRound(report spelledOverview, redraws bool) error {
	switch {
	case a.format == term.YAML:
		a.out.Line("---")
	case a.format.IsData():
	case redraws:
		return a.out.Redraw(func(s *term.Screen) {
			s.Line("%s", term.Faint.Of("As of "+report.Now.Format(time.TimeOnly)))
			report.print(s, a.format == term.Wide)
		})
	default:
		a.out.Line("\nAs of %s", report.Now.Format(time.RFC3339))
	}
	return a.print(report, report.print)
}
