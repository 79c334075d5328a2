package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var _ = It("A fourth zone in a small range on AWS gets the smallest subnets that AWS can create", func() {
	startOperator()
	smallRange := func(rt *kimv1.Runtime) { rt.Spec.Shoot.Networking.Nodes = "10.250.0.0/23" }
	rt := provision(sample("aws"), onSharedCluster, smallRange, pools(pool("fourth", "eu-central-1d")))
	Expect(string(shootOf(rt).Spec.Provider.InfrastructureConfig.Raw)).To(And(
		ContainSubstring(`"workers":"10.250.1.128/28"`), ContainSubstring(`"public":"10.250.1.144/28"`), ContainSubstring(`"internal":"10.250.1.160/28"`)))
})
