package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("Subnets", func() {
	It("that AWS cannot create are refused before the Shoot is written", func() {
		startOperator()
		smallRange := func(rt *kimv1.Runtime) { rt.Spec.Shoot.Networking.Nodes = "10.250.0.0/23" }
		fourthZone := pools(pool("fourth", "eu-central-1d"))
		beRefused := be(kimv1.StateFailed, kimv1.ReasonConversionErr,
			"spec.shoot.networking.nodes", "too small for zone eu-central-1d", "Keep to the zones eu-central-1a, eu-central-1b, eu-central-1c", "/22 or larger")

		rt := sample("aws")
		play(rt, landscape.Script{SharedCluster: true})
		create(rt, smallRange, fourthZone)
		Eventually(current(rt)).Should(beRefused)
		Expect(shootOf(rt)).To(BeNil())

		By("keeping to three zones")
		update(rt, pools())
		Eventually(current(rt)).Should(beReady())
		before := shootOf(rt).Spec

		By("adding the fourth zone to the live Shoot")
		update(rt, fourthZone)
		Eventually(current(rt)).Should(beRefused)
		Expect(shootOf(rt).Spec).To(Equal(before))

		By("moving the pool to a zone that has subnets")
		update(rt, pools(pool("fourth", "eu-central-1a")))
		Eventually(current(rt)).Should(beReady())
		Expect(shootOf(rt).Spec.Provider).To(And(HaveField("Workers", HaveLen(2)), HaveField("InfrastructureConfig", before.Provider.InfrastructureConfig)))
	})
})
