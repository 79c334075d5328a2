package e2e_test

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

const mainPoolPointer = "/spec/shoot/provider/workers/0"

// untypedRuntime names a Runtime that the Go types may be unable to decode.
func untypedRuntime(rt *kimv1.Runtime) *unstructured.Unstructured {
	return foreignObject(kimv1.GroupVersion.String(), "Runtime", kimv1.Namespace, rt.Name)
}

// patchRuntimeField sets the field at a JSON pointer to a value that the Go types need not be able to hold.
func patchRuntimeField(rt *kimv1.Runtime, pointer, value string, options ...client.PatchOption) error {
	patch := fmt.Appendf(nil, `[{"op":"add","path":%q,"value":%s}]`, pointer, value)
	return world.KCP.Patch(ctx, untypedRuntime(rt), client.RawPatch(types.JSONPatchType, patch), options...)
}

// currentWithoutSpec polls a Runtime as current does, whatever its spec holds.
func currentWithoutSpec(rt *kimv1.Runtime) func() (*kimv1.Runtime, error) {
	return func() (*kimv1.Runtime, error) {
		stored, decoded := untypedRuntime(rt), &kimv1.Runtime{}
		if err := world.KCP.Get(ctx, client.ObjectKeyFromObject(stored), stored); err != nil {
			return nil, client.IgnoreNotFound(err)
		}
		delete(stored.Object, "spec")
		return decoded, runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, decoded)
	}
}

// removeBeforeCleanup is needed for a Runtime that the suite's own cleanup could not list.
func removeBeforeCleanup(rt *kimv1.Runtime) {
	DeferCleanup(func() {
		Expect(client.IgnoreNotFound(world.KCP.Patch(ctx, untypedRuntime(rt), merge(`{"metadata":{"finalizers":null}}`)))).To(Succeed())
		Expect(client.IgnoreNotFound(world.KCP.Delete(ctx, untypedRuntime(rt)))).To(Succeed())
	})
}

func cacheEntryWith(config string) string {
	return `[{"name":"cache","namespace":"default","uid":"1","config":{"upstream":"registry.example.org",` + config + `}}]`
}

var _ = Describe("A value that the operator cannot work with", func() {
	DescribeTable("is refused on admission", func(field, pointer, value, good, bad string) {
		rt := create(sample("aws"))
		Expect(patchRuntimeField(rt, pointer, fmt.Sprintf(value, good), client.DryRunAll)).To(Succeed())
		Expect(patchRuntimeField(rt, pointer, fmt.Sprintf(value, bad), client.DryRunAll)).To(MatchError(ContainSubstring(field)))
	}, func(field, _, _, _, bad string) string { return field + ": " + bad },
		Entry(nil, "machineDrainTimeout", mainPoolPointer+"/machineControllerManager", `{"machineDrainTimeout":%q}`, "24h", "1d"),
		Entry(nil, "machineHealthTimeout", mainPoolPointer+"/machineControllerManager", `{"machineHealthTimeout":%q}`, "1h30m", "9999999999h"),
		Entry(nil, "scaleDownUnneededTime", mainPoolPointer+"/clusterAutoscaler", `{"scaleDownUnneededTime":%q}`, "30m", "30"),
		Entry(nil, "maxSurge", mainPoolPointer+"/maxSurge", `%s`, `"25%"`, "3000000000"),
		Entry(nil, "maxUnavailable", mainPoolPointer+"/maxUnavailable", `%s`, "1", "-3000000000"),
		Entry(nil, "volume.size", mainPoolPointer+"/volume", `{"size":%q}`, "80Gi", "1e-999999999"),
		Entry(nil, "dataVolumes[0].size", mainPoolPointer+"/dataVolumes", `[{"name":"data","size":%q}]`, "1Ti", "1e-999999999"),
		Entry(nil, "kubeReserved.cpu", mainPoolPointer+"/kubernetes", `{"kubelet":{"kubeReserved":{"cpu":%q}}}`, "80m", "1e-999999999"),
		Entry(nil, "config.volume.size", "/spec/imageRegistryCache", cacheEntryWith(`"volume":{"size":%q}`), "20Gi", "1e-999999999"),
		Entry(nil, "garbageCollection.ttl", "/spec/imageRegistryCache", cacheEntryWith(`"garbageCollection":{"ttl":%q}`), "72h0m0s", "999999h999999h999999h"),
	)

	It("fails only the Runtimes that are stored with one, also after a restart, and these can be mended or deleted", func() {
		operator := startOperator()
		healthy, mended, deleted := provision(sample("aws"), onSharedCluster), provision(sample("aws"), onSharedCluster), provision(sample("aws"), onSharedCluster)
		unbuilt := create(sample("no-seed"))
		cases := []struct {
			rt                    *kimv1.Runtime
			field, pointer, value string
		}{
			{mended, "machineDrainTimeout", mainPoolPointer + "/machineControllerManager", `{"machineDrainTimeout":"1d"}`},
			{deleted, "maxSurge", mainPoolPointer + "/maxSurge", "3000000000"},
			{unbuilt, "size", "/spec/imageRegistryCache", cacheEntryWith(`"volume":{"size":"plenty"}`)},
		}
		withoutRules(func() {
			for _, c := range cases {
				removeBeforeCleanup(c.rt)
				Expect(patchRuntimeField(c.rt, c.pointer, c.value)).To(Succeed())
			}
		})
		expectOnlyTheyFail := func(nodes int32) {
			GinkgoHelper()
			update(healthy, maximum(nodes))
			Eventually(current(healthy)).Should(beReady())
			for _, c := range cases {
				Eventually(currentWithoutSpec(c.rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConversionErr, c.field))
			}
		}
		expectOnlyTheyFail(11)

		By("restarting, with one verdict to reach afresh")
		operator.Kill()
		Expect(world.KCP.Status().Patch(ctx, untypedRuntime(unbuilt), merge(`{"status":null}`))).To(Succeed())
		startOperator()
		expectOnlyTheyFail(12)
		Expect(shootOf(deleted).Spec.Provider.Workers[0].MaxSurge.IntValue()).To(Equal(3))

		By("mending and deleting")
		Expect(patchRuntimeField(mended, mainPoolPointer+"/machineControllerManager", `{"machineDrainTimeout":"24h"}`)).To(Succeed())
		Eventually(current(mended)).Should(beReady())
		Expect(shootOf(mended).Spec.Provider.Workers[0].MachineControllerManagerSettings.MachineDrainTimeout.Hours()).To(Equal(24.0))
		for _, rt := range []*kimv1.Runtime{deleted, unbuilt} {
			Expect(world.KCP.Delete(ctx, untypedRuntime(rt))).To(Succeed())
			Eventually(currentWithoutSpec(rt)).Should(BeNil())
			expectGone(rt)
		}
	})

	It("is not sent to the garden when it is a pool's stored volume size with a huge exponent", func() {
		root, data := create(sample("aws")), create(sample("aws"))
		withoutRules(func() {
			Expect(patchRuntimeField(root, mainPoolPointer+"/volume", `{"size":"1e-999999999"}`)).To(Succeed())
			Expect(patchRuntimeField(data, mainPoolPointer+"/dataVolumes", `[{"name":"data","size":"1e999999999"}]`)).To(Succeed())
		})
		startOperator("--runtime-ctrl-workers-cnt=1")
		Eventually(current(root)).Should(be(kimv1.StateFailed, kimv1.ReasonConversionErr, "volume.size"))
		Eventually(current(data)).Should(be(kimv1.StateFailed, kimv1.ReasonConversionErr, "dataVolumes"))
		Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())
		provision(sample("aws"), onSharedCluster)
	})
})

