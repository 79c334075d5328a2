package view

import (
	"slices"
	"strings"
	"unicode"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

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

// mostWords is how many of a pasted line are tried as names.
const mostWords = 12

// Search returns the names of the Runtimes that a text from a ticket fits. If the text is the whole name of nothing, its
// words are tried, as in "Shoot: c-1a2b3c4" or in a path. Only then does it count as a part of a Runtime's or a Shoot's name.
func Search(runtimes []kimv1.Runtime, text string) (names []string, exact bool) {
	fleet, text := pointersTo(runtimes), strings.ToLower(text)
	fits := those(fleet, foundBy(text))
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("/,;=?#", r) })
	if len(fits) == 0 && len(words) > 1 {
		var tests []func(*kimv1.Runtime) bool
		for _, word := range words[:min(len(words), mostWords)] {
			tests = append(tests, goingBy(CleanName(word)))
		}
		fits = those(fleet, func(rt *kimv1.Runtime) bool {
			return slices.ContainsFunc(tests, func(goesBy func(*kimv1.Runtime) bool) bool { return goesBy(rt) })
		})
	}
	if len(fits) > 0 {
		return namesOf(fits), true
	}
	return namesOf(those(fleet, func(rt *kimv1.Runtime) bool {
		return strings.Contains(rt.Name, text) || strings.Contains(rt.Spec.Shoot.Name, text)
	})), false
}

// foundBy also takes the names that many Runtimes share, and those of a Runtime's kubeconfig Secret and of its nodes.
func foundBy(name string) func(*kimv1.Runtime) bool {
	goesBy := goingBy(name)
	id, isSecret := strings.CutPrefix(name, kimv1.KubeconfigSecret("").Name)
	return func(rt *kimv1.Runtime) bool {
		technicalID := runningOf(rt).TechnicalID
		rest, inTechnicalID := strings.CutPrefix(name, technicalID)
		return goesBy(rt) || equalsAny(name, rt.Labels[kimv1.LabelGlobalAccountID], rt.Spec.Shoot.SecretBindingName) || equalsAny(name, rt.Spec.Security.Administrators...) ||
			isSecret && id == rt.ID() || technicalID != "" && inTechnicalID && isNodeOf(rt, rest)
	}
}

// isNodeOf takes what follows the technical ID in a machine's name, which begins with its pool.
func isNodeOf(rt *kimv1.Runtime, rest string) bool {
	return slices.ContainsFunc(rt.Spec.Shoot.Provider.Pools(), func(pool gardener.Worker) bool { return strings.HasPrefix(rest, "-"+pool.Name+"-") })
}
