package shoot_test

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func TestAnACLStaysWithinTheGardensLimit(t *testing.T) {
	const kcp = "192.0.2.200/32"
	ranges := func(network string, count int) (cidrs []string) {
		for i := range count {
			cidrs = append(cidrs, fmt.Sprintf("%s.%d/32", network, i))
		}
		return cidrs
	}
	s := newStory(t, "aws")
	asked := &kimv1.ACL{AllowedCIDRs: ranges("198.51.100", 48)}
	s.ACL, s.OperatorCIDRs, s.Runtime.Spec.Shoot.Kubernetes.KubeAPIServer.ACL = true, append(ranges("192.0.2", 2), kcp), asked
	s.Expect(s.step()).To(beRefused("the garden takes 50 ranges, and there are 1 too many: 48 here, and 3 in the operators' ConfigMap"))
	asked.AllowedCIDRs = asked.AllowedCIDRs[:47]
	s.Expect(s.step()).To(Succeed())

	s.OperatorCIDRs = append(ranges("203.0.113", 4), kcp)
	s.Expect(s.step()).To(Succeed())
	s.Expect(json.Marshal(s.Live.Spec.Extensions)).To(ContainSubstring(`"198.51.100.46/32","203.0.113.0/32","203.0.113.1/32","192.0.2.200/32"]`))
	s.Applied, _ = s.LastApplied(s.Input)
	s.Expect(s.Review(s.Input)).To(And(HaveField("Differences", BeEmpty()), HaveField("Notes", ConsistOf(HaveField("Message", HaveSuffix("2 of the operators' are left out, from 203.0.113.2/32 on"))))))

	// To take access away must work although the operators' list does not fit.
	asked.AllowedCIDRs = asked.AllowedCIDRs[1:]
	s.Expect(s.step()).To(Succeed())
	s.Expect(json.Marshal(s.Live.Spec.Extensions)).NotTo(ContainSubstring("198.51.100.0/32"))
	s.Applied, _ = s.LastApplied(s.Input)

	// A Shoot that has more shows that its garden takes more.
	s.Config.Kubernetes.KubeAPIServer.ACL.MaxRanges = 10
	s.Expect(s.Review(s.Input).Differences).To(BeEmpty())
}