var _ = Describe("A Runtime does not stay Pending for ever", func() {
	const roleLabel = "gardener.cloud/role"

	It("with an upper-case runtime ID", func() {
		startOperator()
		rt := create(sample("aws"), onSharedCluster, withRuntimeID("Upper-Case"))
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConversionErr, kimv1.LabelRuntimeID))
		Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())
		update(rt, withRuntimeID("lower-case"))
		Eventually(current(rt)).Should(beReady())
	})

	It("with Gardener's role label", func() {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster, func(rt *kimv1.Runtime) { rt.Labels[roleLabel] = "ca-cluster" })
		update(rt, mainLogin(oidc("second")))
		Eventually(current(rt)).Should(beReady())
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(ContainSubstring("second"))
		deprovision(rt)
	})

	It("with Gardener's role label on its authentication ConfigMap", func() {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		changeLoginUnder := func(role, clientID string) {
			GinkgoHelper()
			configMap := &corev1.ConfigMap{ObjectMeta: inGarden("structured-auth-config-" + rt.Name)}
			Expect(world.Garden.Patch(ctx, configMap, merge(fmt.Sprintf(`{"metadata":{"labels":{%q:%q}}}`, roleLabel, role)))).To(Succeed())
			update(rt, mainLogin(oidc(clientID)))
		}
		changeLoginUnder("authentication", "second")
		Eventually(current(rt)).Should(beReady())
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(ContainSubstring("second"))

		for _, role := range []string{"ca-cluster", "ca-kubelet"} {
			changeLoginUnder(role, role)
			Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict, roleLabel))
		}
		changeLoginUnder("authentication", "third")
		Eventually(current(rt)).Should(beReady())
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(ContainSubstring("third"))
	})

	It("when its last-applied record outgrows the limit of annotations, at creation or later", func() {
		var many []kimv1.Worker
		for i := range 25 {
			worker := pool(fmt.Sprint("pool-", i), "eu-central-1a")
			worker.Annotations = map[string]string{}
			for key := range 200 {
				worker.Annotations[fmt.Sprint("example.org/", strings.Repeat("k", 40), key)] = "v"
			}
			many = append(many, worker)
		}
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		update(rt, pools(many...))
		for _, failed := range []*kimv1.Runtime{rt, create(sample("aws"), onSharedCluster, pools(many...))} {
			Eventually(current(failed)).WithPolling(200 * time.Millisecond).Should(be(kimv1.StateFailed, kimv1.ReasonConversionErr, "annotation"))
		}
		Expect(shoots()).To(ConsistOf(HaveField("Spec.Provider.Workers", HaveLen(1))))
		update(rt, pools())
		Eventually(current(rt)).Should(beReady())
	})
})
