package kimctl

import (
	"cmp"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// printList returns the function that prints one more Runtime in the same way.
func (q *query) printList(list []listed) (func(listed) error, error) {
	var printOne func(listed) error
	switch f := format(q.output); {
	case (f == formatJSON || f == formatYAML) && !q.watch:
		return nil, q.out.data(f, list)
	case f == formatJSON || f == formatYAML:
		printOne = func(l listed) error {
			if f == formatYAML {
				q.out.line("---")
			}
			return q.out.data(f, l)
		}
	case f == "name":
		printOne = func(l listed) error {
			q.out.line("%s", l.Name)
			return nil
		}
	case f == "csv":
		sheet := csv.NewWriter(q.out.w)
		printOne = func(l listed) error { return sheet.WriteAll([][]string{l.record()}) }
		if err := sheet.WriteAll([][]string{csvHeader}); err != nil {
			return nil, err
		}
	default:
		printRow := printListed(q.out, list, f == formatWide, time.Now())
		return func(l listed) error {
			printRow(l.row(f == formatWide, time.Now()))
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

func printListed(s *screen, list []listed, wide bool, now time.Time) (printRow func([]any)) {
	header := "NAME STATE HEALTH PROVIDER REGION SEED KUBERNETES AGE"
	if wide {
		header += " IMAGES SHOOT PLAN ACCOUNT REASON SYMPTOMS"
	}
	return s.table(header, rowsOf(list, func(l listed) []any { return l.row(wide, now) }))
}

func (l listed) row(wide bool, now time.Time) []any {
	const none = "<none>"
	row := []any{l.Name, paintState(l.State), paintHealth(l.Health), l.Provider, l.Region, cmp.Or(l.Seed, none), cmp.Or(l.kubernetes(), none), span(l.Created, now)}
	if wide {
		row = append(row, cmp.Or(l.images(), none), l.Shoot, cmp.Or(l.Plan, none), cmp.Or(l.Account, none), cmp.Or(l.Reason, none), l.Symptoms)
	}
	return row
}

// kubernetes has the control plane's version first, and then the others that pools run.
func (l listed) kubernetes() string {
	others := slices.DeleteFunc(slices.Clone(l.PoolKubernetes), func(version string) bool { return version == l.Kubernetes })
	return strings.Join(append([]string{l.Kubernetes}, others...), ",")
}

func (l listed) images() string {
	var images []string
	for _, image := range l.Images {
		images = append(images, image.Name+":"+image.Version)
	}
	return strings.Join(images, ",")
}

func paintHealth(health kimv1.Health) painted {
	switch {
	case health == kimv1.HealthHealthy:
		return green.of(string(health))
	case health.Sick():
		return red.of(string(health))
	}
	return yellow.of(cmp.Or(string(health), "<none>"))
}

var csvHeader = strings.Fields("name state reason health customerError provider region seed kubernetesVersion images shoot plan globalAccount subaccount symptoms created")

func (l listed) record() []string {
	record := []string{
		l.Name, string(l.State), l.Reason, string(l.Health), "", l.Provider, l.Region, l.Seed, l.kubernetes(), l.images(), l.Shoot, l.Plan, l.Account, l.Subaccount, l.Symptoms,
	}
	for i, cell := range record {
		record[i] = asText(cell)
	}
	record[4] = strconv.FormatBool(l.CustomerError)
	return append(record, l.Created.Format(time.RFC3339))
}

// reinterpreted matches what a spreadsheet would take for a formula, a number, a date or a truth value. A Shoot's name can be 1e23456.
var reinterpreted = regexp.MustCompile(`(?i)^\s*([=+@'-]|(` + strings.Join([]string{
	`\d*\.?\d+(e[-+]?\d+)?`, `\d{1,4}([-/:]\d{1,2}){1,2}`, `\d{1,2}\.(0?[1-9]|1[0-2])\.\d{2,4}`,
	`\d{1,2}-?` + month + `(-?\d{1,4})?`, month + `-?\d{1,4}`, `true|false`,
}, "|") + `)$)`)

const month = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}`

// asText puts an apostrophe before such a cell.
func asText(cell string) string {
	cell = escape(cell)
	if reinterpreted.MatchString(cell) {
		return "'" + cell
	}
	return cell
}
