package view

import (
	"slices"
	"strings"
	"unicode"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// CleanName drops what comes along when a name is copied from a ticket: blanks, quotes, brackets, the end of a sentence, and invisible characters.
func CleanName(pasted string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, pasted)
	return strings.TrimFunc(visible, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Quotation_Mark, r) || strings.ContainsRune("`*<>()[],;.:!?/", r)
	})
}

// Search returns the names of the Runtimes that a text from a ticket fits. Only if it is the whole name of nothing
// does it count as a part of a Runtime's or a Shoot's name.
func Search(runtimes []kimv1.Runtime, text string) (names []string, exact bool) {
	fleet, text, goesBy := pointersTo(runtimes), strings.ToLower(text), goingBy(text)
	fits := those(fleet, func(rt *kimv1.Runtime) bool {
		return goesBy(rt) || equalsAny(text, rt.Labels[kimv1.LabelGlobalAccountID], rt.Spec.Shoot.SecretBindingName) ||
			slices.ContainsFunc(rt.Spec.Security.Administrators, func(user string) bool { return strings.EqualFold(user, text) })
	})
	if len(fits) > 0 {
		return namesOf(fits), true
	}
	return namesOf(those(fleet, func(rt *kimv1.Runtime) bool {
		return strings.Contains(rt.Name, text) || strings.Contains(rt.Spec.Shoot.Name, text)
	})), false
}
