package e2e_test

import (
	"regexp"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var _ = Describe("The command that 'kimctl versions' prints", func() {
	BeforeEach(func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		startOperator()
	})
	follow := func(version string) {
		GinkgoHelper()
		advice := regexp.MustCompile(`To get ahead of ` + version + `:\n  kimctl (.*)`)
		Eventually(kimctl).WithArguments(0, "versions").Should(MatchRegexp(advice.String()))
		kimctl(0, append(strings.Fields(advice.FindStringSubmatch(kimctl(0, "versions"))[1]), "--yes", atOnce)...)
	}

	It("raises a pool's own Kubernetes version, which counts wherever versions do", func() {
		pinned := pool("pinned", "eu-central-1a")
		pinned.Kubernetes = &gardener.WorkerKubernetes{Version: new("1.33.5")}
		rt := provision(sample("aws"), onSharedCluster, version("1.34.5"), pools(pinned))
		expireKubernetesAt("1.33", time.Now().AddDate(0, 0, 5))
		Expect(kimctl(0, "get", "--version=1.33.5")).To(MatchRegexp(rt.Name + " .* 1.34.5,1.33.5 "))
		Eventually(kimctl).WithArguments(0, "status").Should(MatchRegexp(`1 expiring version +PoolKubernetes 1.33.5 in aws`))
		Expect(kimctl(0, "describe", rt.Name)).To(ContainSubstring("pool pinned on 1.33.5"))
		Expect(kimctl(0, "versions", "-n", kimv1.Namespace)).To(ContainSubstring("kimctl --namespace=kcp-system rollout --all"))
		Expect(kimctl(0, "rollout", "--all", "--from-version=1.33", "--pool-kubernetes-version=1.34.5")).To(ContainSubstring("No selected Shoot runs exactly 1.33"))
		follow("PoolKubernetes 1.33.5 in aws")
		Expect(shootOf(rt).Spec.Provider.Workers).To(HaveExactElements(HaveField("Kubernetes", BeNil()), HaveField("Kubernetes.Version", HaveValue(Equal("1.34.5")))))
	})

	It("goes by a Shoot's NamespacedCloudProfile", func() {
		moved, other := provision(sample("aws"), onSharedCluster), provision(sample("aws"), onSharedCluster)
		profile := &gardener.NamespacedCloudProfile{ObjectMeta: inGarden("aws"), Spec: gardener.NamespacedCloudProfileSpec{
			Parent: gardener.CloudProfileReference{Kind: "CloudProfile", Name: "aws"},
			MachineImages: []gardener.MachineImage{{Name: "gardenlinux", Versions: []gardener.MachineImageVersion{{
				ExpirableVersion: gardener.ExpirableVersion{Version: "1877.8.0", ExpirationDate: new(metav1.NewTime(time.Now().AddDate(0, 0, 5)))},
			}}}},
		}}
		Expect(world.Garden.Create(ctx, profile)).To(Succeed())
		DeferCleanup(world.Garden.Delete, ctx, profile)
		Eventually(func() error {
			live := shootOf(moved)
			live.Spec.CloudProfile.Kind, live.Spec.CloudProfileName = "NamespacedCloudProfile", nil
			return world.Garden.Update(ctx, live)
		}).Should(Succeed())
		follow("gardenlinux 1877.8.0 in garden-kyma/aws")
		for rt, image := range map[*kimv1.Runtime]string{moved: "1877.10.0", other: "1877.8.0"} {
			Expect(shootOf(rt).Spec.Provider.Workers[0].Machine.Image.Version).To(HaveValue(Equal(image)))
		}
	})
})
