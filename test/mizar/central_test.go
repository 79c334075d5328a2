package mizar_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/mizar/lab"
)

func vniOf(vpc *api.Vpc) int32 {
	GinkgoHelper()
	Eventually(current(world.Mizar, vpc)).Should(HaveField("Status.VNI", Not(BeZero())))
	return must(current(world.Mizar, vpc)()).Status.VNI
}

func vpcOf(tenant *lab.Tenant) *api.Vpc {
	return &api.Vpc{ObjectMeta: metav1.ObjectMeta{Namespace: tenant.Name, Name: tenant.Name}}
}

var _ = Describe("The central operator", func() {
	It("keeps a Droplet for each Node, also when it was down", func() {
		node := create(world.Resources[1], newNode(unique("node"), nil))
		Eventually(current(world.Mizar, droplet(node.Name))).Should(And(HaveField("Spec.Partition", "rp2"), beIn(api.StateFailed, "The Node is not Ready")))
		kill(world.Central)
		Expect(world.Resources[1].Delete(ctx, node)).To(Succeed())
		Expect(world.Central.Start(ctx)).To(Succeed())
		Eventually(gone(world.Mizar, droplet(node.Name))).Should(BeTrue())
	})

	It("fills a Droplet with what its daemon reports", func() {
		needPackets()
		Expect(current(world.Mizar, droplet("rp2-b"))()).To(And(HaveField("Spec.IP", "198.51.100.12"),
			HaveField("Status.Interface", "eth0"), HaveField("Status.MAC", HaveLen(17)), beIn(api.StateProvisioned, "")))
	})

	It("gives no VNI twice: not across crashes, not beside a second operator, and not after a deletion", func() {
		startReplica(world.Central)
		var vpcs []*api.Vpc
		for i := range 12 {
			vpcs = append(vpcs, create(world.Mizar, newVpc(unique("vpc"), "10.0.0.0", 24)))
			if i%6 == 3 {
				Expect(world.Central.Restart(ctx)).To(Succeed())
			}
		}
		vnis := sets.New(vniOf(vpcOf(red)), vniOf(vpcOf(blue)))
		for _, vpc := range vpcs {
			vnis.Insert(vniOf(vpc))
		}
		Expect(vnis).To(HaveLen(14))

		for _, vpc := range vpcs {
			Expect(world.Mizar.Delete(ctx, vpc)).To(Succeed())
		}
		for _, vpc := range vpcs {
			Eventually(gone(world.Mizar, vpc)).Should(BeTrue())
		}
		Eventually(kubectl).WithArguments(world.Mizar, "get", "mizar", "-n", "default").Should(ContainSubstring("No resources found"))
		survivor := vniOf(create(world.Mizar, newVpc(unique("vpc"), "10.0.0.0", 24)))
		Expect(vnis).NotTo(HaveKey(survivor))
		Expect(slices.Max(vnis.UnsortedList())).To(BeNumerically(">", 1<<16), "they are drawn from all 24 bits, so that a restore brings none back")
	})

	It("keeps a VNI with its first owner when a status is copied", func() {
		taken := vniOf(vpcOf(red))
		kill(world.Central)
		copied := create(world.Mizar, newVpc(unique("vpc"), "10.0.0.0", 16))
		copied.Status.VNI = taken
		Expect(world.Mizar.Status().Update(ctx, copied)).To(Succeed())
		Expect(world.Central.Start(ctx)).To(Succeed())
		Eventually(current(world.Mizar, copied)).Should(beIn(api.StateFailed, fmt.Sprint("an older Vpc has the VNI ", taken)))

		original := must(current(world.Mizar, vpcOf(red))())
		original.Status.VNI = 4711
		Expect(world.Mizar.Status().Update(ctx, original)).To(MatchError(ContainSubstring("status.vni cannot be changed")))
	})

	DescribeTable("has the API server refuse an invalid range", func(ip string, prefix int, cause string) {
		Expect(world.Mizar.Create(ctx, newVpc("invalid", ip, int32(prefix)))).To(MatchError(ContainSubstring(cause)))
		Expect(world.Mizar.Create(ctx, newSubnet(red, ip, int32(prefix)))).To(MatchError(ContainSubstring(cause)))
	},
		Entry("with a prefix in the address", "10.0.0.0/16", 16, "the length goes in prefix"),
		Entry("with a number that is too large", "10.0.300.0", 24, "must be an IPv4 address"),
		Entry("with leading zeros", "010.0.0.0", 16, "must be an IPv4 address"),
		Entry("of IPv6", "fd00::", 16, "must be an IPv4 address"),
		Entry("that starts in the middle", "10.0.0.1", 16, "must be the first address of the range"),
		Entry("that starts in the middle of an octet", "10.0.24.0", 20, "must be the first address of the range"),
		Entry("without room for a pod", "10.0.0.0", 31, "should be less than or equal to 30"),
		Entry("without a prefix", "10.0.0.0", 0, "should be greater than or equal to 8"),
	)

	It("has the API server refuse a change of a range", func() {
		Expect(merge(world.Mizar, vpcOf(red), `{"spec":{"prefix":12}}`)).To(MatchError(MatchRegexp("spec.prefix: .* cannot be changed")))
	})

	It("says why a VPC or a subnet cannot work, and harms no other", func() {
		loopback := create(world.Mizar, newVpc(unique("vpc"), "127.0.0.0", 16))
		overlapping, outside := create(world.Mizar, newSubnet(red, "10.0.16.128", 25)), create(world.Mizar, newSubnet(red, "10.1.0.0", 24))
		foreign := newSubnet(red, "10.0.40.0", 24)
		foreign.Spec.VPC = "blue"
		create(world.Mizar, foreign)
		Eventually(current(world.Mizar, loopback)).Should(beIn(api.StateFailed, "127.0.0.0/16 lies in 127.0.0.0/8, which is reserved"))
		Eventually(current(world.Mizar, overlapping)).Should(beIn(api.StateFailed, "10.0.16.128/25 overlaps 10.0.16.0/24 of the Subnet database"))
		Eventually(current(world.Mizar, outside)).Should(beIn(api.StateFailed, "10.1.0.0/24 does not lie inside 10.0.0.0/16"))
		Eventually(current(world.Mizar, foreign)).Should(beIn(api.StateFailed, "the namespace red has no Vpc blue"))
		Eventually(func() error {
			return red.Create(ctx, lab.NewPod("refused", nowhere, overlapping.Name), client.DryRunAll)
		}).Should(MatchError(ContainSubstring("overlaps")))
		Eventually(addressesOf(red, createPod(red, nowhere, "database"))).Should(ConsistOf("10.0.16.2"))
	})

	It("deletes a subnet only after its last pod, and then accepts one that overlapped it", func() {
		first := create(world.Mizar, newSubnet(red, "10.0.32.0", 24))
		pod := createPod(red, nowhere, first.Name)
		Eventually(addressesOf(red, pod)).Should(ConsistOf("10.0.32.2"))
		second := create(world.Mizar, newSubnet(red, "10.0.32.0", 25))
		Expect(world.Mizar.Delete(ctx, first)).To(Succeed())
		Eventually(current(world.Mizar, first)).Should(HaveField("Status.Message", ContainSubstring("when its Endpoints are gone: 1 left")))
		Eventually(func() error { return red.Create(ctx, lab.NewPod("late", nowhere, first.Name), client.DryRunAll) }).Should(MatchError(ContainSubstring("is being deleted")))
		Eventually(current(world.Mizar, second)).Should(beIn(api.StateFailed, "overlaps"))

		Expect(red.Delete(ctx, pod, client.GracePeriodSeconds(0))).To(Succeed())
		Eventually(gone(world.Mizar, first)).Should(BeTrue())
		Eventually(current(world.Mizar, second)).Should(HaveField("Status.Gateway", "10.0.32.1"))
		Eventually(bouncersOf(red, first.Name)).Should(BeEmpty())
	})

	It("follows a change in the number of bouncers, and says when there are too few nodes", func() {
		needPackets()
		subnet := create(world.Mizar, newSubnet(red, "10.0.48.0", 24))
		Expect(merge(world.Mizar, subnet, `{"spec":{"bouncers":6}}`)).To(Succeed())
		Eventually(bouncersOf(red, subnet.Name)).Should(ConsistOf(nodesBut()))
		Eventually(current(world.Mizar, subnet)).Should(beIn(api.StateProvisioned, "4 of 6 bouncers work, and no other Droplet is Provisioned"))
		Expect(merge(world.Mizar, subnet, `{"spec":{"bouncers":3}}`)).To(Succeed())
		Eventually(bouncersOf(red, subnet.Name)).Should(HaveLen(3))
	})

	It("does not start with a kubeconfig that leads to another partition, or past the aggregator, where it would see no Nodes", func() {
		for _, server := range []*landscape.Server{world.Mizar.Server, red.Aggregated} {
			mistaken := must(world.Central.Replica())
			Expect(mistaken.Launch("--kubeconfig", must(world.WriteKubeconfig(server.Config)))).To(Succeed())
			Eventually(mistaken.Exited()).Should(BeClosed())
			Expect(mistaken.Log()).To(ContainSubstring("kubeconfig must lead to the Mizar partition's aggregator"))
		}
	})
})
