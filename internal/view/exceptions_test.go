package view_test

import (
	"testing"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
)

func TestOnlyFieldsThatTheOperatorKeepsAreExceptions(t *testing.T) {
	const maximum = "spec.provider.workers[batch].maximum"
	for annotation, want := range map[string][]any{
		maximum:             {"Kept " + maximum},
		maximum + ", login": {"Kept " + maximum},
		"the machine type":  {MatchRegexp(`^Kept <unreadable>: .*"the"`)},
		"[{":                {MatchRegexp(`^Kept <unreadable>: .*no list of kept fields`)},
	} {
		rt := well().Runtime
		rt.Annotations = map[string]string{kimv1.AnnotationKeep: annotation}
		var words []string
		for _, exception := range view.ExceptionsOf([]kimv1.Runtime{*rt}, nil, now) {
			words = append(words, exception.Words(now))
		}
		NewWithT(t).Expect(words).To(HaveExactElements(want...), annotation)
	}
}
