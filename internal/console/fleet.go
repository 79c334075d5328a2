package console

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kyma-project/kim/internal/sheet"
	"github.com/kyma-project/kim/internal/view"
)

const (
	searchParameter, groupParameter, sortParameter = "q", "group", "sort"
	// A facet shows its first values, and folds up to mostValues away.
	shownValues, mostValues = 6, 100
)

// A selection is the Runtimes that an address asks for, in its order.
type selection struct {
	rows    []*view.Listed
	facets  []view.Facet
	filters view.Query
	// narrowers each name something that narrows the list, and link to the list without that.
	narrowers []link
	// order is one of view.Orders, with a minus before it for the reverse.
	order string
}

func selectionAt(r *reports, at address) (s selection, err error) {
	known := []string{searchParameter, groupParameter, shiftParameter, sortParameter, pageParameter}
	orders := slices.Sorted(maps.Keys(view.Orders))
	for _, order := range orders {
		orders = append(orders, "-"+order)
	}
	s.order, err = at.choice(sortParameter, "name", orders)
	shift, shiftErr := at.choice(shiftParameter, usualShift, shifts)
	filterNames := convert(view.Filters, func(f view.Filter) string { return f.Name })
	if err := errors.Join(at.only(append(filterNames, known...)...), err, shiftErr); err != nil {
		return s, err
	}

	s.rows = r.listed()
	if text := view.CleanName(at.query.Get(searchParameter)); text != "" {
		names, _ := view.Search(r.Runtimes, text)
		s.keep(names, link{Text: "Search: " + text, Link: at.with(searchParameter).String()})
	}
	if id := at.query.Get(groupParameter); id != "" {
		group, found := r.group(id, shift)
		if !found {
			return s, notFound("This group has no Runtimes any more", "The link was to the Runtimes behind a count, and that count has gone from its page. If it was a problem, the problem is over.")
		}
		s.keep(group.Runtimes, link{Text: group.Title, Link: at.with(groupParameter).with(shiftParameter).String()})
	}
	if err := s.filter(at); err != nil {
		return s, err
	}
	s.sort()
	return s, nil
}

func (s *selection) keep(names []string, narrower link) {
	wanted := sets.New(names...)
	s.rows = slices.DeleteFunc(slices.Clone(s.rows), func(l *view.Listed) bool { return !wanted.Has(l.Name) })
	s.narrowers = append(s.narrowers, narrower)
}

// split takes several values with commas, as kimctl does, unless a Runtime has the whole text for its value.
func (s *selection) split(f view.Filter, values string) []string {
	if strings.Contains(values, ",") && slices.ContainsFunc(s.rows, func(l *view.Listed) bool { return f.Matches(*l, values) }) {
		return []string{values}
	}
	return strings.Split(values, ",")
}

func (s *selection) filter(at address) error {
	s.filters = view.Query{}
	for _, f := range view.Filters {
		for _, values := range at.query[f.Name] {
			for _, value := range s.split(f, values) {
				if err := s.filters.Add(f, value); err != nil {
					return badAddress(fmt.Errorf("%s: %w", f.Name, err))
				}
			}
		}
		for _, value := range s.filters[f.Name] {
			s.narrowers = append(s.narrowers, link{Text: f.Name + ": " + value, Link: s.toggled(at, f.Name, value)})
		}
	}
	s.rows, s.facets = s.filters.Narrow(s.rows)
	return nil
}

// toggled is the address with one more value of a filter, or without it if the list has it already.
func (s *selection) toggled(at address, filter, value string) string {
	values := slices.DeleteFunc(slices.Clone(s.filters[filter]), func(other string) bool { return strings.EqualFold(other, value) })
	if len(values) == len(s.filters[filter]) {
		values = append(values, value)
	}
	return at.with(filter, values...).String()
}

func (s *selection) sort() {
	key, reversed := strings.CutPrefix(s.order, "-")
	compare := view.Orders[key]
	slices.SortFunc(s.rows, func(a, b *view.Listed) int {
		order := compare(*a, *b)
		switch {
		case order == 0:
			return strings.Compare(a.Name, b.Name)
		case reversed:
			return -order
		}
		return order
	})
}

type fleetData struct {
	Table     table
	Facets    []facet
	Narrowers []link
	// Flags are the filters that are true or false.
	Flags []link
	Sheet string
}

