package kimctl

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/internal/config"
)

var _ = Describe("The operator's Deployment", func() {
	DescribeTable("gives the builder's switches, unless the user does", func(deployed, given string, expected config.Features) {
		running, err := config.FlagsOf(strings.Fields(deployed))
		Expect(err).NotTo(HaveOccurred())
		Expect(withManagerFlags(running, strings.Fields(given))).To(HaveField("Features", expected))
	},
		Entry(nil, "/manager --leader-elect", "", config.Features{AuditLogMandatory: true, NetworkRestriction: true}),
		Entry(nil, "--leader-elect -audit-log-mandatory=false --zap-log-level 2 --api-server-acl-enabled", "", config.Features{NetworkRestriction: true, ACL: true}),
		Entry(nil, "--registry-cache-config-controller-enabled --dedicated-audit-logging-enabled --runtime-bootstrapper-kcp-cluster-trust-bundle ours", "",
			config.Features{AuditLogMandatory: true, NetworkRestriction: true, RegistryCache: true, DedicatedAudit: true, TrustBundle: "ours"}),
		Entry(nil, "--api-server-acl-enabled", "api-server-acl-enabled=false --network-restriction-enabled=false", config.Features{AuditLogMandatory: true}),
	)
})
