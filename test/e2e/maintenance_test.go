package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// randomRuntime varies what Gardener defaults and maintains.
func randomRuntime(random *rand.Rand) *kimv1.Runtime {
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	rt := sample(pick("aws", "azure", "gcp", "openstack"))
	version(pick("1.33", "1.33.5", "1.33.8", "1.34", "1.34.3", "1.35.2"))(rt)
	provider := &rt.Spec.Shoot.Provider
	for i := range random.IntN(3) {
		worker := *provider.Workers[0].DeepCopy()
		worker.Name, worker.MaxSurge, worker.MaxUnavailable, worker.Machine.Image = fmt.Sprint("pool-", i), nil, nil, nil
		if name := pick("", "1877", "1877.8", "1877.8.0"); name != "" {
			worker.Machine.Image = &gardener.ShootMachineImage{Name: "gardenlinux", Version: &name}
		}
		if gate := pick("", "GracefulNodeShutdown", droppedIn134); gate != "" {
			worker.Kubernetes = &gardener.WorkerKubernetes{Kubelet: &gardener.KubeletConfig{
				MaxPods: new(int32(100)), KubernetesConfig: gardener.KubernetesConfig{FeatureGates: map[string]bool{gate: true}},
			}}
		}
		provider.AdditionalWorkers = append(provider.AdditionalWorkers, worker)
	}
	return rt
}

const droppedIn134 = "DevicePluginCDIDevices"

// expireKubernetes lets a minor version expire in all CloudProfiles until the spec ends, so that maintenance upgrades by force.
func expireKubernetes(minor string) {
	GinkgoHelper()
	expireKubernetesAt(minor, time.Now().Add(-time.Hour))
}

func expireKubernetesAt(minor string, expiry time.Time) {
	GinkgoHelper()
	set := func(date *metav1.Time) {
		var profiles gardener.CloudProfileList
		Expect(world.Garden.List(ctx, &profiles)).To(Succeed())
		for _, profile := range profiles.Items {
			Expect(modify(world.Garden, &profile, func() {
				for i, listed := range profile.Spec.Kubernetes.Versions {
					if strings.HasPrefix(listed.Version, minor+".") {
						profile.Spec.Kubernetes.Versions[i].ExpirationDate = date
					}
				}
			})).To(Succeed())
		}
	}
	set(new(metav1.NewTime(expiry)))
	DeferCleanup(func() { set(nil) })
}

var _ = It("After Gardener's defaulting and maintenance, an unchanged Runtime causes no write, and a forced update is accepted", Label("faults"), func() {
	size, random := 6, rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 4))
	if allFaults {
		size = 60
	}
	const autoUpdate = "    enableKubernetesVersionAutoUpdate: true\n"
	settings := configWith("enableCredentialBinding: true", "enableCredentialBinding: false", autoUpdate,
		autoUpdate+"    enableMachineImageVersionAutoUpdate: true\n    kubelet: {featureGates: {"+droppedIn134+": true}}\n")
	operator := startOperator(settings)
	fleet := make([]*kimv1.Runtime, size)
	for i := range fleet {
		fleet[i] = randomRuntime(random)
		if i == 0 {
			version("1.33.8")(fleet[i])
		}
		create(fleet[i], onSharedCluster)
	}
	for _, rt := range fleet {
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, true, "")))
	}

	expireKubernetes("1.33")
	awaitQuiet()
	world.Traffic.Reset()
	for _, rt := range fleet {
		// An expired version goes to its last patch first, and the controller takes a moment to see the expiry.
		Eventually(func() string {
			maintain(rt)
			return shootOf(rt).Spec.Kubernetes.Version
		}).ShouldNot(HavePrefix("1.33"))
	}
	operator.Kill()
	Eventually(metricsOf(startManager(settings))).Should(haveJudged("runtime"))
	expectQuiet()
	Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())

	for _, rt := range fleet {
		maintained := shootOf(rt).Spec
		forceUpdate(rt)
		Expect(shootOf(rt).Spec).To(BeComparableTo(maintained))
	}
})
