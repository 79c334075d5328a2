package shoot

import (
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
)

// AddPart plays a later release until the test ends. The new part's input is an annotation of the Runtime.
func AddPart(t testing.TB, annotation string, apply func(*gardener.Shoot)) {
	t.Helper()
	released := parts
	t.Cleanup(func() { parts = released })
	parts = append(parts[:len(parts):len(parts)], part{
		name:   "later",
		inputs: func(b *build) any { return b.Runtime.Annotations[annotation] },
		apply: func(b *build) error {
			apply(b.shoot)
			return nil
		},
	})
}
