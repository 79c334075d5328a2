// Package sheet makes the rows of CSV that kimctl prints and the console sends, such that a spreadsheet takes text for text.
package sheet

import (
	"regexp"
	"strings"

	"github.com/kyma-project/kim/internal/kimctl/term"
)

// reinterpreted matches what a spreadsheet would take for a formula, a number, a date or a truth value. A Shoot's name can be 1e23456.
var reinterpreted = regexp.MustCompile(`(?i)^\s*([=+@'-]|(` + strings.Join([]string{
	`\d*\.?\d+(e[-+]?\d+)?`, `\d{1,4}([-/:]\d{1,2}){1,2}`, `\d{1,2}\.(0?[1-9]|1[0-2])\.\d{2,4}`,
	`\d{1,2}-?` + month + `(-?\d{1,4})?`, month + `-?\d{1,4}`, `true|false`,
}, "|") + `)$)`)

const month = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}`

// AsText puts an apostrophe before such a cell.
func AsText(cell string) string {
	cell = term.Escape(cell)
	if reinterpreted.MatchString(cell) {
		return "'" + cell
	}
	return cell
}
