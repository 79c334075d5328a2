package shoot_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

// BenchmarkSettledPass is the builder's share of what a start costs for each Runtime.
func BenchmarkSettledPass(b *testing.B) {
	s := newStory(b, "aws")
	s.Expect(s.step()).To(Succeed())
	b.ReportAllocs()
	for b.Loop() {
		s.Applied, _ = s.LastApplied(s.Input)
		plan, err := s.Plan(s.Input)
		s.Expect(plan.Shoot, err).To(BeNil())
		s.Expect(s.Review(s.Input).Differences).To(BeEmpty())
	}
}