// A table is a page of Runtimes.
type table struct {
	Columns []column
	Rows    []*view.Listed
	Pager   pager
}

type column struct {
	Title string
	// Sorted is a value of aria-sort, or empty.
	Link, Sorted string
	// Wide columns are left out on a narrow screen.
	Wide bool
}

type facet struct {
	Name, Title   string
	Shown, Folded []link
}

var facetTitles = map[string]string{
	"state": "State", "health": "Health", "status-reason": "Reason", "provider": "Provider", "region": "Region", "plan": "Plan", "seed": "Seed", "version": "Version",
}

var flagTitles = map[string]string{"suspended": "Suspended", "protected": "Protected", "out-of-sync": "Out of sync"}

func fleetPage(r *reports, at address) (page, error) {
	p := page{section: "Fleet", template: "fleet", title: "Fleet"}
	s, err := selectionAt(r, at)
	if err != nil {
		return p, err
	}
	data := fleetData{Narrowers: s.narrowers, Sheet: at.at("/fleet.csv").String()}
	data.Table, err = s.table(at)
	for _, f := range s.facets {
		links := convert(f.Values, func(v view.FacetValue) link { return link{Text: v.Value, Count: v.Count, Chosen: v.Chosen} })
		links = firstOf(links, mostValues).Items
		for i := range links {
			links[i].Link = s.toggled(at, f.Filter, links[i].Text)
		}
		if title, isFlag := flagTitles[f.Filter]; isFlag {
			links[0].Text = title
			data.Flags = append(data.Flags, links[0])
			continue
		}
		shown := firstOf(links, shownValues).Items
		data.Facets = append(data.Facets, facet{Name: f.Filter, Title: facetTitles[f.Filter], Shown: shown, Folded: links[len(shown):]})
	}
	p.data = data
	return p, err
}

func (s *selection) table(at address) (t table, err error) {
	for _, c := range []struct {
		title, order string
		wide         bool
	}{
		{"Runtime", "name", false}, {"Shoot", "shoot", true}, {"State", "state", false}, {"Health", "health", false}, {"Region", "region", true}, {"Seed", "seed", true},
		{"Kubernetes", "version", true}, {"Plan", "plan", true}, {"Account", "account", true}, {"Age", "age", true},
	} {
		sorted, next := "", c.order
		switch s.order {
		case c.order:
			sorted, next = "ascending", "-"+c.order
		case "-" + c.order:
			sorted = "descending"
		}
		t.Columns = append(t.Columns, column{Title: c.title, Link: at.with(sortParameter, next).String(), Sorted: sorted, Wide: c.wide})
	}
	t.Rows, t.Pager, err = onePage(at, s.rows, rowsPerPage)
	return t, err
}

func fleetSheet(r *reports, at address) (spreadsheet, error) {
	s, err := selectionAt(r, at)
	return spreadsheet{"runtimes", rowsOf(sheet.RuntimeHeader, s.rows, func(l *view.Listed) []string { return sheet.Runtime(*l) })}, err
}

// searchPage leads to the one thing that has a name, or to the list of all Runtimes that it fits.
func searchPage(r *reports, at address) (page, error) {
	text := view.CleanName(at.query.Get(searchParameter))
	if text == "" {
		return page{redirect: "/fleet"}, nil
	}
	names, exact := view.Search(r.Runtimes, text)
	lower := strings.ToLower(text)
	switch {
	case exact && len(names) == 1:
		return page{redirect: runtimeLink(names[0])}, nil
	case exact:
	case r.Inventory.Seed(lower) != nil:
		return page{redirect: seedLink(lower)}, nil
	case r.rollout(lower) != nil:
		return page{redirect: rolloutLink(lower)}, nil
	case slices.ContainsFunc(r.listed(), func(l *view.Listed) bool { return strings.EqualFold(l.Region, text) }):
		return page{redirect: filterLink("region", lower)}, nil
	case len(names) == 0:
		return page{}, unknownName(text)
	}
	return page{redirect: filterLink(searchParameter, text)}, nil
}

func unknownName(name string) error {
	return notFound("Nothing goes by this name", fmt.Sprintf("No Runtime has %q as its %s. It is no global account, cloud account, administrator, region, Seed or rollout either. "+
		"The cluster may have been deleted, or belong to another landscape.", name, view.NameKinds))
}
