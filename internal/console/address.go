package console

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/kyma-project/kim/internal/view"
)

// An address holds the whole of a view, so that a link to it shows the same to the next person.
type address struct {
	path string
	// name is that of the Runtime, the Seed or the rollout in the path.
	name  string
	query url.Values
}

const pageParameter = "page"

func addressOf(request *http.Request) (address, error) {
	query, err := url.ParseQuery(request.URL.RawQuery)
	if err != nil {
		return address{}, badAddress(err)
	}
	query.Del(tokenParameter) // It must get into no link.
	return address{path: request.URL.EscapedPath(), name: request.PathValue("name"), query: query}, nil
}

func badAddress(cause error) error {
	return &failure{Status: http.StatusBadRequest, Title: "The address has a mistake", Cause: cause.Error() + "."}
}

// only refuses any other parameter. A list with a mistyped filter would otherwise pass for a filtered one.
func (a address) only(known ...string) error {
	for _, name := range slices.Sorted(maps.Keys(a.query)) {
		if !slices.Contains(known, name) {
			return badAddress(fmt.Errorf("%q is not one of this page's parameters, which are %s", name, strings.Join(known, ", ")))
		}
	}
	return nil
}

// choice is a parameter with a few values.
func (a address) choice(name, usual string, allowed []string) (string, error) {
	value := a.query.Get(name)
	if value == "" {
		return usual, nil
	}
	if i := slices.IndexFunc(allowed, func(one string) bool { return strings.EqualFold(one, value) }); i >= 0 {
		return allowed[i], nil
	}
	return "", badAddress(fmt.Errorf("%s: %q is not one of %s", name, value, strings.Join(allowed, ", ")))
}

// with is the address with other values for one parameter. A list starts at its first page again.
func (a address) with(name string, values ...string) address {
	a.query = maps.Clone(a.query)
	a.query.Del(pageParameter)
	a.query[name] = values
	return a
}

func (a address) at(path string) address {
	a = a.with(pageParameter)
	a.path = path
	return a
}

func (a address) String() string {
	return strings.TrimSuffix(a.path+"?"+a.query.Encode(), "?")
}

// A link is one of several choices.
type link struct {
	Text, Link string
	Count      int
	Chosen     bool
}

func (a address) choices(name, chosen string, values []string) []link {
	return convert(values, func(value string) link {
		return link{Text: value, Link: a.with(name, value).String(), Chosen: value == chosen}
	})
}

// A pager says which part of a list a page shows.
type pager struct {
	From, To, Total int
	// Previous and Next are empty at the ends.
	Previous, Next string
}

const rowsPerPage = 50

// onePage takes the last page for one beyond the end, since a live list may shrink under its reader.
func onePage[T any](at address, items []T, size int) ([]T, pager, error) {
	number := 1
	if text := at.query.Get(pageParameter); text != "" {
		var err error
		if number, err = strconv.Atoi(text); err != nil || number < 1 {
			return nil, pager{}, badAddress(fmt.Errorf("%s: %q is not a number from 1 on", pageParameter, text))
		}
	}
	last := max(1, (len(items)+size-1)/size)
	number = min(number, last)
	p := pager{From: (number-1)*size + 1, To: min(number*size, len(items)), Total: len(items)}
	if number > 1 {
		p.Previous = at.with(pageParameter, strconv.Itoa(number-1)).String()
	}
	if number < last {
		p.Next = at.with(pageParameter, strconv.Itoa(number+1)).String()
	}
	return items[p.From-1 : p.To], p, nil
}

// few is the beginning of a list that has no pages.
type few[T any] struct {
	Items []T
	More  int
}

func firstOf[T any](items []T, count int) few[T] {
	count = min(count, len(items))
	return few[T]{Items: items[:count], More: len(items) - count}
}

func runtimeLink(name string) string {
	return "/runtimes/" + url.PathEscape(name)
}

func seedLink(name string) string {
	return "/seeds/" + url.PathEscape(name)
}

func rolloutLink(name string) string {
	return "/rollouts/" + url.PathEscape(name)
}

func filterLink(filter, value string) string {
	return "/fleet?" + url.Values{filter: {value}}.Encode()
}

func groupLink(group view.Group) string {
	return filterLink(groupParameter, group.ID)
}
