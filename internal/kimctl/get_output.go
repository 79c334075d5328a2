package kimctl

import (
	"cmp"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/sheet"
	"github.com/kyma-project/kim/internal/view"
)

// printList returns the function that prints one more Runtime in the same way.
func (q *query) printList(list []view.Listed) (func(view.Listed) error, error) {
	var printOne func(view.Listed) error
	switch f := term.Format(q.output); {
	case (f.IsData()) && !q.watch:
		return nil, q.out.Data(f, list)
	case f.IsData():
		printOne = func(l view.Listed) error {
			if f == term.YAML {
				q.out.Line("---")
			}
			return q.out.Data(f, l)
		}
	case f == "name":
		printOne = func(l view.Listed) error {
			q.out.Line("%s", l.Name)
			return nil
		}
	case f == "csv":
		printOne = func(l view.Listed) error { return q.out.Sheet(sheet.Runtime(l)) }
		if err := q.out.Sheet(sheet.RuntimeHeader); err != nil {
			return nil, err
		}
	default:
		printRow := printListed(q.out, list, f == term.Wide, time.Now())
		return func(l view.Listed) error {
			printRow(rowOf(l, f == term.Wide, time.Now()))
			return nil
		}, nil
	}
	for _, l := range list {
		if err := printOne(l); err != nil {
			return nil, err
		}
	}
	return printOne, nil
}

func printListed(s *term.Screen, list []view.Listed, wide bool, now time.Time) (printRow func([]any)) {
	header := "NAME STATE HEALTH PROVIDER REGION SEED KUBERNETES AGE"
	if wide {
		header += " IMAGES SHOOT PLAN ACCOUNT REASON SYMPTOMS"
	}
	return s.Table(header, rowsOf(list, func(l view.Listed) []any { return rowOf(l, wide, now) }))
}

func rowOf(l view.Listed, wide bool, now time.Time) []any {
	const none = "<none>"
	row := []any{l.Name, paintState(l.State), paintHealth(l.Health), l.Provider, l.Region, cmp.Or(l.Seed, none), cmp.Or(l.KubernetesVersions(), none), view.Span(l.Created, now)}
	if wide {
		row = append(row, cmp.Or(l.ImageVersions(), none), l.Shoot, cmp.Or(l.Plan, none), cmp.Or(l.Account, none), cmp.Or(l.Reason, none), l.Symptoms)
	}
	return row
}

func paintHealth(health kimv1.Health) term.Painted {
	switch {
	case health == kimv1.HealthHealthy:
		return term.Green.Of(string(health))
	case health.Sick():
		return term.Red.Of(string(health))
	}
	return term.Yellow.Of(cmp.Or(string(health), "<none>"))
}
